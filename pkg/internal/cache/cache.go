// Package cache keeps values that can be worked out again. Each is stored under
// a key that names all of its inputs, so it is either right or not used.
package cache

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"

	"github.com/segmentio/encoding/json" // reads a value in a third of the time that encoding/json takes

	"github.com/git-kitty/git-kitty/pkg/internal/places"
)

// File is one value in the cache of the repository whose common directory is CommonDir.
type File struct {
	CommonDir string
	Name      string
	// Key is "" if the inputs cannot be named. Nothing is then read or written.
	Key string
}

// Read fills in value, and reports whether the file held one for this key.
func (f File) Read(value any) bool {
	data, _ := os.ReadFile(f.path()) // any failure is a miss
	header, body, _ := bytes.Cut(data, []byte("\n"))
	if f.Key == "" || string(header) != f.header(body) {
		return false
	}
	return json.Unmarshal(body, value) == nil
}

// Write never fails: the repository may be read-only, and a file that two
// writers or a crash have torn does not match its checksum.
func (f File) Write(value any) {
	if f.Key == "" {
		return
	}
	body, err := json.Marshal(value)
	if err != nil {
		return
	}
	_ = os.MkdirAll(filepath.Dir(f.path()), 0o777)
	_ = os.WriteFile(f.path(), append([]byte(f.header(body)+"\n"), body...), 0o666)
}

func (f File) path() string { return filepath.Join(f.CommonDir, places.Cache, f.Name) }

func (f File) header(body []byte) string {
	return fmt.Sprintf("%s %08x", f.Key, crc32.ChecksumIEEE(body))
}
