package workspace

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/salvage"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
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
	tearDown(s, w)
	release, err := s.Lock(project.WorktreesLock)
	if err != nil {
		return err
	}
	defer release()
	if here := s.CameAlong(w); here != "" {
		if err := w.Relink(here); err != nil {
			return err
		}
	}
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

// remove is the one way by which a worktree goes. The caller holds
// project.WorktreesLock, and has seen that it is not in use.
func remove(s *store.Store, w *git.Worktree, contents git.Contents) error {
	if !Ours(s, w) {
		return notOurs(w)
	}
	tearDown(s, w)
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
	data, _ := os.ReadFile(filepath.Join(w.GitDir, places.Kept))
	_ = json.Unmarshal(data, &then) // if it is damaged, everything counts as new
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
