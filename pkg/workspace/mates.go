package workspace

import (
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Successor returns the work package that took the lane after wp, or nil. While
// there is none, the lane's tip is wp's.
func Successor(_ *store.Store, m *store.Mission, wp *plan.WP) *plan.WP { return lanes.Successor(m, wp) }
