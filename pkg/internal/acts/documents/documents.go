// Package documents looks after the branch and the worktree that a mission's folder has under
// merge.via: pr. Nothing may be committed on the target then, and git refuses to pull over
// untracked files, so the folder cannot stay in the user's checkout.
package documents

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/messages"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// Belong reports whether a mission's documents belong on a branch of their own.
func Belong(m *store.Mission) bool { return !m.Plan.Task && (m.ViaRequests() || m.HasOwnBranch()) }

// Lock serialises changes to that branch and its worktree.
func Lock(m *store.Mission) (release func(), err error) { return m.Store().Lock(m.ID + "-documents") }

// Open makes sure of the branch and the worktree, if the documents Belong there, and moves there what
// is uncommitted of the folder in the user's checkouts. It returns the mission as it then is.
func Open(m *store.Mission) (*store.Mission, error) {
	if !Belong(m) {
		return m, nil
	}
	if err := m.NeedTarget(); err != nil {
		return nil, err
	}
	s := m.Store()
	release, err := Lock(m)
	if err != nil {
		return nil, err
	}
	defer release()

	w, err := openWorktree(m)
	if err != nil {
		return nil, err
	}
	for _, checkout := range s.Worktrees() {
		isDestination := checkout.Path == w.Path // the user may have the branch checked out
		if isDestination || project.IsOurs(checkout) || !checkout.Exists() {
			continue
		}
		if err := (mover{m: m, from: checkout, to: w}).run(); err != nil {
			return nil, err
		}
	}
	return s.Read(m.Name())
}

func openWorktree(m *store.Mission) (*git.Worktree, error) {
	s, branch := m.Store(), places.DocumentsBranch(m.Slug)
	if w := s.Checkout(branch); w != nil && w.Populated() {
		return w, nil
	}
	tip, err := s.Repo.Branch(branch)
	if err == nil && tip == "" {
		tip, err = makeBranch(m, branch)
	}
	if err != nil {
		return nil, err
	}
	path := s.DocumentsPath(m.Slug)
	s.Progress("checking out " + path)
	w, err := workspace.Add(s, path, branch, tip, func(*git.Worktree) error { return nil })
	if err != nil {
		return nil, err
	}
	return w, workspace.Reset(s, w, tip)
}

// makeBranch starts at the target. A folder that was committed only in this clone, before merge.via was set, is added.
func makeBranch(m *store.Mission, branch string) (git.OID, error) {
	repo, dir := m.Store().Repo, m.Plan.Dir()
	tip := m.Tip
	local, err := repo.Branch(m.Plan.Target)
	if err != nil {
		return "", err
	}
	there, err := repo.Entry(tip, dir)
	if err != nil {
		return "", err
	}
	here, err := repo.Entry(local, dir)
	if err != nil {
		return "", err
	}
	if here.IsTree() && !there.IsTree() {
		tree, err := repo.EditTree(tip, map[string]git.Entry{dir: here})
		if err != nil {
			return "", err
		}
		message := workspace.WithTrailers(messages.For(m).Chore("plan "+m.Plan.Name), m, nil)
		if tip, err = repo.CommitTree(tree, message, git.Person{}, tip); err != nil {
			return "", err
		}
	}
	repo.ClearRefLock(git.BranchRef(branch))
	return tip, repo.SwapRef(git.BranchRef(branch), "", tip)
}

// MoveTo puts the branch at a commit, with its files. It reports false if uncommitted
// work is in the way. The caller holds the Lock, and has kept what the move drops.
func MoveTo(m *store.Mission, commit git.OID) (moved bool, _ error) {
	s, branch := m.Store(), places.DocumentsBranch(m.Slug)
	old, err := s.Repo.Branch(branch)
	if err != nil || old == commit {
		return err == nil, err
	}
	w := s.Checkout(branch)
	if w == nil || !w.Populated() {
		s.Repo.ClearRefLock(git.BranchRef(branch))
		return true, s.Repo.SwapRef(git.BranchRef(branch), old, commit)
	}
	inUse, err := isInUse(s, w)
	if err != nil || inUse {
		return false, err
	}
	return true, workspace.Reset(s, w, commit)
}

func isInUse(s *store.Store, w *git.Worktree) (bool, error) {
	if err := w.Recover(); err != nil {
		return false, err
	}
	dirty, err := w.Dirty()
	return len(dirty) > 0 || w.Rebasing || len(w.MergeHeads()) > 0 || !workspace.Ours(s, w), err
}

// Retire is for a branch that has nothing which the target lacks. It follows the target while its
// worktree may still be wanted, and otherwise goes. The caller holds the Lock.
func Retire(m *store.Mission, target git.OID) error {
	s := m.Store()
	moved, err := MoveTo(m, target)
	if err != nil || !moved {
		return err
	}
	branch := places.DocumentsBranch(m.Slug)
	if w := s.Checkout(branch); w != nil {
		inUse, err := isInUse(s, w)
		if err != nil || inUse || m.Open() {
			return err
		}
		if err := workspace.Remove(s, w); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(s.Worktrees(), func(w *git.Worktree) bool { return w.Branch == branch }) { // it was kept
		return nil
	}
	ref := git.BranchRef(branch)
	s.Repo.ClearRefLock(ref)
	return s.Repo.ChangeRefs([]string{ref}, func() error { return s.Repo.DeleteRefs(map[string]git.OID{ref: target}) })
}
