package git

// git gc, git repack and git pack-refs may run at any time. They lock each ref for
// a moment, and remove the folders that they have emptied. git allows for nearly all of that.

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

// refLockPatience is how long a live git may take over a ref that it has locked.
// It needs a millisecond, but on a busy machine it may not be run for seconds.
const refLockPatience = 10 * time.Second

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
	head, _ := r.worktree(r.Workdir, r.GitDir).Head() // git says what is wrong with one that cannot be read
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
