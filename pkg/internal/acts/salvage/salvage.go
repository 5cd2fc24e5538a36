// Package salvage saves or names what exists only in a worktree, before that is reset or removed.
package salvage

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/project"
)

// BeforeRemoval saves the submodules' commits, and the files that no commit of
// the worktree would hold. The worktree's own commits and edits are the caller's care.
func BeforeRemoval(p *project.Project, w *git.Worktree, contents git.Contents) error {
	if err := submodules(p, w, contents.Embedded); err != nil {
		return err
	}
	return looseFiles(p, w, slices.Concat(contents.Loose, contents.Hidden))
}

func submodules(p *project.Project, w *git.Worktree, embedded []string) error {
	home := p.Repo.CommonDir
	if root := p.FindWorktree(func(other *git.Worktree) bool { return other.Path == p.Top }); root != nil && root.GitDir != w.GitDir {
		home = root.GitDir
	}
	saved, err := w.SaveSubmodules(home, embedded)
	for _, s := range saved {
		var tips []string
		for _, tip := range s.Tips {
			tips = append(tips, tip.Short())
		}
		p.Note(fault.Warn(fault.WorkSaved, "the submodule %s had commits in %s that no remote has: %s; they are kept under %s in %s, and are yet to be pushed",
			s.Submodule, w.Path, text.List(tips), places.SubmoduleCommits, s.GitDir))
	}
	return err
}

// Commit puts a commit of a worktree on a branch of its own, unless some ref has it already.
func Commit(p *project.Project, w *git.Worktree, commit git.OID) error {
	if !p.Repo.Has(commit) {
		return nil
	}
	reachable, err := p.Repo.Reachable(commit)
	if err != nil || reachable {
		return err
	}
	branch := places.SavedBranches + text.RefPart(nameOf(w)) + "-" + commit.Short()
	p.Repo.ClearRefLock(git.BranchRef(branch))
	if err := p.Repo.SetRef(git.BranchRef(branch), commit); err != nil {
		return err
	}
	p.Note(fault.Warn(fault.WorkSaved, "the work in %s was on no branch; it is kept on the branch %s", w.Path, branch))
	return nil
}
