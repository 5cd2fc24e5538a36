package binding

import (
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// FindQuietly is Find for a caller that reports what is amiss with the mission in its own way.
func (sel Selector) FindQuietly(s *store.Store) (*store.Mission, *plan.WP, error) {
	if sel.Context != "" {
		return sel.byToken(s)
	}
	return sel.byArguments(s)
}
