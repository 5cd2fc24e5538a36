package situation

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// ToLandAgain returns the done work that the target has lost, and that a merge would bring back.
// There is none if only a forge may move the target, or where git cannot tell.
func ToLandAgain(m *store.Mission) []*plan.WP {
	if m.Tip == "" || m.Workable() != nil {
		return nil
	}
	landings, err := landed.OfDone(m)
	if err != nil {
		return nil
	}
	now := agenda.Situation{Plan: m.Plan, Board: m.Board, Facts: agenda.Facts{Landings: landings}}
	lost := slices.DeleteFunc(slices.Clone(m.Plan.WPs), func(wp *plan.WP) bool { return !now.MayLandAgain(wp) })
	if len(lost) == 0 || m.ViaRequests() {
		return nil
	}
	return lost
}
