package git

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
)

// database is a repository's objects and refs. It is libgit2 wherever that can open the repository, and otherwise the git program.
type database interface {
	// has downloads nothing.
	has(id OID) bool
	size(id OID) (int64, error)
	blob(id OID) ([]byte, error)
	commit(id OID) (*Commit, error)
	// tree takes a tree or a commit. Its error is errMissing if this clone lacks either.
	tree(id OID) (tree, error)
	write(kind objectKind, data []byte) (OID, error)

	// ref returns "" for one that is not there, or that could not be.
	ref(name string) (OID, error)
	refs(prefix string) (map[string]OID, error)
	// swapRef and setRef run no hook. The ref that is swapped must exist.
	swapRef(name string, old, next OID) error
	setRef(name string, commit OID) error
	// setting returns a value from the config's files, or "".
	setting(key string) string
	// following returns what the config says that a branch follows, and the ref that tracks that.
	following(branch string) (remote, theirs, tracking string, err error)

	// mergeBases and walk are for a history that is whole.
	mergeBases(a, b OID) ([]OID, error)
	walk(tip OID, excluded []OID) ([]OID, error)
	// forecast is Draft for a scratch handle.
	forecast(base, ours, theirs OID) (Draft, error)

	// mainWorkdir returns the checkout that the common directory belongs to, as far as that says, or "".
	mainWorkdir() string
	// reopen gives another handle a database of its own, which with scratch keeps nothing that is written to it.
	reopen(r *Repo, scratch bool) (database, error)
	close()
}

// tree is a folder that has been read. It must be freed.
type tree interface {
	id() OID
	isEmpty() bool
	entry(name string) Entry
	entries() map[string]Entry
	free()
}

type objectKind string

const (
	blobObject   objectKind = "blob"
	treeObject   objectKind = "tree"
	commitObject objectKind = "commit"
)

// HashBlob returns the id that a file with this content has in a SHA-1 repository.
func HashBlob(data []byte) OID { return hashObject(sha1.New(), blobObject, data) }

// HashBlob returns the id that a file with this content has.
func (r *Repo) HashBlob(data []byte) OID { return hashObject(r.newHash(), blobObject, data) }

func (r *Repo) newHash() hash.Hash {
	if r.isSHA256 {
		return sha256.New()
	}
	return sha1.New()
}

// zeroID is how git spells no object.
func (r *Repo) zeroID() string { return hex.EncodeToString(make([]byte, r.newHash().Size())) }

func hashObject(h hash.Hash, kind objectKind, data []byte) OID {
	fmt.Fprintf(h, "%s %d\x00", kind, len(data))
	h.Write(data)
	return OID(hex.EncodeToString(h.Sum(nil)))
}
