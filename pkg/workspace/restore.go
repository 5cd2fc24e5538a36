package workspace

import (
	"cmp"
	"context"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Restore gives started work its branch and its worktree again, and brings
// nothing new in. A branch that is gone comes back where its worktree last had
// it, or else at the latest commit on record.
func Restore(ctx context.Context, s *store.Store, m *store.Mission, wp *plan.WP) error {
	release, err := LockLane(s, m, wp)
	if err != nil {
		return err
	}
	defer release()
	ws, err := Resolve(s, m, wp)
	if err != nil {
		return err
	}
	st := m.Of(wp)
	recorded := git.OID(cmp.Or(st.Reviewed().Commit, cmp.Or(st.Start, &status.Git{}).Commit))
	l := &lane{ws, s, m, wp}
	if ws.Tip == "" {
		if err := l.recreateBranch(recorded); err != nil {
			return err
		}
	}
	if ws.Tip == "" {
		return missing(string(wp.Code), recorded)
	}
	if err := l.checkOut(ws.Tip); err != nil {
		return err
	}
	return Setup(ctx, s, m, ws.Worktree, string(wp.Code))
}

// recreateBranch puts a deleted branch where its worktree last had it, or else
// at the given commit. If this clone has neither, there is still no branch.
func (l *lane) recreateBranch(otherwise git.OID) error {
	tip := otherwise
	if w := l.s.FindWorktree(func(w *git.Worktree) bool { return w.Branch == l.Branch }); w != nil && l.s.Repo.Has(w.LastHead()) {
		tip = w.LastHead()
	}
	if !l.s.Repo.Has(tip) {
		return nil
	}
	return l.moveTo(tip)
}

// Follow moves a lane to a commit that another clone has, unless that would
// disturb uncommitted work. It reports whether the lane is now there.
func Follow(s *store.Store, m *store.Mission, wp *plan.WP, ws *Workspace, commit git.OID) (bool, error) {
	if ws.occupied() || ws.RequireClean() != nil {
		return false, nil //nolint:nilerr // the caller says that it is in use
	}
	err := (&lane{ws, s, m, wp}).moveTo(commit)
	return err == nil, err
}

// Yield moves a lane whose claim has lost to a commit of the one that holds. All
// that was in it, uncommitted work too, goes on a branch of its own. The caller holds the lane's lock.
func Yield(s *store.Store, m *store.Mission, wp *plan.WP, ws *Workspace, commit git.OID) error {
	offBranch := ws.Usable() != nil
	if offBranch || ws.spare(s) {
		return nil //nolint:nilerr // a lane that is in use stays as it is
	}
	saved, err := ws.Snapshot(s)
	if err != nil {
		return err
	}
	if ws.Worktree == nil || !ws.Worktree.Populated() { // this clone only followed it, and it is kept by its label
		return (&lane{ws, s, m, wp}).moveTo(commit)
	}
	branch := places.SavedBranches + text.RefPart(m.Slug) + "-" + string(wp.Code) + "-" + saved.Short()
	if err := s.Repo.SetRef(git.BranchRef(branch), saved); err != nil {
		return err
	}
	s.Note(fault.Warn(fault.WorkSaved, "the work that was done here on %s is kept on the branch %s", wp.Code, branch))
	return Reset(s, ws.Worktree, commit)
}
