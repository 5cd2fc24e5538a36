// Package lock serialises work between processes on one machine. A lock dies
// with its process, so none is ever left behind.
package lock

import (
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
)

// Patience is long enough for a queue of processes that each check out a large tree.
const Patience = 10 * time.Minute

// Acquire takes the named lock of the repository with this common directory. It queues for
// as long as the lock keeps changing hands, and fails with fault.Busy once a
// single holder has had it for the given time.
func Acquire(commonDir, name string, patience time.Duration) (release func(), err error) {
	path := filepath.Join(commonDir, places.Locks, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	l := flock.New(path, flock.SetPermissions(0o666))
	taken := make(chan error, 1)
	go func() { taken <- l.Lock() }()
	for {
		select {
		case err := <-taken:
			_ = os.Chtimes(path, time.Now(), time.Now()) // only the queue's patience depends on it
			return func() { _ = l.Close() }, err
		case <-time.After(patience):
		}
		if info, err := os.Stat(path); err != nil || time.Since(info.ModTime()) >= patience {
			go func() {
				<-taken
				_ = l.Close()
			}()
			return nil, fault.New(fault.Busy, "another git kitty process holds %s; let it finish, or stop it", path).Try("pgrep -fl git-kitty")
		}
	}
}
