package workspace

import (
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Advance fast-forwards the mission's target from m.Tip to a commit, or fails
// with git.ErrRaced if it has moved. Where it is checked out, the files follow
// and the user's uncommitted work stays; a collision with that changes nothing.
func Advance(s *store.Store, m *store.Mission, commit git.OID) error {
	if m.ViaRequests() {
		return spell.SubmitRequired(m)
	}
	release, err := s.Lock(project.CheckoutLock)
	if err != nil {
		return err
	}
	defer release()
	if err := Mend(s); err != nil {
		return err
	}
	target := m.Plan.Target
	moved := func() bool {
		tip, err := s.Repo.Branch(target)
		return err == nil && tip != m.Tip
	}
	w := s.Checkout(target)
	switch {
	case moved():
		return git.ErrRaced
	case w == nil:
		ref := git.BranchRef(target)
		return s.Repo.ChangeRefs([]string{ref}, func() error { return s.Repo.SwapRef(ref, m.Tip, commit) })
	case w.Rebasing, len(w.MergeHeads()) > 0:
		return fault.New(fault.TargetCheckoutDirty, "a merge or rebase of %s is under way in %s; finish or abort it", target, w.Path).
			With(fault.Details{Workspace: w.Path})
	}
	failure := w.FastForward(commit)
	if failure == nil {
		return nil
	}
	if moved() {
		return git.ErrRaced
	}
	if w.Interrupted() { // what is in the way is our own, and could not be taken back yet
		return failure
	}
	if paths := collisions(s, w, m.Tip, commit); len(paths) > 0 {
		return fault.New(fault.TargetCheckoutDirty, "%s is checked out in %s, with uncommitted work that would be overwritten: %s; commit it or move it aside",
			target, w.Path, text.List(paths)).With(fault.Details{Paths: paths, Workspace: w.Path})
	}
	return failure
}

// collisions explains a refused fast-forward as far as it can: it returns the
// uncommitted or ignored paths that are in the way.
func collisions(s *store.Store, w *git.Worktree, from, to git.OID) []string {
	changes, _ := s.Repo.Diff(from, to)
	dirty, _ := w.Dirty()
	var paths []string
	for _, c := range changes {
		inTheWay := slices.ContainsFunc(dirty, func(d string) bool {
			return d == c.Path || strings.HasPrefix(c.Path, d+"/") || strings.HasPrefix(d, c.Path+"/")
		})
		if inTheWay || c.Old.ID == "" && files.Exists(w.Path+"/"+c.Path) {
			paths = append(paths, c.Path)
		}
	}
	return paths
}
