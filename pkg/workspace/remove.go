package workspace

import (
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/salvage"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Reset makes one of our worktrees match a commit. The caller has saved its
// commits and edits; the ignored files that it would cost are saved here.
func Reset(s *store.Store, w *git.Worktree, commit git.OID) error {
	if !Ours(s, w) {
		return notOurs(w)
	}
	if w.Fresh || !w.Populated() || !w.Exists() {
		return w.Reset(commit)
	}
	return salvage.Reset(s.Project, w, commit)
}

// Remove deletes one of our worktrees. The caller has saved its edits; ignored
// files and the work in submodules are saved here. One that is in use is kept
// and named instead, and if it is a merge's, that merge is over all the same.
func Remove(s *store.Store, w *git.Worktree) error {
	if err := relink(s, w); err != nil {
		return err
	}
	tearDown(s, w)
	release, err := s.Lock(project.WorktreesLock)
	if err != nil {
		return err
	}
	defer release()
	if !Ours(s, w) {
		return notOurs(w)
	}
	why := newWatch(s).whyInUse(w)
	if why == "" {
		return inspectAndRemove(s, w)
	}
	s.Note(fault.Warn(fault.WorkspaceKept, "%s is kept: %s", w.Path, why))
	if !forMerge(w) {
		return nil
	}
	return markKept(w)
}

// relink connects a worktree that came along when the repository was moved or copied.
func relink(s *store.Store, w *git.Worktree) error {
	here := s.CameAlong(w)
	if here == "" {
		return nil
	}
	release, err := s.Lock(project.WorktreesLock)
	if err != nil {
		return err
	}
	defer release()
	return w.Relink(here)
}

func inspectAndRemove(s *store.Store, w *git.Worktree) error {
	contents, err := inspect(w)
	if err != nil {
		return err
	}
	return remove(s, w, contents)
}

// inspect returns what a person may have put in a worktree.
func inspect(w *git.Worktree) (git.Contents, error) {
	if w.Fresh || !w.Exists() || !w.Populated() {
		return git.Contents{}, nil
	}
	if err := w.Recover(); err != nil {
		return git.Contents{}, err
	}
	return w.Contents()
}

// remove is the one way by which a worktree goes. The caller has torn it down,
// then taken project.WorktreesLock, and has seen that it is not in use.
func remove(s *store.Store, w *git.Worktree, contents git.Contents) error {
	if !Ours(s, w) {
		return notOurs(w)
	}
	if w.Fresh || !w.Populated() {
		return w.Remove()
	}
	if err := saveDetached(s, w); err != nil {
		return err
	}
	if err := salvage.BeforeRemoval(s.Project, w, contents); err != nil {
		return err
	}
	return w.Remove()
}

// saveDetached saves the work in a worktree that is on no branch. A merge that is under way sees to its own.
func saveDetached(s *store.Store, w *git.Worktree) error {
	switch {
	case wasKept(w):
		return saveSinceKept(s, w)
	case forMerge(w), w.Branch != "" && !w.Rebasing:
		return nil
	}
	head, err := w.Head()
	if err != nil {
		return err
	}
	return salvage.Commit(s.Project, w, head)
}
