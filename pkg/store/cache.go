package store

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/segmentio/encoding/json" // reads the cache in a third of the time that encoding/json takes
	"golang.org/x/sys/unix"

	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/plan"
)

// cacheVersion must change whenever the same inputs would give another State.
const cacheVersion = 3

// cacheKey names all that the state is computed from. A cache is therefore never
// stale: it is either for these inputs, or it is not used. The key is "" if the
// inputs cannot be named.
func (m *Mission) cacheKey(draft draftInputs) string {
	h := sha256.New()
	fmt.Fprintf(h, "%d %q %q %q %q\n", cacheVersion, m.ID, m.head.commit, draft.Path, draft.Meta)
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

func (s *Store) cacheFile(name string) string {
	return filepath.Join(s.Repo.CommonDir, places.Cache, name)
}

func cacheHeader(key string, body []byte) string {
	return fmt.Sprintf("%s %08x", key, crc32.ChecksumIEEE(body))
}

func (s *Store) readCache(name, key string, value any) bool {
	data, _ := os.ReadFile(s.cacheFile(name)) // any failure is a miss
	header, body, _ := bytes.Cut(data, []byte("\n"))
	return key != "" && string(header) == cacheHeader(key, body) && json.Unmarshal(body, value) == nil
}

// writeCache never fails: the repository may be read-only, and a file that two
// writers or a crash have torn does not match its checksum.
func (s *Store) writeCache(name, key string, value any) {
	if key == "" {
		return
	}
	body, err := json.Marshal(value)
	if err == nil && os.MkdirAll(filepath.Dir(s.cacheFile(name)), 0o777) == nil {
		_ = os.WriteFile(s.cacheFile(name), append([]byte(cacheHeader(key, body)+"\n"), body...), 0o666)
	}
}
