package workspace

import (
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/salvage"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// keptState is what a merge worktree held when its merge ended.
type keptState struct {
	Head git.OID `json:"head"`
	Tree git.OID `json:"tree"`
}

func stateOf(w *git.Worktree) (state keptState, err error) {
	state.Head, err = w.Head()
	if err == nil && w.Exists() && w.Populated() {
		state.Tree, err = w.Snapshot()
	}
	return state, err
}

func wasKept(w *git.Worktree) bool { return files.Exists(filepath.Join(w.GitDir, places.Kept)) }

// markKept ends a worktree's merge, and leaves its files until nobody uses them.
func markKept(w *git.Worktree) error {
	state, err := stateOf(w)
	if err != nil {
		return err
	}
	if err := files.WriteJSON(w.GitDir, places.Kept, state); err != nil {
		return err
	}
	for _, name := range places.Journals() {
		if err := files.Remove(w.GitDir, name); err != nil {
			return err
		}
	}
	return nil
}

// saveSinceKept saves what a person has done in a merge worktree since its merge ended.
func saveSinceKept(s *store.Store, w *git.Worktree) error {
	var then keptState
	files.ReadJSON(filepath.Join(w.GitDir, places.Kept), &then) // if it is damaged, everything counts as new
	now, err := stateOf(w)
	if err != nil {
		return err
	}
	committed, err := s.Repo.Tree(now.Head)
	if err != nil {
		return err
	}
	work := now.Head
	edited := now.Tree != "" && now.Tree != then.Tree && now.Tree != committed
	if edited {
		work, err = s.Repo.WriteCommit(now.Tree, "Uncommitted work in "+filepath.Base(w.Path), s.Now(), now.Head)
	}
	if err != nil || work == then.Head {
		return err
	}
	return salvage.Commit(s.Project, w, work)
}

// leftByMerge reports whether a worktree was kept, and is no longer any merge's.
func leftByMerge(w *git.Worktree) bool {
	return wasKept(w) && !hasJournal(w)
}

// tearDownKept comes before sweep, and before its lock. It has something
// to do only in a worktree that was locked when its merge ended.
func tearDownKept(s *store.Store) {
	for _, w := range s.Worktrees() {
		if leftByMerge(w) {
			tearDown(s, w)
		}
	}
}

// sweep removes the worktrees that earlier merges had to keep, if they are no
// longer in use. The caller holds project.WorktreesLock.
func (v watch) sweep() {
	for _, w := range v.s.Worktrees() {
		if !leftByMerge(w) || v.whyInUse(w) != "" {
			continue
		}
		if err := inspectAndRemove(v.s, w); err != nil {
			v.s.Note(fault.Warn(fault.WorkspaceKept, "%s is kept: %v", w.Path, err))
		}
	}
}
