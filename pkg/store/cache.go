package store

import (
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/git-kitty/git-kitty/pkg/internal/cache"
	"github.com/git-kitty/git-kitty/pkg/plan"
)

// cacheVersion must change whenever the same inputs would give another State.
const cacheVersion = 7

// cacheKey names all that the state is computed from. A cache is therefore never
// stale: it is either for these inputs, or it is not used. The key is "" if the
// inputs cannot be named.
func (m *Mission) cacheKey(draft draftInputs) string {
	h := sha256.New()
	fmt.Fprintf(h, "%d %q %q %q %q %q\n", cacheVersion, m.store.Prefix, m.ID, m.head.commit, draft.Path, draft.Meta)
	for _, c := range m.copies {
		fmt.Fprintf(h, "%q %s\n", c.name, c.id)
	}
	if draft.from != nil && !draft.from.identify(h) {
		return ""
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}

// identify writes what tells this state of the folder's draft from any other. As
// in git's index, a file on disk is known by its inode and its time of change,
// which no program can set. That proves nothing while the file is so new that it
// could change again within the same tick of the file system's clock.
func (f *Folder) identify(w io.Writer) (settled bool) {
	const coarsestTick = 2 * time.Second
	if f.tree != "" {
		fmt.Fprintln(w, f.tree)
		return true
	}
	names, folders, err := f.List(plan.TasksDir)
	filed, _ := f.InStateFolders(folders) // what cannot be listed is not read either
	for _, name := range slices.Concat(names, filed, []string{plan.TasksFile, plan.ManifestFile, plan.LanesFile, plan.LogFile}) {
		var st unix.Stat_t
		absent := unix.Stat(f.Path+"/"+name, &st)
		if time.Since(time.Unix(st.Ctim.Unix())) < coarsestTick {
			return false
		}
		fmt.Fprintln(w, len(name), name, absent, st.Ino, st.Size, st.Ctim.Nano())
	}
	return err == nil
}

func (s *Store) readCache(name, key string, value any) bool {
	return cache.File{CommonDir: s.Repo.CommonDir, Name: name, Key: key}.Read(value)
}

func (s *Store) writeCache(name, key string, value any) {
	cache.File{CommonDir: s.Repo.CommonDir, Name: name, Key: key}.Write(value)
}
