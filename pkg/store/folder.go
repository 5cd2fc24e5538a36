package store

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
)

// Folder is a mission's folder, in a checkout or in a commit.
type Folder struct {
	// Path is the folder on disk, or for one in a commit, branch:path.
	Path string
	// OnTarget is set if this is the copy of the mission's Home.
	OnTarget bool

	repo *git.Repo
	// tree is "" for a folder on disk.
	tree git.OID
}

// FolderAt returns a mission's folder under a project's folder.
func FolderAt(root, slug string) *Folder { return &Folder{Path: filepath.Join(root, plan.Dir(slug))} }

// folder returns the copy that a mission is read from: the target branch's,
// from disk where that is checked out; failing that, any checkout's.
func (s *Store) folder(slug, target string, tip git.OID) (*Folder, error) {
	if w := s.Checkout(target); w != nil && !w.Rebasing {
		if f := FolderAt(s.In(w), slug); isDir(f.Path) {
			f.OnTarget = true
			return f, nil
		}
	}
	f, err := s.committedFolder(slug, target, tip)
	if err != nil || f != nil {
		return f, err
	}
	return &Folder{Path: cmp.Or(s.findFolder(slug), FolderAt(s.Root, slug).Path)}, nil
}

// committedFolder returns nil if the branch lacks the mission, or is not upgraded.
func (s *Store) committedFolder(slug, branch string, tip git.OID) (*Folder, error) {
	e, err := s.missionTree(slug, tip)
	if err != nil || !e.IsTree() {
		return nil, err
	}
	upgraded, known := s.upgraded[tip]
	if !known {
		if upgraded, err = s.Upgraded(tip); err != nil {
			return nil, err
		}
		s.upgraded[tip] = upgraded
	}
	if !upgraded {
		return nil, nil
	}
	return &Folder{Path: branch + ":" + s.Prefix.Mission(slug), OnTarget: true, repo: s.Repo, tree: e.ID}, nil
}

// missionTree finds a mission's folder in a commit.
func (s *Store) missionTree(slug string, commit git.OID) (git.Entry, error) {
	return s.Repo.Entry(commit, s.Prefix.Mission(slug))
}

// Read returns a file's content, or nil if the folder has no such file. A link
// that leads out of the folder is no file.
func (f *Folder) Read(name string) ([]byte, error) {
	if f.tree != "" {
		return f.repo.ReadFile(f.tree, name)
	}
	if files.Escapes(f.Path, name) {
		return nil, nil
	}
	return files.ReadOptional(filepath.Join(f.Path, name))
}

// List returns the names of the files and of the folders in one of its folders; "" is the top.
func (f *Folder) List(dir string) (names, folders []string, err error) {
	add := func(name string, isFolder bool) {
		if isFolder {
			folders = append(folders, path.Join(dir, name))
		} else {
			names = append(names, path.Join(dir, name))
		}
	}
	if f.tree != "" {
		entries, err := f.repo.List(f.tree, dir)
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			add(name, entries[name].IsTree())
		}
		return names, folders, err
	}
	if files.Escapes(f.Path, cmp.Or(dir, ".")) {
		return nil, nil, nil
	}
	entries, err := os.ReadDir(filepath.Join(f.Path, dir))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil, nil
	}
	for _, e := range entries {
		add(e.Name(), e.IsDir())
	}
	return names, folders, err
}

// Walk returns the names of all files at or below one of its folders.
func (f *Folder) Walk(dir string) ([]string, error) {
	names, folders, err := f.List(dir)
	for _, folder := range folders {
		deeper, err := f.Walk(folder)
		if err != nil {
			return nil, err
		}
		names = append(names, deeper...)
	}
	return names, err
}

// Sources reads the files that a plan is compiled from, and the others that are named.
func (f *Folder) Sources(others ...string) (map[string][]byte, error) {
	names, _, err := f.List(plan.TasksDir)
	if err != nil {
		return nil, err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !plan.IsSource(name) })
	content := map[string][]byte{}
	for _, name := range slices.Concat(names, []string{plan.TasksFile, plan.ManifestFile}, others) {
		if data, err := f.Read(name); err != nil {
			return nil, err
		} else if data != nil {
			content[name] = data
		}
	}
	return content, nil
}

var tick = regexp.MustCompile(`\[[xX]\]`)

// pinnedForm returns a source as it is pinned. Line ends, and ticks in
// tasks.md, are no part of a plan.
func pinnedForm(name string, data []byte) []byte {
	if data = text.Normalize(data); name == plan.TasksFile {
		return tick.ReplaceAll(data, []byte("[ ]"))
	}
	return data
}

// Fingerprint is Store.Fingerprint for a SHA-1 repository.
func Fingerprint(content map[string][]byte) map[string]string {
	return fingerprint(content, git.HashBlob)
}

// Fingerprint returns the value for plan.Plan.Sources.
func (s *Store) Fingerprint(content map[string][]byte) map[string]string {
	return fingerprint(content, s.Repo.HashBlob)
}

func fingerprint(content map[string][]byte, hash func([]byte) git.OID) map[string]string {
	sources := map[string]string{}
	for name, data := range content {
		if plan.IsSource(name) {
			sources[name] = string(hash(pinnedForm(name, data)))
		}
	}
	return sources
}
