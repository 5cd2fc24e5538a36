package git

import (
	"fmt"

	libgit2 "github.com/libgit2/git2go/v34"
)

func (l *library) has(id OID) bool {
	found, _ := readObjects(l, func() (bool, error) {
		if !l.odb.Exists(id.lib()) {
			return false, errMissing
		}
		return true, nil
	})
	return found
}

func (l *library) size(id OID) (int64, error) {
	return readObjects(l, func() (int64, error) {
		size, _, err := l.odb.ReadHeader(id.lib())
		return int64(size), err
	})
}

func (l *library) blob(id OID) ([]byte, error) {
	blob, err := readObjects(l, func() (*libgit2.Blob, error) { return l.lib.LookupBlob(id.lib()) })
	if err != nil {
		return nil, err
	}
	defer blob.Free()
	return append([]byte{}, blob.Contents()...), nil
}

func (l *library) commit(id OID) (*Commit, error) {
	c, err := readObjects(l, func() (*libgit2.Commit, error) { return l.lib.LookupCommit(id.lib()) })
	if err != nil {
		return nil, err
	}
	defer c.Free()
	author := c.Author()
	commit := &Commit{
		ID:      id,
		Tree:    fromLib(c.TreeId()),
		Author:  Person{Name: author.Name, Email: author.Email, When: author.When},
		Time:    c.Committer().When,
		Message: c.Message(),
	}
	for i := range c.ParentCount() {
		commit.Parents = append(commit.Parents, fromLib(c.ParentId(i)))
	}
	return commit, nil
}

func (l *library) tree(id OID) (tree, error) {
	object, err := readObjects(l, func() (*libgit2.Object, error) { return l.lib.Lookup(id.lib()) })
	if notFound(err) {
		return nil, errMissing
	}
	if err != nil {
		return nil, err
	}
	defer object.Free()
	if object.Type() == libgit2.ObjectCommit {
		commit, err := l.commit(id)
		if err != nil {
			return nil, err
		}
		return l.tree(commit.Tree)
	}
	found, err := object.AsTree()
	return libraryTree{found}, err
}

type libraryTree struct{ *libgit2.Tree }

func (t libraryTree) id() OID { return fromLib(t.Id()) }

func (t libraryTree) isEmpty() bool { return t.EntryCount() == 0 }

func (t libraryTree) free() { t.Free() }

func (t libraryTree) entry(name string) Entry {
	e := t.EntryByName(name)
	if e == nil {
		return Entry{}
	}
	return Entry{ID: fromLib(e.Id), Mode: uint32(e.Filemode)}
}

func (t libraryTree) entries() map[string]Entry {
	entries := make(map[string]Entry, t.EntryCount())
	for i := range t.EntryCount() {
		e := t.EntryByIndex(i)
		entries[e.Name] = Entry{ID: fromLib(e.Id), Mode: uint32(e.Filemode)}
	}
	return entries
}

var libraryKinds = map[objectKind]libgit2.ObjectType{blobObject: libgit2.ObjectBlob, treeObject: libgit2.ObjectTree, commitObject: libgit2.ObjectCommit}

func (l *library) write(kind objectKind, data []byte) (OID, error) {
	var oid *libgit2.Oid
	err := l.persist("store a "+string(kind), func() (err error) {
		oid, err = l.odb.Write(data, libraryKinds[kind])
		return err
	})
	if err != nil {
		return "", err
	}
	return fromLib(oid), nil
}

func (l *library) mergeBases(a, b OID) ([]OID, error) {
	found, err := readObjects(l, func() ([]*libgit2.Oid, error) { return l.lib.MergeBases(a.lib(), b.lib()) })
	if notFound(err) {
		return nil, nil
	}
	bases := make([]OID, len(found))
	for i, id := range found {
		bases[i] = fromLib(id)
	}
	return bases, wrap(fmt.Sprintf("compare %s with %s", a.Short(), b.Short()), err)
}

func (l *library) walk(tip OID, excluded []OID) ([]OID, error) {
	return readObjects(l, func() ([]OID, error) { return l.walkOnce(tip, excluded) })
}

func (l *library) walkOnce(tip OID, excluded []OID) (ids []OID, err error) {
	w, err := l.lib.Walk()
	if err != nil {
		return nil, wrap("walk the history", err)
	}
	defer w.Free()
	w.Sorting(libgit2.SortTopological | libgit2.SortReverse)
	err = w.Push(tip.lib())
	for _, id := range excluded {
		if err == nil {
			err = w.Hide(id.lib())
		}
	}
	for err == nil {
		var next libgit2.Oid
		if err = w.Next(&next); err == nil {
			ids = append(ids, fromLib(&next))
		}
	}
	if libgit2.IsErrorCode(err, libgit2.ErrorCodeIterOver) {
		return ids, nil
	}
	return nil, wrap("walk the history of "+tip.Short(), err)
}
