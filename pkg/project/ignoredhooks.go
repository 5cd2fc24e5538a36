package project

import (
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
)

// ShareIgnoredHooks copies the user's hooks into the lanes that lack them, if their folder is one that git
// ignores, as husky's is. It is only in the worktree where they were installed, and git would skip them elsewhere.
func (p *Project) ShareIgnoredHooks() error {
	dir := p.Repo.StoredSetting("core.hooksPath")
	if filepath.IsAbs(dir) { // in one of our worktrees, that may be ours
		dir = p.Repo.SharedSetting("core.hooksPath")
	}
	if !filepath.IsLocal(dir) {
		return nil
	}
	hasHooks := func(w *git.Worktree) bool { return files.Exists(filepath.Join(w.Path, dir)) }
	source := p.FindWorktree(hasHooks)
	if source == nil || !p.Repo.Ignores(source.Path, filepath.Join(dir, guardedHooks[0])) {
		return nil
	}
	for _, w := range p.Worktrees() {
		if !IsOurs(w) || !w.Exists() || !w.Populated() || hasHooks(w) || files.Escapes(w.Path, dir) {
			continue
		}
		if err := files.Copy(filepath.Join(source.Path, dir), filepath.Join(w.Path, dir)); err != nil {
			return err
		}
	}
	return nil
}

// LacksHooks reports whether git looks for hooks in a folder of the current worktree that is not there.
func (p *Project) LacksHooks() bool {
	dir := p.Repo.StoredSetting("core.hooksPath")
	return filepath.IsLocal(dir) && !files.Exists(filepath.Join(p.Repo.Workdir, dir))
}
