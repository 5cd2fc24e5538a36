package landed

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// WithoutHandIn reports whether the lane of code in progress is in the target as it stands.
func WithoutHandIn(m *store.Mission, wp *plan.WP) (bool, error) {
	st, repo := m.Of(wp), m.Store().Repo
	if wp.IsPlanning() || st.State != status.InProgress || st.Start == nil || !repo.Has(git.OID(st.Start.Commit)) {
		return false, nil
	}
	branch, err := lanes.BranchOf(m, wp)
	if err != nil || branch.Tip == "" {
		return false, err
	}
	change, err := history.Between(m.Store().Project, git.OID(st.Start.Commit), branch.Tip)
	if err != nil {
		return false, err
	}
	// A lane that was merely brought up to date is in the target too, but has changed nothing of its own.
	scope := m.Plan.Scope(wp, m.Board, nil)
	change.Files = slices.DeleteFunc(change.Files, func(file git.Change) bool { return !scope.Owns(file.Path) })
	now, err := change.In(m.Tip)
	if err != nil || len(change.Files) == 0 || now.None() {
		return false, err
	}
	return repo.Contains(m.Tip, branch.Tip)
}
