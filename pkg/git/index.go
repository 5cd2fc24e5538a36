package git

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/failpoint"
)

// indexEntry is one path in an index.
type indexEntry struct {
	Entry
	path string
	// overlooked is set if git does not compare it with its file.
	overlooked bool
}

// readIndex returns the wanted entries of a checkout's index, among those that the pathspecs match if there are any.
func readIndex(dir string, wanted func(indexEntry) bool, pathspecs ...string) ([]indexEntry, error) {
	out, err := run(dir, append([]string{"ls-files", "-z", "-v", "--stage", "--"}, pathspecs...)...)
	if err != nil {
		return nil, err
	}
	var entries []indexEntry
	for record := range strings.SplitSeq(out, "\x00") { // TAG MODE ID STAGE<tab>PATH
		about, path, found := strings.Cut(record, "\t")
		if !found {
			continue
		}
		tag, rest, _ := strings.Cut(about, " ")
		octal, rest, _ := strings.Cut(rest, " ")
		id, _, _ := strings.Cut(rest, " ")
		mode, _ := strconv.ParseUint(octal, 8, 32) // git wrote it
		e := indexEntry{
			Entry:      Entry{ID: OID(id), Mode: uint32(mode)},
			path:       path,
			overlooked: tag == "S" || tag == "s" || tag == "h",
		}
		if wanted(e) {
			entries = append(entries, e)
		}
	}
	return entries, nil
}

// indexByPath returns the index, or the part of it that the pathspecs match.
func (w *Worktree) indexByPath(pathspecs ...string) (map[string]Entry, error) {
	entries, err := readIndex(w.Path, func(indexEntry) bool { return true }, pathspecs...)
	index := make(map[string]Entry, len(entries))
	for _, e := range entries {
		index[e.path] = e.Entry
	}
	return index, err
}

// unstage gives paths of the index the entries that HEAD has. No file is touched.
func (w *Worktree) unstage(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	if err := failpoint.Reach("unstage"); err != nil {
		return err
	}
	// The paths are arguments, because git would take input that is cut short by a kill to mean all paths.
	const atOnce = 200
	for some := range slices.Chunk(paths, atOnce) {
		args := []string{"reset", "--quiet", "--no-refresh", "--no-recurse-submodules", "--"}
		_, err := command{dir: w.Path, args: append(args, some...), env: []string{"GIT_LITERAL_PATHSPECS=1"}}.run()
		if err != nil {
			return err
		}
	}
	return nil
}

// setEntries gives paths of the index the Old entries of the changes; none takes a path out. No file is touched.
func (w *Worktree) setEntries(changes []Change) error {
	if len(changes) == 0 {
		return nil
	}
	if err := failpoint.Reach("restore index"); err != nil {
		return err
	}
	var list strings.Builder
	for _, c := range changes {
		id := cmp.Or(string(c.Old.ID), w.repo.zeroID())
		fmt.Fprintf(&list, "%o %s\t%s\x00", c.Old.Mode, id, c.Path)
	}
	args := []string{"-c", "index.sparse=false", "update-index", "-z", "--index-info"}
	_, err := command{dir: w.Path, args: args, stdin: list.String()}.run()
	return err
}
