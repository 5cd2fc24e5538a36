package workspace

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Tidy removes the worktrees and branches whose work is all finished, if they
// are clean and hold nothing that has not landed. It warns of each that it has
// to keep, and returns the branches that it removed.
func Tidy(s *store.Store, m *store.Mission) (removed []string, err error) {
	return TidyExcept(s, m, Keep{})
}

// Keep says what TidyExcept leaves in place. A worktree that is kept keeps its branch.
type Keep struct {
	Worktrees bool
	Branches  bool
}

// TidyExcept is Tidy, but leaves what the user has asked to keep.
func TidyExcept(s *store.Store, m *store.Mission, keep Keep) (removed []string, err error) {
	branches := map[string]git.OID{}
	seen := map[string]bool{}
	for _, wp := range m.Plan.WPs {
		if wp.IsPlanning() || !m.Of(wp).State.Final() {
			continue
		}
		ws, err := Resolve(s, m, wp)
		if err != nil {
			return nil, err
		}
		users := m.Plan.InLane(wp.Lane)
		if ws.Inherited {
			users = []*plan.WP{wp}
		}
		if seen[ws.Branch] || ws.Tip == "" || slices.ContainsFunc(users, func(wp *plan.WP) bool { return !m.Of(wp).State.Final() }) {
			continue
		}
		seen[ws.Branch] = true
		if keep.Worktrees && ws.Worktree != nil {
			continue
		}
		why, err := ws.worthKeeping(s, m, users)
		if err != nil {
			return nil, err
		}
		if why != "" {
			s.Note(fault.Warn(fault.WorkspaceKept, "%s and %s are kept: %s", ws.Branch, ws.Path, why))
			continue
		}
		for _, w := range s.Repo.Worktrees() {
			if w.Branch == ws.Branch {
				if err := Remove(s, w); err != nil {
					return nil, err
				}
			}
		}
		if keep.Branches {
			continue
		}
		s.Repo.ClearRefLock(git.BranchRef(ws.Branch))
		branches[git.BranchRef(ws.Branch)], removed = ws.Tip, append(removed, ws.Branch)
	}
	return removed, s.Repo.DeleteRefs(branches)
}

// worthKeeping says why a finished lane must stay, or returns "".
func (ws *Workspace) worthKeeping(s *store.Store, m *store.Mission, users []*plan.WP) (string, error) {
	if w := ws.Worktree; w != nil {
		if ws.occupied() || w.Locked() {
			return "the worktree is in use", nil
		}
		if err := ws.RequireClean(); fault.Is(err, fault.WorktreeDirty) {
			return "there are uncommitted changes", nil
		} else if err != nil {
			return "", err
		}
	}
	if spent, err := Spent(s, m, users, ws.Tip); spent || err != nil {
		return "", err
	}
	return "there are commits that have not landed", nil
}
