package workspace

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Add makes a worktree without files, on a branch or else detached at a commit,
// and lets mark make it ours. git's record of one of ours that was deleted by
// hand, or whose making was cut short, is cleared first. If an earlier merge's
// worktree is still in use at the path, the new one is made beside it. git
// cannot add two at once, so this holds the lock that guards them.
func Add(s *store.Store, path, branch string, commit git.OID, mark func(*git.Worktree) error) (*git.Worktree, error) {
	if err := s.Relink(); err != nil {
		return nil, err
	}
	isForMerge := branch == ""
	if isForMerge {
		tearDownKept(s)
	}
	release, err := s.Lock(project.WorktreesLock)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := s.MakeWorktreesFolder(); err != nil {
		return nil, err
	}
	if isForMerge {
		newWatch(s).sweep()
		path = besideKept(s, path)
	}
	if err := files.Confine(filepath.Dir(path), filepath.Base(path)); err != nil {
		return nil, err
	}
	if err := makeRoom(s, path, branch); err != nil {
		return nil, err
	}
	w, err := s.Repo.AddWorktree(path, branch, commit)
	if err != nil {
		return nil, err
	}
	if err := s.Mark(w); err != nil {
		return nil, err
	}
	return w, mark(w)
}

// besideKept returns the first of path, path-2 and so on that no earlier merge has left behind.
func besideKept(s *store.Store, path string) string {
	free := path
	taken := func(w *git.Worktree) bool { return w.Path == free && leftByMerge(w) }
	for n := 2; s.FindWorktree(taken) != nil; n++ {
		free = fmt.Sprintf("%s-%d", path, n)
	}
	return free
}

// makeRoom clears what is left of our own worktrees at a path or on a branch, and fails if anything else is in the way.
func makeRoom(s *store.Store, path, branch string) error {
	for _, w := range s.Worktrees() {
		hasBranch := branch != "" && w.Branch == branch
		if w.Path != path && !hasBranch {
			continue
		}
		ours := Ours(s, w)
		if !ours && w.Exists() {
			return notOurs(w)
		}
		leftOver := !w.Exists() || !w.Populated()
		if !ours || !leftOver || w.Locked() {
			continue
		}
		if err := remove(s, w, git.Contents{}); err != nil {
			return err
		}
	}
	link := filepath.Join(path, ".git")
	if info, err := os.Lstat(link); err == nil && info.Mode().IsRegular() && info.Size() == 0 { // git was killed as it wrote this
		_ = os.Remove(link) // if it stays, it is in the way
	}
	return requireNothingAt(path)
}

func requireNothingAt(path string) error {
	entries, err := os.ReadDir(path)
	if len(entries) == 0 && (err == nil || !files.Exists(path)) {
		return nil
	}
	return fault.New(fault.WorkspaceUnusable, "%s is in the way: it has files, but git does not know it as a worktree; move it aside, or repair it", path).
		With(fault.Details{Workspace: path}).Try(text.Command("mv", path, path+".aside"))
}

// checkOut puts the lane at a commit, in a worktree that is bound to its work package.
func (l *lane) checkOut(head git.OID) error {
	if l.theirs {
		return notOurs(l.Worktree)
	}
	token, err := binding.Issue(l.s, l.m, l.wp)
	if err == nil {
		err = l.moveTo(head)
	}
	if err != nil {
		return err
	}
	bind := func(w *git.Worktree) error {
		if err := binding.Bind(w, token); err != nil {
			return err
		}
		return l.s.RefreshLaneHooks()
	}
	if l.Worktree != nil && l.Worktree.Populated() {
		release, err := l.s.Lock(project.WorktreesLock)
		if err != nil {
			return err
		}
		defer release()
		if filepath.Dir(l.Path) == l.s.WorktreesFolder() {
			if err := l.s.MakeWorktreesFolder(); err != nil {
				return err
			}
		}
		return bind(l.Worktree)
	}
	l.s.Progress("checking out " + l.Path)
	if l.Worktree, err = Add(l.s, l.Path, l.Branch, head, bind); err != nil {
		return err
	}
	return Reset(l.s, l.Worktree, head)
}

// moveTo moves the lane's branch, and its files with it. The caller has saved
// whatever a move that is no fast-forward would drop.
func (l *lane) moveTo(head git.OID) error {
	old := l.Tip
	if l.Tip = head; old == head {
		return nil
	}
	if l.theirs {
		return notOurs(l.Worktree)
	}
	if l.Worktree == nil || !l.Worktree.Populated() || old == "" {
		l.s.Repo.ClearRefLock(git.BranchRef(l.Branch))
		return l.s.Repo.SwapRef(git.BranchRef(l.Branch), old, head)
	}
	forward, err := l.s.Repo.Contains(head, old)
	switch {
	case err != nil:
		return err
	case !forward:
		return Reset(l.s, l.Worktree, head)
	}
	if err := l.Worktree.FastForward(head); err != nil {
		return cmp.Or(l.RequireClean(), err)
	}
	return nil
}
