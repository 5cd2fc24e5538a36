package project

import (
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/epoch"
)

// worktreeList is the list of worktrees, with what it was read from.
//
// A board asks for the list several times for each work package, and cannot
// afford to look at every worktree each time. The key covers at once all that
// this process did or waited for, and any other's adding or removing a worktree
// or switching the main checkout. That leaves an unrelated process that moves or
// switches a linked worktree at this very moment, which expires is for.
type worktreeList struct {
	all     []*git.Worktree
	key     worktreesKey
	expires time.Time
}

type worktreesKey struct {
	epoch            uint64
	folder, mainHead fileVersion
}

// lifePerWorktree is some twenty times as long as reading a worktree's record takes.
const lifePerWorktree = 500 * time.Microsecond

// fileVersion tells one state of a file or folder from the next. It is zero if there is none.
type fileVersion struct {
	inode, links  uint64
	size, changed int64
}

func versionOf(path string) fileVersion {
	var st unix.Stat_t
	if unix.Stat(path, &st) != nil {
		return fileVersion{}
	}
	return fileVersion{inode: st.Ino, links: uint64(st.Nlink), size: st.Size, changed: st.Ctim.Nano()} //nolint:unconvert // Nlink is narrower on some systems
}

// Worktrees lists the repository's checkouts.
func (p *Project) Worktrees() []*git.Worktree {
	key := worktreesKey{
		epoch:    epoch.Now(),
		folder:   versionOf(filepath.Join(p.Repo.CommonDir, "worktrees")),
		mainHead: versionOf(filepath.Join(p.Repo.CommonDir, "HEAD")),
	}
	if key == p.worktrees.key && time.Now().Before(p.worktrees.expires) {
		return p.worktrees.all
	}
	all := p.Repo.Worktrees()
	life := time.Duration(len(all)) * lifePerWorktree
	p.worktrees = worktreeList{all: all, key: key, expires: time.Now().Add(life)}
	return all
}

// Refresh does nothing.
//
// Deprecated: Worktrees notices changes by itself.
func (p *Project) Refresh() {}
