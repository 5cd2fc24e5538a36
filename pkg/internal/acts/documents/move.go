package documents

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/failpoint"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// mover takes what is uncommitted of a mission's folder from one of the user's checkouts to the mission's own worktree.
// A file leaves only once it has arrived, so a run that is cut short is finished by the next.
type mover struct {
	m        *store.Mission
	from, to *git.Worktree
}

func (v mover) run() error {
	dir := v.m.Plan.Dir()
	if !files.Exists(filepath.Join(v.from.Path, dir)) {
		return nil
	}
	for _, w := range []*git.Worktree{v.from, v.to} {
		if err := files.Confine(w.Path, dir); err != nil {
			return err
		}
	}
	if err := v.bringProjectFiles(); err != nil {
		return err
	}
	tracked, err := v.from.Tracked(dir)
	if err != nil {
		return err
	}
	if len(tracked) == 0 && !files.Exists(filepath.Join(v.to.Path, dir)) {
		return v.moveWhole(dir)
	}
	return v.moveEdits(dir)
}

func (v mover) moveWhole(dir string) error {
	destination := filepath.Join(v.to.Path, dir)
	if err := os.MkdirAll(filepath.Dir(destination), 0o777); err != nil {
		return err
	}
	if err := failpoint.Reach("move folder"); err != nil {
		return err
	}
	return files.Move(filepath.Join(v.from.Path, dir), destination)
}

// moveEdits is for a folder that the target has, and for files that were written at the folder's old place.
func (v mover) moveEdits(dir string) error {
	edited, err := v.from.Dirty(dir)
	if err != nil {
		return err
	}
	if err := v.requireRoom(edited); err != nil {
		return err
	}
	for _, name := range edited {
		if err := v.copy(name); err != nil {
			return err
		}
	}
	if err := v.from.Discard(edited); err != nil {
		return err
	}
	removeEmptyFolders(filepath.Join(v.from.Path, dir))
	if len(edited) > 0 {
		v.m.Store().Note(fault.Warn(fault.FileSaved, "the mission's documents are edited in %s, so your changes to %s have moved there", v.to.Path, text.List(edited)))
	}
	return nil
}

// requireRoom fails if a file has been changed in both places, and not alike.
func (v mover) requireRoom(edited []string) error {
	if len(edited) == 0 {
		return nil
	}
	repo := v.m.Store().Repo
	editedThere, err := v.to.Dirty(v.m.Plan.Dir())
	if err != nil {
		return err
	}
	for _, name := range edited {
		source, destination := filepath.Join(v.from.Path, name), filepath.Join(v.to.Path, name)
		isGoneFromBoth := !files.Exists(source) && !files.Exists(destination)
		if isGoneFromBoth || files.SameContent(source, destination) {
			continue
		}
		before, err := committedIn(repo, v.from, name)
		if err != nil {
			return err
		}
		committedThere, err := committedIn(repo, v.to, name)
		if err != nil {
			return err
		}
		editsOlderVersion := before.ID != "" && before != committedThere
		if editsOlderVersion || slices.Contains(editedThere, name) {
			return fault.InFile(fault.WorktreeDirty, source, 0, "has changed both here and in %s, which is the copy that counts; bring your edit into that, and undo it here", destination).
				Try(text.Command("git", "diff", "--no-index", "--", source, destination) + " || true")
		}
	}
	return nil
}

func committedIn(repo *git.Repo, w *git.Worktree, name string) (git.Entry, error) {
	head, err := w.Head()
	if err != nil {
		return git.Entry{}, err
	}
	return repo.Entry(head, name)
}

// copy carries over a file, a link or a deletion.
func (v mover) copy(name string) error {
	source := filepath.Join(v.from.Path, name)
	info, err := os.Lstat(source)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return files.Remove(v.to.Path, name)
	case err != nil:
		return err
	case info.Mode().IsRegular():
		data, err := os.ReadFile(source)
		if err != nil {
			return err
		}
		return files.WriteMode(v.to.Path, name, data, info.Mode().Perm())
	}
	destination := filepath.Join(v.to.Path, name)
	if err := os.MkdirAll(filepath.Dir(destination), 0o777); err != nil {
		return err
	}
	return files.Move(source, destination)
}

func removeEmptyFolders(dir string) {
	entries, _ := os.ReadDir(dir) // what cannot be listed stays
	for _, entry := range entries {
		if entry.IsDir() {
			removeEmptyFolders(filepath.Join(dir, entry.Name()))
		}
	}
	_ = os.Remove(dir) // one that has files stays
}

// bringProjectFiles lets the files that make the repository a project go up with the documents,
// if the target lacks them. The user's copies have to stay, so git is told to let a pull replace them.
func (v mover) bringProjectFiles() error {
	s := v.m.Store()
	var untracked []string
	for _, name := range s.OwnPaths() {
		onTarget, err := s.Repo.Entry(v.m.Tip, name)
		if err != nil {
			return err
		}
		isThere := onTarget.ID != "" || files.Exists(filepath.Join(v.to.Path, name))
		if isThere || !files.Exists(filepath.Join(v.from.Path, name)) {
			continue
		}
		if err := v.copy(name); err != nil {
			return err
		}
		committed, err := committedIn(s.Repo, v.from, name)
		if err != nil {
			return err
		}
		if committed.ID == "" {
			untracked = append(untracked, name)
		}
	}
	if len(untracked) == 0 {
		return nil
	}
	s.Note(fault.Warn(fault.FileIgnored, "%s and the project's other files go up with the documents, and the pull after that replaces your copies; until then, make any change to them in %s too",
		project.ConfigFile, v.to.Path))
	return s.Repo.Exclude(untracked)
}
