package documents

import (
	"path"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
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
