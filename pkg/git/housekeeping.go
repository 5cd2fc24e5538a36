package git

// git gc, git repack and git pack-refs may run at any time. They move objects
// and refs into packs, replace the packs, lock each ref for a moment, and remove
// the folders that they have emptied. git allows for nearly all of that,
// and libgit2 does not, so our calls of libgit2 go through this file.

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	libgit2 "github.com/libgit2/git2go/v34"

	"github.com/git-kitty/git-kitty/pkg/internal/interrupt"
)

// refLockPatience is how long a live git may take over a ref that it has locked.
// It needs a millisecond, but on a busy machine it may not be run for seconds.
const refLockPatience = 10 * time.Second

// openObjects opens the object store, which fails if a pack goes away while they are listed.
func openObjects(lib *libgit2.Repository) (odb *libgit2.Odb, err error) {
	const attempts = 5
	for range attempts {
		odb, err = lib.Odb()
		if err == nil {
			break
		}
	}
	return odb, err
}

// readObjects calls read, and believes a failure only if the packs stayed as they were all the while.
func readObjects[T any](r *Repo, read func() (T, error)) (T, error) {
	const mostAttempts = 100
	value, err := read()
	for attempt := 1; err != nil && attempt < mostAttempts; attempt++ {
		before := r.packNames()
		_ = r.odb.Refresh() // it fails if a pack goes away, which the comparison shows
		value, err = read()
		if slices.Equal(before, r.packNames()) {
			break
		}
	}
	return value, err
}

func (r *Repo) packNames() []string {
	entries, _ := os.ReadDir(filepath.Join(r.CommonDir, "objects", "pack")) // without the folder there are none
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name()
	}
	return names
}

// write calls a change that is safe to repeat until it succeeds, since the
// folder that it has just made may be removed, or its ref be locked. The step
// names the change in an error.
func (r *Repo) write(step string, change func() error) error {
	const mostAttempts, longestPause = 10, 50 * time.Millisecond
	began := time.Now()
	pause := time.Millisecond
	for attempt := 1; ; attempt++ {
		err := change()
		if err == nil || errors.Is(err, ErrRaced) {
			return err
		}
		locked := isLibraryError(err, libgit2.ErrorCodeLocked)
		if locked && r.ctx.Err() != nil && attempt >= mostAttempts {
			return interrupt.Error("a ref that git has locked")
		}
		waitsForLock := locked && time.Since(began) < refLockPatience
		if attempt >= mostAttempts && !waitsForLock {
			return failedWrite(step, err, r.obstacle())
		}
		time.Sleep(pause)
		pause = min(2*pause, longestPause)
	}
}

// writeObject stores an object.
func (r *Repo) writeObject(step string, data []byte, kind libgit2.ObjectType) (OID, error) {
	var oid *libgit2.Oid
	err := r.write(step, func() (err error) {
		oid, err = r.odb.Write(data, kind)
		return err
	})
	if err != nil {
		return "", err
	}
	return fromLib(oid), nil
}

// executeRepeatedly gives a second and a third try to the commands in which git
// itself makes a folder that git gc may remove before there is a file in it.
func (c command) executeRepeatedly() (stdout, stderr string, err error) {
	const attempts, fatal = 3, 128 // a commit that a hook refuses ends with 1
	var headBefore OID
	if c.verb() == "commit" {
		headBefore = headIn(c.dir)
	}
	for range attempts {
		stdout, stderr, err = c.execute()
		exit, ran := errors.AsType[*exec.ExitError](err)
		died := ran && exit.ExitCode() == fatal
		if !died || !c.safeToRepeat(headBefore) {
			break
		}
	}
	return stdout, stderr, err
}

// safeToRepeat reports whether a command that has failed left nothing behind, and asks the user for no passphrase.
func (c command) safeToRepeat(headBefore OID) bool {
	switch c.verb() {
	case "add", "merge-tree", "write-tree":
		return true
	case "commit-tree":
		return !slices.Contains(c.args, "--gpg-sign")
	case "commit":
		signs, _ := run(c.dir, "config", "--type=bool", "--get", "commit.gpgsign") // it fails if that is not set
		return signs != "true\n" && headIn(c.dir) == headBefore
	case "worktree":
		return slices.Contains(c.args, "add")
	}
	return false
}

// headIn returns the commit that is checked out in a folder, or "".
func headIn(dir string) OID {
	r, err := Open(dir)
	if err != nil {
		return ""
	}
	defer r.Close()
	head, _ := r.Ref("HEAD") // git says what is wrong with one that cannot be read
	return head
}

// removeGitDir removes a linked worktree's git directory, in which git gc makes
// lock files while it expires the reflogs.
func removeGitDir(dir string) error {
	began := time.Now()
	for {
		err := os.RemoveAll(dir)
		if !errors.Is(err, syscall.ENOTEMPTY) || time.Since(began) > refLockPatience {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// watchPackedRefs returns a function that reports whether refs have been packed since.
func (r *Repo) watchPackedRefs() (packed func() bool) {
	path := filepath.Join(r.CommonDir, "packed-refs")
	before, _ := os.Stat(path) // nil until refs are first packed
	return func() bool {
		now, _ := os.Stat(path)
		return !sameVersion(before, now)
	}
}

// sameVersion compares two looks at a file. Either is nil if the file was not there.
func sameVersion(a, b os.FileInfo) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size()
}

// ClearRefLock removes the lock file that a killed writer left on a ref. Only
// the holder of the lock that all our writers of that ref take may call it.
//
// A git that is packing refs holds such a lock too, and would delete whatever
// was written to the ref behind its back. So a lock is removed only once it is
// older than any that is alive, and until then this waits.
func (r *Repo) ClearRefLock(name string) {
	path := filepath.Join(r.CommonDir, name+".lock")
	var watched os.FileInfo
	var watchedSince time.Time
	for r.ctx.Err() == nil {
		info, err := os.Stat(path)
		if err != nil {
			return
		}
		if !sameVersion(watched, info) {
			watched, watchedSince = info, time.Now()
		}
		age := max(time.Since(info.ModTime()), time.Since(watchedSince)) // the file's time may be in the future
		if age > refLockPatience {
			_ = os.Remove(path) // if it stays, the update that follows says so
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
}
