package git

import (
	"cmp"
	"slices"

	libgit2 "github.com/libgit2/git2go/v34"
)

// forecast gives libgit2 only the paths that either side changed, since
// it would otherwise load all three trees whole.
func (l *library) forecast(base, ours, theirs OID) (Draft, error) {
	r := l.repo
	mine, errA := r.Diff(base, ours)
	yours, errB := r.Diff(base, theirs)
	if err := cmp.Or(errA, errB); err != nil {
		return Draft{}, err
	}
	sides := [3]map[string]Entry{{}, {}, {}}
	for _, c := range slices.Concat(mine, yours) {
		sides[0][c.Path], sides[1][c.Path], sides[2][c.Path] = c.Old, c.Old, c.Old
	}
	for i, changes := range [][]Change{mine, yours} {
		for _, c := range changes {
			sides[i+1][c.Path] = c.New
		}
	}
	var trees [3]*libgit2.Tree
	for i, files := range sides {
		for _, e := range files {
			if e.ID != "" && e.Mode != modeSubmodule {
				r.download(e.ID)
			}
		}
		id, err := r.EditTree("", files)
		if err == nil {
			id, err = r.storedTree(id)
		}
		if err != nil {
			return Draft{}, err
		}
		found, err := r.lookupTree(id)
		if err != nil {
			return Draft{}, err
		}
		defer found.free()
		trees[i] = found.(libraryTree).Tree
	}
	options, err := libgit2.DefaultMergeOptions()
	if err != nil {
		return Draft{}, wrap("merge", err)
	}
	index, err := readObjects(l, func() (*libgit2.Index, error) { return l.lib.MergeTrees(trees[0], trees[1], trees[2], &options) })
	if err != nil {
		return Draft{}, wrap("merge", err)
	}
	defer index.Free()
	return r.readMerge(index, ours, sides[1])
}

// readMerge lays a merged index over ours, of which it replaces the given part.
func (r *Repo) readMerge(index *libgit2.Index, ours OID, part map[string]Entry) (m Draft, err error) {
	m.Conflicts = map[string]Stages{}
	edits := map[string]Entry{}
	for path := range part {
		edits[path] = Entry{}
	}
	for i := range index.EntryCount() {
		e, err := index.EntryByIndex(i)
		if err != nil {
			return m, wrap("merge", err)
		}
		if _, err := index.Conflict(e.Path); err == nil {
			m.Conflicts[e.Path] = Stages{}
		} else {
			edits[e.Path] = Entry{ID: fromLib(e.Id), Mode: uint32(e.Mode)}
		}
	}
	m.Tree, err = r.EditTree(ours, edits)
	return m, err
}
