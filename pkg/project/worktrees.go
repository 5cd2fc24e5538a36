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
// afford to look at every worktree each time. The epoch covers all that this
// process did or waited for. The key covers any other's adding or removing a
// worktree, or switching the main checkout. That leaves an unrelated process that
// moves or switches a linked worktree at this very moment, which readAt is for.
type worktreeList struct {
	all   []*git.Worktree
	epoch uint64
	key   worktreesKey
	// readAt is when the list was read, and checkedAt when its key was last compared.
	readAt, checkedAt time.Time
}

type worktreesKey struct{ folder, mainHead, mainReftable fileVersion }

const (
	// instant is less than any git command takes from start to end.
	instant = 500 * time.Microsecond
	// lifePerWorktree is some fifty times as long as reading a worktree's record takes.
	lifePerWorktree = time.Millisecond
)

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
	list := &p.worktrees
	now, present := time.Now(), epoch.Now()
	life := time.Duration(len(list.all)) * lifePerWorktree
	recent := list.epoch == present && now.Sub(list.readAt) < life
	if recent && now.Sub(list.checkedAt) < instant {
		return list.all
	}
	key := worktreesKey{
		folder:       versionOf(filepath.Join(p.Repo.CommonDir, "worktrees")),
		mainHead:     versionOf(filepath.Join(p.Repo.CommonDir, "HEAD")),
		mainReftable: versionOf(filepath.Join(p.Repo.CommonDir, "reftable")),
	}
	if !recent || key != list.key {
		*list = worktreeList{all: p.Repo.Worktrees(), epoch: present, key: key, readAt: now}
	}
	list.checkedAt = now
	return list.all
}

// Refresh does nothing.
//
// Deprecated: Worktrees notices changes by itself.
func (p *Project) Refresh() {}
