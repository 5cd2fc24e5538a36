package git

// A git that is killed leaves its lock files, and one that is interrupted or
// runs out of room leaves a checkout half written. So before we let git change
// a checkout, an index or a branch, we write down what it is about to do. If it
// fails, we undo its work from that record; if we die too, the next command does.

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/git-kitty/git-kitty/pkg/internal/failpoint"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/interrupt"
	"github.com/git-kitty/git-kitty/pkg/internal/lock"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
)

// attempt is that record. Its file's time of change is the last moment at which we were known to be at work.
type attempt struct {
	// Locks is the lock files that our git may take, and that were not there
	// when it started. They are relative to the common directory.
	Locks    []string       `json:"locks"`
	Checkout *checkoutState `json:"checkout,omitempty"`
	Commit   *commitState   `json:"commit,omitempty"`
	// Merge is set if the checkout is of a merge with conflicts.
	Merge bool `json:"merge,omitempty"`
}

// site is where attempts are made, one at a time: a worktree, or the refs.
type site struct {
	repo *Repo
	// worktree is nil for the refs.
	worktree *Worktree
	record   string
	lock     string
}

func (w *Worktree) site() site {
	name := "attempt"
	if !w.Main {
		name += "-in-" + filepath.Base(w.GitDir)
	}
	return site{repo: w.repo, worktree: w, record: filepath.Join(w.GitDir, places.Attempt), lock: name}
}

func (r *Repo) site() site {
	return site{repo: r, record: filepath.Join(r.CommonDir, places.RefsAttempt), lock: "attempt-on-refs"}
}

// Recover clears up after a command of ours that was killed while git changed
// this worktree: its lock files go, and what it half did is undone. The user's
// edits stay. It costs next to nothing if there was no such command.
func (w *Worktree) Recover() error { return w.site().recover() }

// Recover removes the lock files that a killed ChangeRefs left.
func (r *Repo) Recover() error { return r.site().recover() }

// Interrupted reports whether there is anything for Recover to do.
func (w *Worktree) Interrupted() bool {
	release, abandoned, _ := w.site().claim() // what cannot be locked cannot be recovered
	if abandoned {
		release()
	}
	return abandoned
}

// ChangeRefs runs a change to the named refs, so that Recover can clear up if it is killed.
func (r *Repo) ChangeRefs(names []string, change func() error) error {
	if len(names) == 0 {
		return change()
	}
	locks := []string{"packed-refs.lock", "packed-refs.new", places.ReftableLock}
	for _, name := range names {
		locks = append(locks, name+".lock")
	}
	return r.site().try(locks, nothingToUndo, change)
}

// nothingToUndo describes an attempt that can leave only locks behind.
func nothingToUndo() (attempt, error) { return attempt{}, nil }

// try runs a git command that changes the worktree and its branch.
func (w *Worktree) try(describe func() (attempt, error), change func() error) error {
	own, err := filepath.Rel(w.repo.CommonDir, w.GitDir)
	if err != nil {
		return err
	}
	var locks []string
	for _, name := range []string{"index", "HEAD", "ORIG_HEAD", "AUTO_MERGE", "MERGE_RR"} {
		locks = append(locks, filepath.Join(own, name+".lock"))
	}
	if w.Branch != "" {
		locks = append(locks, BranchRef(w.Branch)+".lock")
	}
	if w.repo.hasReftable {
		locks = append(locks, places.ReftableLock, filepath.Join(own, places.ReftableLock))
	}
	return w.site().try(locks, describe, change)
}

func (s site) try(locks []string, describe func() (attempt, error), change func() error) error {
	if StartedByUs() && files.Exists(s.record) { // the attempt that this is part of is on record
		if _, err := describe(); err != nil {
			return err
		}
		return change()
	}
	release, err := lock.Wait(s.repo.Context(), s.repo.CommonDir, s.lock, lock.Patience)
	if err != nil {
		return err
	}
	defer release()
	if err := s.finishEarlier(); err != nil {
		return err
	}
	a, err := describe()
	if err != nil {
		return err
	}
	for _, name := range locks {
		if !files.Exists(filepath.Join(s.repo.CommonDir, name)) {
			a.Locks = append(a.Locks, name)
		}
	}
	defer interrupt.Hold()()
	if err := failpoint.Reach("record " + s.lock); err != nil {
		return err
	}
	if err := os.WriteFile(s.record, files.JSON(a), 0o666); err != nil { // half a record reads as none
		_ = os.Remove(s.record)
		return err
	}
	stop := s.keepFresh()
	failure := change()
	stop()
	if failure == nil {
		_ = failpoint.Reach("close " + s.lock) // the change holds, so only a kill can follow it
		_ = os.Remove(s.record)                // if it stays, the next command finds nothing to undo
		return nil
	}
	if !wasKilled(failure) { // it took its locks away, so any that are there are another's
		a.Locks = nil
	}
	_ = s.undo(a, time.Now()) // if the record stays, the next command tries again
	return failure
}

func wasKilled(err error) bool {
	exit, ran := errors.AsType[*exitError](err)
	return ran && exit.signal != 0
}

// keepFresh touches the record until it is stopped.
func (s site) keepFresh() (stop func()) {
	stopped := make(chan struct{})
	go func() {
		for {
			select {
			case <-stopped:
				return
			case <-time.After(heartbeat):
				_ = os.Chtimes(s.record, time.Now(), time.Now()) // without it, a lock is left to the user
			}
		}
	}()
	return func() { close(stopped) }
}

// claim takes the site if it has a record that no living command is looking after.
func (s site) claim() (release func(), abandoned bool, _ error) {
	if !files.Exists(s.record) || StartedByUs() {
		return nil, false, nil
	}
	if s.worktree != nil && !s.worktree.Exists() {
		return nil, false, nil
	}
	return lock.Try(s.repo.CommonDir, s.lock)
}

func (s site) recover() error {
	release, abandoned, err := s.claim()
	if !abandoned {
		return err
	}
	defer release()
	return s.finishEarlier()
}

// finishEarlier undoes the attempt of a command that has died, if there is one. The caller holds the site's lock.
func (s site) finishEarlier() error {
	info, err := os.Stat(s.record)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	data, err := os.ReadFile(s.record)
	if err != nil {
		return err
	}
	var a attempt
	if json.Unmarshal(data, &a) != nil { // it was being written, so git had not started
		return os.Remove(s.record)
	}
	// Our git outlives us if only we were killed. For the refs, a lock shows whether it has.
	if s.worktree != nil {
		if err := s.awaitGits(); err != nil {
			return err
		}
	}
	defer interrupt.Hold()()
	return s.undo(a, info.ModTime())
}

// undo takes back what an attempt half did, and drops its record. It can be cut short and done again.
func (s site) undo(a attempt, lastAtWork time.Time) error {
	allGone, err := s.clearLocks(a.Locks, lastAtWork)
	if err != nil {
		return err
	}
	if allGone { // or else another's lock would come to look like ours
		defer s.keepFresh()()
		_ = os.Chtimes(s.record, time.Now(), time.Now()) // as in keepFresh
	}
	switch {
	case a.Checkout != nil && a.Merge:
		err = s.worktree.undoMerge(a.Checkout)
	case a.Checkout != nil:
		err = s.worktree.undoCheckout(a.Checkout)
	case a.Commit != nil:
		err = s.worktree.undoCommit(a.Commit)
	}
	if err != nil {
		return err
	}
	return os.Remove(s.record)
}
