package agenda

import (
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/plan"
)

// MayLandAgain reports whether the target has lost done work whose approval still holds.
func (s Situation) MayLandAgain(wp *plan.WP) bool {
	return s.Facts.Landings[wp.ID].State == landing.Lost && !s.IsTakenOut(wp)
}
