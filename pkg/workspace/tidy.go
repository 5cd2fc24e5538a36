package workspace

import (
	"maps"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Tidy removes the worktrees and branches whose work is all finished, if they
// are ours, clean and not in use, and hold nothing that has not landed. It warns
// of each that it has to keep, and returns the branches that it removed.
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
	if err := Mend(s); err != nil {
		return nil, err
	}
	lanes, err := finishedLanes(s, m)
	if err != nil {
		return nil, err
	}
	if !keep.Worktrees {
		tearDownAll(s, m, lanes)
	}
	tearDownKept(s)
	watch := newWatch(s)
	branches := map[string]git.OID{}
	for _, l := range lanes {
		if keep.Worktrees && l.Worktree != nil {
			continue
		}
		why, err := l.removeWorktrees(s, m, watch)
		if err != nil {
			return nil, err
		}
		if why != "" {
			s.Note(fault.Warn(fault.WorkspaceKept, "%s and %s are kept: %s", l.Branch, l.Path, why))
			continue
		}
		if keep.Branches {
			continue
		}
		if w := s.FindWorktree(func(w *git.Worktree) bool { return w.Branch == l.Branch }); w != nil {
			s.Note(fault.Warn(fault.WorkspaceKept, "%s is kept: it is checked out in %s, a worktree of your own", l.Branch, w.Path))
			continue
		}
		s.Repo.ClearRefLock(git.BranchRef(l.Branch))
		branches[git.BranchRef(l.Branch)] = l.Tip
		removed = append(removed, l.Branch)
	}
	err = s.Repo.ChangeRefs(slices.Collect(maps.Keys(branches)), func() error { return s.Repo.DeleteRefs(branches) })
	if err != nil {
		return nil, err
	}
	if s.FindWorktree(leftByMerge) == nil {
		return removed, nil
	}
	release, err := s.Lock(project.WorktreesLock)
	if err != nil {
		return removed, err
	}
	defer release()
	watch.sweep()
	return removed, nil
}

// Finished returns our worktrees whose work is all done or canceled, which Tidy would look at.
func Finished(m *store.Mission) (paths []string, _ error) {
	finished, err := finishedLanes(m.Store(), m)
	for _, l := range finished {
		if l.Worktree != nil && !l.theirs {
			paths = append(paths, l.Path)
		}
	}
	return paths, err
}

// finishedLane is a workspace, and the work packages that it was for.
type finishedLane struct {
	*Workspace
	users []*plan.WP
}

// finishedLanes returns those that still have a branch, and whose work packages are all done or canceled.
func finishedLanes(s *store.Store, m *store.Mission) ([]finishedLane, error) {
	open := func(wp *plan.WP) bool { return !m.Of(wp).State.Final() }
	var lanes []finishedLane
	seen := map[string]bool{}
	for _, wp := range m.Plan.WPs {
		if wp.IsPlanning() || open(wp) {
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
		if seen[ws.Branch] || ws.Tip == "" || slices.ContainsFunc(users, open) {
			continue
		}
		seen[ws.Branch] = true
		lanes = append(lanes, finishedLane{Workspace: ws, users: users})
	}
	return lanes, nil
}

// removeWorktrees removes ours that are on the lane's branch, or says why the lane must stay.
func (l finishedLane) removeWorktrees(s *store.Store, m *store.Mission, watch watch) (why string, _ error) {
	if l.Usable() != nil {
		return "the worktree is in use: it is not on its branch", nil //nolint:nilerr // that is the reason
	}
	spent, err := Spent(s, m, l.users, l.Tip)
	if err != nil {
		return "", err
	}
	if !spent {
		return "there are commits that have not landed; to land them, start a task and cherry-pick them there", nil
	}
	for _, w := range s.Worktrees() {
		if w.Branch != l.Branch || !Ours(s, w) {
			continue
		}
		why, err := removeIfClean(s, w, watch)
		if why != "" || err != nil {
			return why, err
		}
	}
	return "", nil
}

func removeIfClean(s *store.Store, w *git.Worktree, watch watch) (why string, _ error) {
	if why := watch.whyInUse(w); why != "" {
		return why, nil
	}
	contents, err := inspect(w)
	if err != nil {
		return "", err
	}
	if len(contents.Dirty) > 0 {
		return "there are uncommitted changes", nil
	}
	release, err := s.Lock(project.WorktreesLock)
	if err != nil {
		return "", err
	}
	defer release()
	err = remove(s, w, contents)
	if err == nil || fault.Is(err, fault.Interrupted) {
		return "", err
	}
	return err.Error(), nil // the work has landed, and the next tidying tries again
}
