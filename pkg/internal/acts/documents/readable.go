package documents

import (
	"bytes"
	"os"
	"path"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Readable returns a folder on disk with a mission's documents, for a prompt to name, or "" if this clone
// lacks them. If they are only in a commit, as after a sync, a copy is written.
func Readable(m *store.Mission) (string, error) {
	if m.Plan.Task {
		return "", nil
	}
	if files.Exists(m.Dir()) {
		return m.Dir(), nil
	}
	names, err := m.Folder.Walk("")
	if err != nil || len(names) == 0 {
		return "", err
	}
	s := m.Store()
	dir := path.Join(places.Prompts, m.Slug, "documents")
	for _, name := range names {
		data, err := m.Folder.Read(name)
		if fault.Is(err, fault.InputTooLarge) {
			continue
		}
		if err == nil {
			err = files.Write(s.Repo.CommonDir, path.Join(dir, name), data)
		}
		if err != nil {
			return "", err
		}
	}
	return filepath.Join(s.Repo.CommonDir, dir), nil
}

// Nearest returns a workspace's own copy of the documents, if it says what those in dir say,
// and otherwise dir. Some agents refuse to read outside their workspace.
func Nearest(m *store.Mission, dir, workspace string) string {
	own := filepath.Join(workspace, m.Plan.Dir())
	if dir == "" || !files.Exists(own) {
		return dir
	}
	names, err := m.Folder.Walk("")
	if err != nil {
		return dir
	}
	for _, name := range names {
		if path.Ext(name) == ".md" && !haveSameText(filepath.Join(dir, name), filepath.Join(own, name)) {
			return dir
		}
	}
	return own
}

func haveSameText(a, b string) bool {
	first, firstErr := os.ReadFile(a)
	second, secondErr := os.ReadFile(b)
	return firstErr == nil && secondErr == nil && bytes.Equal(text.Normalize(first), text.Normalize(second))
}
