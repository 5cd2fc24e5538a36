package git

// git's housekeeping moves objects and refs into packs, and replaces the packs.
// libgit2 does not allow for that, so our calls of it go through this file.

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	libgit2 "github.com/libgit2/git2go/v34"

	"github.com/git-kitty/git-kitty/pkg/internal/interrupt"
)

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
func readObjects[T any](l *library, read func() (T, error)) (T, error) {
	const mostAttempts = 100
	value, err := read()
	for attempt := 1; err != nil && attempt < mostAttempts; attempt++ {
		before := l.packNames()
		_ = l.odb.Refresh() // it fails if a pack goes away, which the comparison shows
		value, err = read()
		if slices.Equal(before, l.packNames()) {
			break
		}
	}
	return value, err
}

func (l *library) packNames() []string {
	entries, _ := os.ReadDir(filepath.Join(l.repo.CommonDir, "objects", "pack")) // without the folder there are none
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name()
	}
	return names
}

// persist calls a change that is safe to repeat until it succeeds, since the
// folder that it has just made may be removed, or its ref be locked. The step
// names the change in an error.
func (l *library) persist(step string, change func() error) error {
	const mostAttempts, longestPause = 10, 50 * time.Millisecond
	began := time.Now()
	pause := time.Millisecond
	for attempt := 1; ; attempt++ {
		err := change()
		if err == nil || errors.Is(err, ErrRaced) {
			return err
		}
		locked := isLibraryError(err, libgit2.ErrorCodeLocked)
		if locked && l.repo.ctx.Err() != nil && attempt >= mostAttempts {
			return interrupt.Error("a ref that git has locked")
		}
		waitsForLock := locked && time.Since(began) < refLockPatience
		if attempt >= mostAttempts && !waitsForLock {
			return failedWrite(step, err, l.repo.obstacle())
		}
		time.Sleep(pause)
		pause = min(2*pause, longestPause)
	}
}

// watchPackedRefs returns a function that reports whether refs have been packed since.
func (l *library) watchPackedRefs() (packed func() bool) {
	path := filepath.Join(l.repo.CommonDir, "packed-refs")
	before, _ := os.Stat(path) // nil until refs are first packed
	return func() bool {
		now, _ := os.Stat(path)
		return !sameVersion(before, now)
	}
}
