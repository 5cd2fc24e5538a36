package merge

import (
	"cmp"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

func worktreePath(s *store.Store) string { return filepath.Join(s.Root, project.WorktreesDir, "merge") }

// open makes sure of the merge worktree. It gets files only when git has to merge in it or a command has to run.
func (j *journal) open(s *store.Store, onto git.OID) (err error) {
	if j.worktree != nil && j.worktree.Exists() {
		return j.save()
	}
	if j.worktree != nil {
		if err := workspace.Remove(s, j.worktree); err != nil {
			return err
		}
	}
	j.CheckedOut = append(j.CheckedOut, onto)
	_, err = workspace.Add(s, worktreePath(s), "", onto, func(w *git.Worktree) error {
		j.worktree = w
		return j.save()
	})
	return err
}

// checkOut puts a commit in the merge worktree.
func (g *merger) checkOut(commit git.OID) error {
	w := g.j.worktree
	g.j.CheckedOut = append(g.j.CheckedOut, commit)
	g.j.Conflict = nil
	g.j.Left = ""
	// The merge's lock is held, so a lock on its index was left by a killed process.
	if err := cmp.Or(g.j.save(), files.Remove(w.GitDir, "index.lock")); err != nil {
		return err
	}
	return workspace.Reset(g.s, w, commit)
}

func (j *journal) discard(s *store.Store) error {
	if j.worktree == nil {
		return clearHalfMade(s)
	}
	if j.Conflict != nil { // its work package has been rejected or canceled since
		if err := j.rescue(s); err != nil {
			return err
		}
	}
	if err := j.keepResolutions(s); err != nil {
		return err
	}
	w := j.worktree
	j.worktree = nil
	return workspace.Remove(s, w)
}

// clearHalfMade removes a merge worktree that was killed before it got a journal.
func clearHalfMade(s *store.Store) error {
	if w := s.FindWorktree(func(w *git.Worktree) bool { return w.Path == worktreePath(s) && w.Branch == "" && !w.Populated() }); w != nil {
		return workspace.Remove(s, w)
	}
	return nil
}
