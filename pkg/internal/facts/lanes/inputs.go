package lanes

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// EverBroughtIn returns each version of other work that has been merged into a work package's lane.
func EverBroughtIn(m *store.Mission, wp *plan.WP) ([]git.OID, error) {
	if start := m.Of(wp).Start; start == nil || len(start.Inputs) == 0 {
		return nil, nil
	}
	events, err := m.Events()
	var versions []git.OID
	for _, e := range events {
		if e.WP != wp.ID || e.Git == nil {
			continue
		}
		for _, in := range e.Git.Inputs {
			versions = append(versions, git.OID(in.Commit))
		}
	}
	slices.Sort(versions)
	return slices.Compact(versions), err
}
