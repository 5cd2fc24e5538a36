// Package lock serialises work between processes on one machine. A lock dies
// with its process, so none is ever left behind.
package lock

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/epoch"
	"github.com/git-kitty/git-kitty/pkg/internal/interrupt"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
)

// Patience is long enough for a queue of processes that each check out a large tree.
const Patience = 10 * time.Minute

// nestedPatience is for a command whose ancestor holds some other lock. Between
// them they may take locks out of order, so the holder that the command waits
// for may itself be waiting for the ancestor.
const nestedPatience = 5 * time.Second

// Try takes the named lock of the repository with this common directory if it
// is free, and never waits. There is something to release only if it was taken.
func Try(commonDir, name string) (release func(), taken bool, err error) {
	path := pathOf(commonDir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, false, err
	}
	file := open(path)
	taken, err = file.TryLock()
	if err != nil || !taken {
		return nil, false, err
	}
	return hold(file), true, nil
}

// Wait takes the named lock. It queues for as long as the lock keeps changing
// hands, and fails with fault.Busy once a single holder has had it for the given
// time, or at once if the holder is a command that started this process. It fails
// with fault.Interrupted when the context ends.
func Wait(ctx context.Context, commonDir, name string, patience time.Duration) (release func(), err error) {
	release, taken, err := Try(commonDir, name)
	if err != nil || taken {
		return release, err
	}
	path := pathOf(commonDir, name)
	if HeldByAncestor(commonDir, name) {
		return nil, fault.New(fault.Busy, "this command was started by a hook or a configured command of another git kitty command, "+
			"which holds %s until this one ends; run it after that one", path).Try("git kitty status")
	}
	if ancestorHoldsAny() {
		patience = min(patience, nestedPatience)
	}
	return queue(ctx, path, patience)
}

func queue(ctx context.Context, path string, patience time.Duration) (release func(), err error) {
	ctx, stop := interrupt.Wait(ctx)
	defer stop()
	file := open(path)
	locked := make(chan error, 1)
	go func() { locked <- file.Lock() }()
	// The system call cannot be withdrawn, so the lock is passed on when it comes.
	passOn := func() {
		if <-locked == nil {
			_ = file.Close()
		}
	}
	for {
		select {
		case err := <-locked:
			if err != nil {
				return nil, err
			}
			return hold(file), nil
		case <-ctx.Done():
			go passOn()
			return nil, interrupt.Error("the lock " + path)
		case <-time.After(patience):
		}
		if !changedHandsWithin(path, patience) {
			go passOn()
			return nil, fault.New(fault.Busy, "another git kitty process holds %s; let it finish, or stop it", path).Try("pgrep -fl git-kitty")
		}
	}
}

func changedHandsWithin(path string, period time.Duration) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()) < period
}

// hold records a lock that has just been taken, and returns what lets it go.
func hold(file *flock.Flock) (release func()) {
	epoch.Advance()
	forget := record(file.Path())
	return func() {
		epoch.Advance()
		forget()
		_ = file.Close()
	}
}

func pathOf(commonDir, name string) string { return filepath.Join(commonDir, places.Locks, name) }

func open(path string) *flock.Flock { return flock.New(path, flock.SetPermissions(0o666)) }

// IsHeld reports whether some process keeps a file locked.
func IsHeld(path string) bool {
	probe := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	free, err := probe.TryRLock()
	return err == nil && !free
}
