package git

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Entry is what a tree has under one name. The zero Entry is nothing.
type Entry struct {
	ID   OID
	Mode uint32
}

const (
	modeTree      = 0o040000
	modeFile      = 0o100644
	modeLink      = 0o120000
	modeSubmodule = 0o160000
)

// File returns the entry of a regular file.
func File(blob OID) Entry { return Entry{blob, modeFile} }

// IsTree reports whether the entry is a folder.
func (e Entry) IsTree() bool { return e.Mode == modeTree }

// IsFile reports whether the entry is a regular file.
func (e Entry) IsFile() bool { return e.Mode&0o170000 == 0o100000 }

// IsLink reports whether the entry is a symbolic link.
func (e Entry) IsLink() bool { return e.Mode == modeLink }

// subtree returns the entry's tree, or the empty tree if it is no folder.
func (e Entry) subtree() OID {
	if e.IsTree() {
		return e.ID
	}
	return ""
}

// leaf returns the entry, or nothing if it is a folder.
func (e Entry) leaf() Entry {
	if e.IsTree() {
		return Entry{}
	}
	return e
}

// lookupTree takes a tree or a commit.
func (r *Repo) lookupTree(id OID) (tree, error) {
	found, err := r.db.tree(id)
	if errors.Is(err, errMissing) {
		_, _ = r.git("cat-file", "-e", string(id)+"^{tree}") // a partial clone downloads it; the read that follows reports what is still missing
		found, err = r.db.tree(id)
	}
	return found, wrap("read "+id.Short(), err)
}

// Tree returns the tree of a commit, or a tree itself.
func (r *Repo) Tree(id OID) (OID, error) {
	if id == "" {
		return "", nil
	}
	tree, err := r.lookupTree(id)
	if err != nil {
		return "", err
	}
	defer tree.free()
	if tree.isEmpty() {
		return "", nil
	}
	return tree.id(), nil
}

// storedTree is Tree, but gives the empty tree as an object.
func (r *Repo) storedTree(id OID) (OID, error) {
	tree, err := r.Tree(id)
	if err != nil || tree != "" {
		return tree, err
	}
	return r.db.write(treeObject, nil)
}

// Entry returns what a tree or a commit has at a path.
func (r *Repo) Entry(tree OID, path string) (Entry, error) {
	entry := Entry{tree, modeTree}
	for name := range strings.SplitSeq(path, "/") {
		if entry.subtree() == "" {
			return Entry{}, nil
		}
		t, err := r.lookupTree(entry.ID)
		if err != nil {
			return Entry{}, err
		}
		entry = t.entry(name)
		t.free()
	}
	return entry, nil
}

// ReadFile returns the content of a path in a tree or a commit, or nil if it is no regular file.
func (r *Repo) ReadFile(tree OID, path string) ([]byte, error) {
	e, err := r.Entry(tree, path)
	if err != nil || !e.IsFile() {
		return nil, err
	}
	return r.Blob(path, e.ID)
}

// List returns the entries of a folder in a tree or a commit; "" is the root.
func (r *Repo) List(tree OID, dir string) (map[string]Entry, error) {
	if dir != "" {
		e, err := r.Entry(tree, dir)
		if err != nil {
			return nil, err
		}
		tree = e.subtree()
	}
	if tree == "" {
		return map[string]Entry{}, nil
	}
	t, err := r.lookupTree(tree)
	if err != nil {
		return nil, err
	}
	defer t.free()
	return t.entries(), nil
}

// EditTree returns a tree with the given paths changed. A zero Entry removes
// its path, and a folder that is left empty goes too.
func (r *Repo) EditTree(tree OID, edits map[string]Entry) (OID, error) {
	if len(edits) == 0 {
		return r.Tree(tree)
	}
	entries, err := r.List(tree, "")
	if err != nil {
		return "", err
	}
	deeper := map[string]map[string]Entry{}
	for path, e := range edits {
		if name, rest, nested := strings.Cut(path, "/"); !nested {
			entries[name] = e
		} else if deeper[name] == nil {
			deeper[name] = map[string]Entry{rest: e}
		} else {
			deeper[name][rest] = e
		}
	}
	for name, edits := range deeper {
		sub, err := r.EditTree(entries[name].subtree(), edits)
		if err != nil {
			return "", err
		}
		if sub != "" || entries[name].IsTree() {
			entries[name] = Entry{sub, modeTree}
		}
	}
	return r.writeTree(entries)
}

// writeTree encodes the tree itself. libgit2's builder would insist on having
// every entry's object, which a partial clone does not.
func (r *Repo) writeTree(entries map[string]Entry) (OID, error) {
	maps.DeleteFunc(entries, func(_ string, e Entry) bool { return e.ID == "" })
	if len(entries) == 0 {
		return "", nil
	}
	keys := make([]string, 0, len(entries))
	for name, e := range entries {
		if e.IsTree() {
			name += "/" // as git sorts them
		}
		keys = append(keys, name)
	}
	slices.Sort(keys)
	var data []byte
	for _, key := range keys {
		name := strings.TrimSuffix(key, "/")
		data = fmt.Appendf(data, "%o %s\x00", entries[name].Mode, name)
		var err error
		if data, err = hex.AppendDecode(data, []byte(entries[name].ID)); err != nil {
			return "", wrap("store a tree", err)
		}
	}
	return r.db.write(treeObject, data)
}

// Change is one path that differs between two trees. A rename is two changes.
type Change struct {
	Path     string
	Old, New Entry
}

// Paths returns the paths of the changes.
func Paths(changes []Change) []string {
	paths := make([]string, len(changes))
	for i, c := range changes {
		paths[i] = c.Path
	}
	return paths
}

// Diff returns the files that differ between two trees or commits, by path.
// Unlike libgit2's diff, it never enters a folder that is the same in both.
func (r *Repo) Diff(from, to OID) ([]Change, error) {
	var changes []Change
	var walk func(dir string, from, to OID) error
	walk = func(dir string, from, to OID) error {
		if from == to {
			return nil
		}
		sides, names, err := r.listAll(from, to)
		for _, name := range names {
			a, b := sides[0][name], sides[1][name]
			if a.leaf() != b.leaf() {
				changes = append(changes, Change{dir + name, a.leaf(), b.leaf()})
			}
			if err := walk(dir+name+"/", a.subtree(), b.subtree()); err != nil {
				return err
			}
		}
		return err
	}
	err := walk("", from, to)
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	return changes, err
}

// listAll lists several trees, and returns every name that any of them has.
func (r *Repo) listAll(trees ...OID) (sides []map[string]Entry, names []string, err error) {
	all := map[string]Entry{}
	for _, tree := range trees {
		entries, err := r.List(tree, "")
		if err != nil {
			return nil, nil, err
		}
		sides = append(sides, entries)
		maps.Copy(all, entries)
	}
	return sides, slices.Collect(maps.Keys(all)), nil
}

// Take returns tree with the given paths as they are in source.
func (r *Repo) Take(tree, source OID, paths []string) (OID, error) {
	edits := map[string]Entry{}
	for _, path := range paths {
		e, err := r.Entry(source, path)
		if err != nil {
			return "", err
		}
		edits[path] = e
	}
	return r.EditTree(tree, edits)
}

// Patch returns the difference between two trees or commits as git shows it,
// for the given paths or, if there are none, for all.
func (r *Repo) Patch(from, to OID, paths ...string) (string, error) {
	args := []string{"diff-tree", "-p", "-M", "--no-color", "--no-ext-diff", string(from), string(to), "--"}
	c := r.command(append(args, paths...)...)
	c.env = append(c.env, "GIT_LITERAL_PATHSPECS=1")
	return c.run()
}
