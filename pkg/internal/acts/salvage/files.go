package salvage

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/failpoint"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/custody"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/project"
)

// savedWorktrees has a folder for each worktree that files were saved from.
const savedWorktrees = project.SavedDir + "/worktrees"

func nameOf(w *git.Worktree) string { return filepath.Base(w.Path) }

// looseFiles moves those of a worktree's paths that might be missed into the
// main checkout, and names those that are left to be deleted.
func looseFiles(p *project.Project, w *git.Worktree, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	earlier, _ := os.ReadDir(filepath.Join(p.Root, savedWorktrees)) // absent until something is saved
	var all []custody.Loose
	for _, name := range paths {
		file := filepath.Join(w.Path, name)
		loose := custody.Loose{Path: name, Cache: isCache(file), InMain: same(file, filepath.Join(p.Top, name))}
		if !loose.Cache {
			loose.Size = sizeOf(file)
		}
		loose.SavedBefore = slices.ContainsFunc(earlier, func(folder fs.DirEntry) bool {
			return files.Exists(filepath.Join(p.Root, savedWorktrees, folder.Name(), name))
		})
		all = append(all, loose)
	}
	keep, drop := custody.Sort(all)
	if err := save(p, w, keep, os.Rename); err != nil {
		return err
	}
	if len(drop) > 0 {
		p.Note(fault.Warn(fault.FileRemoved, "these ignored files of %s are deleted and not saved, as each is a cache, or is large and has a namesake in %s: %s",
			w.Path, savedWorktrees, text.List(drop)))
	}
	return nil
}

// save puts paths of a worktree in a new folder under savedWorktrees, and says so.
func save(p *project.Project, w *git.Worktree, paths []string, put func(from, to string) error) error {
	if len(paths) == 0 {
		return nil
	}
	folder, err := newFolder(p, nameOf(w))
	if err != nil {
		return err
	}
	var saved []string
	defer func() {
		if len(saved) > 0 {
			p.Note(fault.Warn(fault.FileSaved, "what git does not keep of %s is saved in %s: %s", w.Path, folder, text.List(saved)))
		}
	}()
	for _, name := range paths {
		from, to := filepath.Join(w.Path, name), filepath.Join(folder, name)
		if !files.Exists(from) { // it went along with its folder
			continue
		}
		if err := failpoint.Reach("save " + name); err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
			return err
		}
		if err := files.OrCopy(put)(from, to); err != nil {
			return fmt.Errorf("save %s: %w", name, err)
		}
		saved = append(saved, name)
	}
	return nil
}

// newFolder returns a path under savedWorktrees at which there is nothing yet.
func newFolder(p *project.Project, name string) (string, error) {
	if _, err := p.IgnoredDir(project.SavedDir); err != nil {
		return "", err
	}
	if err := files.Confine(p.Root, path.Join(savedWorktrees, name)); err != nil {
		return "", err
	}
	first := filepath.Join(p.Root, savedWorktrees, name)
	folder := first
	for n := 2; files.Exists(folder); n++ {
		folder = fmt.Sprintf("%s.%d", first, n)
	}
	return folder, nil
}

// isCache knows a folder by its name, by the tag of https://bford.info/cachedir, or as a Python environment.
func isCache(folder string) bool {
	has := func(name string) bool { return files.Exists(filepath.Join(folder, name)) }
	return custody.Rebuildable(folder) || has("CACHEDIR.TAG") || has("pyvenv.cfg")
}

// same reports whether a file is a link to the other, or has the same content.
func same(file, other string) bool {
	otherInfo, err := os.Lstat(other)
	if err != nil {
		return false
	}
	info, err := os.Stat(file)
	if err != nil {
		return false
	}
	if os.SameFile(info, otherInfo) {
		return true
	}
	if info.IsDir() && otherInfo.IsDir() {
		return !isCache(file) && isAllIn(file, other)
	}
	if !otherInfo.Mode().IsRegular() { // a link there may lead to this very file
		return false
	}
	return files.SameContent(file, other)
}

// isAllIn reports whether another folder has all that one has, as it does after .worktreeinclude has copied that.
func isAllIn(folder, other string) bool {
	entries, err := os.ReadDir(folder)
	return err == nil && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		isLink := e.Type() == fs.ModeSymlink // it may lead in a circle
		return isLink || !same(filepath.Join(folder, e.Name()), filepath.Join(other, e.Name()))
	})
}

// sizeOf returns about how much room a file or folder takes, and stops counting beyond the allowance.
func sizeOf(root string) int64 {
	const block = 4096
	var size int64
	_ = filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error { // the function fails on nothing
		switch {
		case os.IsNotExist(err):
		case err != nil: // what cannot be read may hold anything
			size += block
		case !entry.IsDir():
			size += block
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		if size > custody.Allowance {
			return fs.SkipAll
		}
		return nil
	})
	return size
}
