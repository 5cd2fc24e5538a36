package dashboard

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/runs"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
)

// watch tells an open page that nothing has changed, without opening the repository.
// git moves a ref by renaming a file, so the times of a few folders show that.
type watch struct {
	common, root string

	mu   sync.Mutex
	sent map[string]sentPage
}

// sentPage is what was last sent for an address.
type sentPage struct {
	etag, stamp string
	// folder is that of its mission, if it has one.
	folder string
}

func newWatch(p *project.Project) *watch {
	return &watch{common: p.Repo.CommonDir, root: p.Root, sent: map[string]sentPage{}}
}

func (w *watch) lastSent(address string) sentPage {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.sent[address]
}

func (w *watch) remember(address string, page sentPage) {
	const mostKept = 1000
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.sent) >= mostKept {
		clear(w.sent)
	}
	w.sent[address] = page
}

// stamp returns a value that changes whenever a page may have. folder may be empty.
func (w *watch) stamp(folder string) string {
	// Some things change with time alone, or in places that would cost too much to watch.
	const whenQuiet, whenBusy = 2 * time.Minute, time.Second
	// A file can change twice within one tick of its clock.
	const tick = 50 * time.Millisecond

	sum, now := sha256.New(), time.Now()
	add := func(path string) {
		info, err := os.Stat(path)
		if err != nil {
			return
		}
		fmt.Fprintln(sum, path, info.Size(), info.ModTime().UnixNano())
		if now.Sub(info.ModTime()).Abs() < tick {
			fmt.Fprintln(sum, now.UnixNano())
		}
	}
	for _, name := range []string{"HEAD", "packed-refs", "reftable", "worktrees", places.MissionRefs, places.Queue, places.Runs} {
		add(filepath.Join(w.common, name))
	}
	for _, branches := range []string{"refs/heads", "refs/remotes"} {
		addFolders(filepath.Join(w.common, branches), add)
	}
	add(filepath.Join(w.root, plan.SpecsDir))
	add(filepath.Join(w.root, project.ConfigFile))
	if folder != "" {
		_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error { // what cannot be read adds nothing
			add(path)
			return nil
		})
	}
	period := whenQuiet
	if w.isBusy() {
		period = whenBusy
	}
	fmt.Fprintln(sum, now.Truncate(period).Unix())
	return string(sum.Sum(nil))
}

// addFolders goes through a folder of refs and those below it.
func addFolders(dir string, add func(string)) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // a repository need not have it
		if err == nil && entry.IsDir() {
			add(path)
		}
		return nil
	})
}

// isBusy reports whether agents may be printing.
func (w *watch) isBusy() bool {
	alive, _ := runs.Registry{CommonDir: w.common}.List()
	return len(alive) > 0
}
