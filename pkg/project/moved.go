package project

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/git"
)

// CameAlong returns where a worktree now lies if it came along when the
// repository was moved or copied, while git's links still name the old places.
// Otherwise it returns "".
func (p *Project) CameAlong(w *git.Worktree) string {
	if w.Main || w.Exists() {
		return ""
	}
	folder, name := filepath.Base(filepath.Dir(w.Path)), filepath.Base(w.Path)
	var candidates []string
	switch {
	case folder == WorktreesDir:
		candidates = []string{filepath.Join(p.Top, WorktreesDir, name)}
	case IsOurs(w): // it is under kitty.worktrees, and has either stayed or come along
		candidates = []string{w.Path, filepath.Join(filepath.Dir(p.WorktreesFolder()), folder, name)}
	}
	for _, here := range candidates {
		if w.StrandedAt(here) {
			return here
		}
	}
	return ""
}

// Relink connects the worktrees that came along with this repository, and
// points them at its hooks. It writes nothing where they came from.
func (p *Project) Relink() error {
	if p.FindWorktree(func(w *git.Worktree) bool { return p.CameAlong(w) != "" }) == nil {
		return nil
	}
	release, err := p.Lock(WorktreesLock)
	if err != nil {
		return err
	}
	defer release()
	// The hooks come first, since nothing leads back here once the links are right.
	if err := p.RefreshLaneHooks(); err != nil {
		return err
	}
	for _, w := range p.Repo.Worktrees() {
		here := p.CameAlong(w)
		if here == "" {
			continue
		}
		if err := w.Relink(here); err != nil {
			return err
		}
	}
	return nil
}

// relinkAround is Relink for a command that starts in such a worktree, where
// git would find no repository, or the one that was copied.
func relinkAround(dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	i := strings.LastIndex(dir, "/"+WorktreesDir+"/")
	if i < 0 {
		return nil
	}
	root := dir[:i]
	name, _, _ := strings.Cut(dir[i+len("/"+WorktreesDir+"/"):], "/")
	link, _ := os.ReadFile(filepath.Join(root, WorktreesDir, name, ".git")) // a folder without one is no worktree
	if len(link) == 0 || strings.HasPrefix(string(link), "gitdir: "+root+"/.git/") {
		return nil
	}
	p, err := Locate(root)
	if err != nil {
		return nil // the worktrees around it belong to no repository here
	}
	defer p.Close()
	return p.Relink()
}
