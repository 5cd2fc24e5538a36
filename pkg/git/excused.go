package git

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
)

// excuses gives, for each path, the content with which it does not count as changed. A file that is gone has none.
type excuses map[string]OID

func (w *Worktree) excuses() excuses {
	var all excuses
	files.ReadJSON(filepath.Join(w.GitDir, places.Excused), &all) // without the file, nothing is excused
	return all
}

// Excused returns the paths that Excuse has set aside.
func (w *Worktree) Excused() []string { return slices.Sorted(maps.Keys(w.excuses())) }

// Excuse calls a function, and has Dirty overlook what that has changed for as long as it stays as it was left.
// With isRepeated, the changes that are there already are those of an earlier call, which was cut short.
func (w *Worktree) Excuse(change func() error, isRepeated bool) error {
	before, err := w.Dirty()
	if err != nil {
		return err
	}
	if isRepeated {
		before = nil
	}
	failure := change()
	after, _, err := statusOf(w.Path)
	if err != nil {
		return errors.Join(failure, err)
	}
	left := slices.DeleteFunc(after, func(name string) bool { return slices.Contains(before, name) })
	now, err := w.currentContent(left)
	switch {
	case err != nil:
	case len(now) == 0:
		err = files.Remove(w.GitDir, places.Excused)
	default:
		err = files.WriteJSON(w.GitDir, places.Excused, now)
	}
	return cmp.Or(failure, err)
}

func (w *Worktree) currentContent(paths []string) (excuses, error) {
	ids, err := hashFiles(w.Path, paths)
	all := excuses{}
	for _, name := range paths {
		all[name] = ids[name]
		if target, err := os.Readlink(filepath.Join(w.Path, name)); err == nil {
			all[name] = w.repo.HashBlob([]byte(target))
		}
	}
	return all, err
}

// withoutExcused leaves out of some changed paths those that are as Excuse found them.
func (w *Worktree) withoutExcused(dirty []string) ([]string, error) {
	then := w.excuses()
	if len(then) == 0 {
		return dirty, nil
	}
	now, err := w.currentContent(slices.Collect(maps.Keys(then)))
	return slices.DeleteFunc(dirty, func(name string) bool {
		content, isExcused := then[name]
		return isExcused && now[name] == content
	}), err
}

// DropExcused undoes what is excused among some paths, so that git can write there. It reports whether there was any.
func (w *Worktree) DropExcused(among []string) (bool, error) {
	excused := slices.DeleteFunc(w.Excused(), func(name string) bool { return !slices.Contains(among, name) })
	edited, err := w.withoutExcused(slices.Clone(excused))
	excused = slices.DeleteFunc(excused, func(name string) bool { return slices.Contains(edited, name) })
	if err != nil || len(excused) == 0 {
		return false, err
	}
	return true, w.Discard(excused)
}
