package git

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/failpoint"
	"github.com/git-kitty/git-kitty/pkg/internal/interrupt"
	"github.com/git-kitty/git-kitty/pkg/internal/processes"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

const (
	// heartbeat is how often an attempt's record is touched.
	heartbeat = 100 * time.Millisecond
	// afterLastBeat is how much later than that our git may have written a lock, on a busy machine.
	afterLastBeat = time.Second
	// brieflyHeld is how long a program that is not git, such as an editor, may hold one of git's locks.
	brieflyHeld = 200 * time.Millisecond
	// gitPatience is how long a git that is still running is waited for.
	gitPatience = 30 * time.Second
)

// clearLocks removes those of an attempt's lock files that are ours and dead:
// each was made while we were at work, and has outlived every git that could
// hold it. It reports whether that leaves none of them.
func (s site) clearLocks(names []string, lastAtWork time.Time) (allGone bool, _ error) {
	allGone = true
	ours := map[string]os.FileInfo{}
	for _, name := range names {
		path := filepath.Join(s.repo.CommonDir, name)
		info, err := os.Stat(path)
		switch {
		case err != nil:
		case info.ModTime().After(lastAtWork.Add(afterLastBeat)):
			allGone = false
		default:
			ours[path] = info
		}
	}
	if len(ours) == 0 {
		return allGone, nil
	}
	if err := s.awaitGits(); err != nil {
		return false, err
	}
	time.Sleep(brieflyHeld)
	for path, then := range ours {
		now, err := os.Stat(path)
		if err != nil {
			continue
		}
		if !os.SameFile(then, now) || !then.ModTime().Equal(now.ModTime()) {
			allGone = false
			continue
		}
		if err := failpoint.Reach("clear " + filepath.Base(path)); err != nil {
			return false, err
		}
		if err := os.Remove(path); err != nil {
			return false, err
		}
	}
	return allGone, nil
}

// awaitGits waits for the end of the gits that may hold a lock of the site now.
func (s site) awaitGits() error {
	// git works from the top of its worktree, or from the git directory.
	dirs := []string{s.repo.CommonDir}
	for _, w := range s.repo.Worktrees() {
		if s.worktree == nil || w.GitDir == s.worktree.GitDir {
			dirs = append(dirs, w.Path, w.GitDir)
		}
	}
	others, err := processes.Others()
	if err != nil {
		return err
	}
	gits := others.At(dirs...).Where(processes.Process.MayHoldGitLocks)
	ctx, stop := interrupt.Wait(s.repo.Context())
	defer stop()
	for start := time.Now(); slices.ContainsFunc(gits, processes.Process.Running); time.Sleep(10 * time.Millisecond) {
		if ctx.Err() != nil {
			return interrupt.Error(text.List(gits.Names()))
		}
		if time.Since(start) > gitPatience {
			return fault.New(fault.Busy, "a git kitty command was cut short, and cannot be cleared up after while %s is running; let it finish, or stop it",
				text.List(gits.Where(processes.Process.Running).Names())).Try("pgrep -fl git")
		}
	}
	return nil
}
