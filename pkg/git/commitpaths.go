package git

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/git-kitty/git-kitty/pkg/internal/failpoint"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
)

// commitState is a worktree just before some of its paths are committed.
type commitState struct {
	Head OID `json:"head"`
	// Index has the entries of the paths that are committed.
	Index map[string]Entry `json:"index"`
	// Added is the new files, which are staged first because git commits by name only those that it has heard of.
	Added []string `json:"added"`
	// Displaced has the entries that this pushes out, where a file has become a folder or a folder a file.
	Displaced map[string]Entry `json:"displaced"`
}

// CommitPaths commits the given paths as they are on disk, and nothing else;
// with none, it makes an empty commit. The user's hooks run. If it fails or is
// interrupted, the index is as it was.
func (w *Worktree) CommitPaths(message string, paths []string) (commit OID, err error) {
	if err := failpoint.Reach("commit"); err != nil {
		return "", err
	}
	committed, err := w.committedBeforeKill(paths)
	if err != nil {
		return "", err
	}
	if committed {
		return w.Head()
	}
	w.dropEmptyFolders(paths)
	var state *commitState
	describe := func() (a attempt, err error) {
		state, err = w.beforeCommit(paths)
		return attempt{Commit: state}, err
	}
	before := w.stampsOf(paths)
	err = w.try(describe, func() error {
		if err := w.commitOnly(message, paths, state.Added); err != nil {
			return err
		}
		// git gives a hook an index of its own for such a commit, so what the hook has staged is missing from the real one.
		return w.unstage(w.changedSince(before))
	})
	if err != nil {
		return "", w.explainRefusal(explainIdentity(err), message, before)
	}
	_ = failpoint.Reach("committed") // the commit holds, so only a kill can follow it
	return w.Head()
}

// committedBeforeKill recovers the worktree, and reports whether that shows the
// paths to be committed already. They look changed if git was killed between
// moving HEAD and writing the index.
func (w *Worktree) committedBeforeKill(paths []string) (bool, error) {
	if len(paths) == 0 || !w.Interrupted() {
		return false, nil
	}
	if err := w.Recover(); err != nil {
		return false, err
	}
	dirty, ignored, err := statusOf(w.Path, slices.Concat([]string{"--ignored=matching", "--"}, paths)...)
	return len(dirty)+len(ignored) == 0, err
}

// dropEmptyFolders removes those that have taken the place of files, since git could not commit the files' deletion.
func (w *Worktree) dropEmptyFolders(paths []string) {
	head, _ := w.Head() // without one there were no files
	for _, name := range paths {
		if !isFolder(filepath.Join(w.Path, name)) {
			continue
		}
		if was, _ := w.repo.Entry(head, name); was.IsFile() { // git reports what cannot be read
			_ = unix.Rmdir(filepath.Join(w.Path, name)) // one that has files stays
		}
	}
}

func (w *Worktree) beforeCommit(paths []string) (*commitState, error) {
	head, err := w.Head()
	state := &commitState{Head: head, Index: map[string]Entry{}, Displaced: map[string]Entry{}}
	if err != nil || len(paths) == 0 {
		return state, err
	}
	index, err := w.indexByPath(topFolders(paths)...)
	if err != nil {
		return nil, err
	}
	added := map[string]bool{}
	for _, name := range w.namesToCommit(paths) {
		if _, known := index[name]; !known && files.Exists(filepath.Join(w.Path, name)) {
			added[name] = true
		}
	}
	for _, name := range paths {
		if e, known := index[name]; known {
			state.Index[name] = e
		}
	}
	foldersOfAdded := foldersOf(slices.Collect(maps.Keys(added)))
	for name, e := range index {
		underAdded := slices.ContainsFunc(ancestors(name), func(dir string) bool { return added[dir] })
		if underAdded || foldersOfAdded[name] {
			state.Displaced[name] = e
		}
	}
	state.Added = slices.Sorted(maps.Keys(added))
	return state, nil
}

// namesToCommit leaves out each file that has become the folder of other paths.
// git would fail on its name, and drops it by itself when it adds what is in the folder.
func (w *Worktree) namesToCommit(paths []string) []string {
	onDisk := slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return !files.Exists(filepath.Join(w.Path, name)) })
	folders := foldersOf(onDisk)
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return folders[name] && isFolder(filepath.Join(w.Path, name)) })
}

func (w *Worktree) commitOnly(message string, paths, added []string) error {
	args := []string{"commit", "--quiet", "--only", "--allow-empty", "--cleanup=whitespace", "--message", message}
	if len(paths) == 0 {
		_, err := run(w.Path, args...)
		return err
	}
	if len(added) > 0 {
		if _, err := onPaths(w.Path, added, "add", "--force", "--sparse").run(); err != nil {
			return err
		}
		if err := failpoint.Reach("staged"); err != nil {
			return err
		}
	}
	// git outlives a kill of ours, and must not then find its list cut short and commit too little.
	commit := onPaths(w.Path, w.namesToCommit(paths), args...)
	list := filepath.Join(w.GitDir, places.CommitList)
	defer os.Remove(list)
	if err := os.WriteFile(list, []byte(commit.stdin), 0o666); err != nil {
		return err
	}
	commit.args[slices.Index(commit.args, "--pathspec-from-file=-")] = "--pathspec-from-file=" + list
	commit.stdin = ""
	_, err := commit.run()
	return err
}

// undoCommit brings the index back in line: with what it was, for the paths
// that were not committed, and with HEAD for those that were.
func (w *Worktree) undoCommit(state *commitState) error {
	w.removeNextIndexes()
	paths := slices.Concat(state.Added, slices.Collect(maps.Keys(state.Index)))
	head, err := w.Head()
	if err != nil || len(paths) == 0 {
		return err
	}
	index, err := w.indexByPath(topFolders(paths)...)
	if err != nil {
		return err
	}
	changes, err := w.repo.Diff(state.Head, head)
	if err != nil {
		return err
	}
	committed := map[string]bool{}
	var stale []string
	for _, c := range changes {
		committed[c.Path] = true
		before, named := state.Index[c.Path]
		if named && index[c.Path] == before && before != c.New {
			stale = append(stale, c.Path)
		}
	}
	var back []Change
	for _, name := range state.Added {
		if !committed[name] && index[name].ID != "" {
			back = append(back, Change{Path: name})
		}
	}
	for name, before := range state.Displaced {
		if !committed[name] && index[name].ID == "" {
			back = append(back, Change{Path: name, Old: before})
		}
	}
	if err := w.setEntries(back); err != nil {
		return err
	}
	return w.unstage(stale)
}

// removeNextIndexes removes the temporary indexes of partial commits, unless one is under way.
func (w *Worktree) removeNextIndexes() {
	if files.Exists(filepath.Join(w.GitDir, "index.lock")) {
		return
	}
	entries, _ := os.ReadDir(w.GitDir) // they are only litter
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), "next-index-") && strings.HasSuffix(e.Name(), ".lock") {
			_ = os.Remove(filepath.Join(w.GitDir, e.Name()))
		}
	}
}

// ancestors returns the folders that a path is in.
func ancestors(name string) []string {
	var dirs []string
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}

func foldersOf(paths []string) map[string]bool {
	folders := map[string]bool{}
	for _, name := range paths {
		for _, dir := range ancestors(name) {
			folders[dir] = true
		}
	}
	return folders
}

func topFolders(paths []string) []string {
	var tops []string
	for _, p := range paths {
		if top, _, _ := strings.Cut(p, "/"); !slices.Contains(tops, ":(literal)"+top) {
			tops = append(tops, ":(literal)"+top)
		}
	}
	return tops
}
