package git

import (
	"cmp"
	"errors"
	"slices"
	"time"

	libgit2 "github.com/libgit2/git2go/v34"
)

// Merged is the outcome of a three-way merge. Each conflicting path is in Tree as it is in ours.
type Merged struct {
	Tree      OID
	Conflicts []string
}

// mergeSettings keep the user's preferences out of a merge, so that the same
// inputs give the same tree. Merge drivers and attributes still apply.
var mergeSettings = []string{
	"-c", "merge.renames=true", "-c", "merge.directoryRenames=conflict", "-c", "merge.renameLimit=7000",
	"-c", "merge.renormalize=false", "-c", "merge.default=text", "-c", "diff.algorithm=histogram",
	"-c", "rerere.enabled=false", "-c", "submodule.recurse=false",
}

// Merge applies the change from base to theirs onto ours, without a worktree.
// The arguments are trees or commits.
func (r *Repo) Merge(base, ours, theirs OID) (Merged, error) {
	tree, ok, err := r.MergeDisjoint(base, ours, theirs)
	if ok || err != nil {
		return Merged{Tree: tree}, err
	}
	draft, err := r.Draft(Sides{Base: base, Ours: ours, Theirs: theirs})
	if err != nil {
		return Merged{}, err
	}
	conflicts := draft.Paths()
	tree, err = r.Take(draft.Tree, ours, conflicts)
	return Merged{Tree: tree, Conflicts: conflicts}, err
}

var errEntangled = errors.New("both sides changed one file or folder")

// MergeDisjoint is Merge for the case in which no judgement is needed: the two
// sides changed different paths, and neither removed a folder that the other
// uses. In any other case it returns false.
func (r *Repo) MergeDisjoint(base, ours, theirs OID) (tree OID, ok bool, err error) {
	tree, err = r.combine(base, ours, theirs)
	if errors.Is(err, errEntangled) {
		return "", false, nil
	}
	return tree, err == nil, err
}

func (r *Repo) combine(base, ours, theirs OID) (OID, error) {
	sides, names, err := r.listAll(base, ours, theirs)
	if err != nil {
		return "", err
	}
	merged := make(map[string]Entry, len(names))
	for _, name := range names {
		switch b, o, t := sides[0][name], sides[1][name], sides[2][name]; {
		case o == b:
			merged[name] = t
		case t == b, o == t && o.leaf().ID != "":
			merged[name] = o
		case o.IsTree() && t.IsTree() && b.leaf().ID == "":
			sub, err := r.combine(b.subtree(), o.ID, t.ID)
			if err != nil {
				return "", err
			}
			merged[name] = Entry{sub, modeTree}
		default:
			return "", errEntangled
		}
	}
	return r.writeTree(merged)
}

// onBase wraps a tree in a commit whose only ancestor holds base. That is how
// a git older than 2.40 is told which base to merge on.
func (r *Repo) onBase(base, tree OID, label string) (OID, error) {
	parent, err := r.WriteCommit(base, "base", time.Unix(0, 0))
	if err != nil {
		return "", err
	}
	return r.WriteCommit(tree, label, time.Unix(0, 0), parent)
}

// mergeByLibrary gives libgit2 only the paths that either side changed, since
// it would otherwise load all three trees whole.
func (r *Repo) mergeByLibrary(base, ours, theirs OID) (Draft, error) {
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
		if err == nil {
			trees[i], err = r.lookupTree(id)
		}
		if err != nil {
			return Draft{}, err
		}
		defer trees[i].Free()
	}
	options, err := libgit2.DefaultMergeOptions()
	if err != nil {
		return Draft{}, wrap("merge", err)
	}
	index, err := readObjects(r, func() (*libgit2.Index, error) { return r.lib.MergeTrees(trees[0], trees[1], trees[2], &options) })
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
			edits[e.Path] = Entry{fromLib(e.Id), uint32(e.Mode)}
		}
	}
	m.Tree, err = r.EditTree(ours, edits)
	return m, err
}
