package project

import (
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
)

// ShareIgnoredHooks copies the user's hooks into the lanes that lack them, if their folder is one that git
// ignores, as husky's is. It is only in the worktree where they were installed, and git would skip them elsewhere.
func (p *Project) ShareIgnoredHooks() error {
	dir := p.Repo.StoredSetting("core.hookspath")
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
		// Without the scripts that lie beside that folder, a copy would do nothing, and the original does better.
		hasScripts := files.Exists(filepath.Join(w.Path, filepath.Dir(dir)))
		isCheckedOutByUs := IsOurs(w) && w.Exists() && w.Populated()
		needsCopy := isCheckedOutByUs && hasScripts && !hasHooks(w)
		if !needsCopy || files.Escapes(w.Path, dir) {
			continue
		}
		if err := files.Copy(filepath.Join(source.Path, dir), filepath.Join(w.Path, dir)); err != nil {
			return err
		}
	}
	return nil
}

// MissingHooks returns the relative folder in which git looks for hooks, if the current worktree lacks that.
func (p *Project) MissingHooks() string {
	dir := p.Repo.StoredSetting("core.hookspath")
	if !filepath.IsLocal(dir) || files.Exists(filepath.Join(p.Repo.Workdir, dir)) {
		return ""
	}
	return dir
}
