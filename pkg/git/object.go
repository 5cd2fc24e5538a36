package git

import (
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	libgit2 "github.com/libgit2/git2go/v34"

	"github.com/git-kitty/git-kitty/pkg/internal/files"
)

// OID is an object's id, in hex. The empty OID names nothing; where a tree is
// expected, it is the empty tree.
type OID string

// Short returns the id as people read it.
func (id OID) Short() string { return string(id[:min(len(id), 10)]) }

func (id OID) lib() *libgit2.Oid {
	var oid libgit2.Oid
	if len(id) == hex.EncodedLen(len(oid)) {
		_, _ = hex.Decode(oid[:], []byte(id)) // a malformed id finds no object
	}
	return &oid
}

func fromLib(oid *libgit2.Oid) OID { return OID(hex.EncodeToString(oid[:])) }

// HashBlob returns the id that a file with this content has.
func HashBlob(data []byte) OID {
	h := sha1.New()
	fmt.Fprintf(h, "blob %d\x00", len(data))
	h.Write(data)
	return OID(hex.EncodeToString(h.Sum(nil)))
}

// Has reports whether an object is in this clone.
func (r *Repo) Has(id OID) bool {
	if id == "" {
		return false
	}
	found, _ := readObjects(r, func() (bool, error) {
		if !r.odb.Exists(id.lib()) {
			return false, fs.ErrNotExist
		}
		return true, nil
	})
	return found
}

// Blob returns a file's content. The name is for messages and sets the size limit.
func (r *Repo) Blob(name string, id OID) ([]byte, error) {
	r.download(id)
	size, err := readObjects(r, func() (uint64, error) {
		size, _, err := r.odb.ReadHeader(id.lib())
		return size, err
	})
	if err != nil {
		return nil, wrap("read "+name, err)
	}
	if err := files.CheckSize(name, int64(size)); err != nil {
		return nil, err
	}
	blob, err := readObjects(r, func() (*libgit2.Blob, error) { return r.lib.LookupBlob(id.lib()) })
	if err != nil {
		return nil, wrap("read "+name, err)
	}
	defer blob.Free()
	return append([]byte{}, blob.Contents()...), nil
}

// download has git fetch an object that a partial clone lacks, which libgit2 cannot do.
func (r *Repo) download(id OID) {
	if !r.Has(id) {
		_, _ = r.git("cat-file", "-e", string(id)) // the read that follows reports what is still missing
	}
}

// WriteBlob stores a file's content.
func (r *Repo) WriteBlob(data []byte) (Entry, error) {
	id, err := r.writeObject("store a file", data, libgit2.ObjectBlob)
	if err != nil {
		return Entry{}, err
	}
	return File(id), nil
}

// Person is the author of a commit.
type Person struct {
	Name, Email string
	When        time.Time
}

func (p Person) String() string { return p.Name + " <" + p.Email + ">" }

// Commit is a commit's content.
type Commit struct {
	ID, Tree OID
	Parents  []OID
	Author   Person
	Time     time.Time
	Message  string
}

// Commit reads a commit.
func (r *Repo) Commit(id OID) (*Commit, error) {
	c, err := readObjects(r, func() (*libgit2.Commit, error) { return r.lib.LookupCommit(id.lib()) })
	if err != nil {
		return nil, wrap("read commit "+id.Short(), err)
	}
	defer c.Free()
	a := c.Author()
	commit := &Commit{ID: id, Tree: fromLib(c.TreeId()), Author: Person{a.Name, a.Email, a.When}, Time: c.Committer().When, Message: c.Message()}
	for i := range c.ParentCount() {
		commit.Parents = append(commit.Parents, fromLib(c.ParentId(i)))
	}
	return commit, nil
}

const ownEmail = "git-kitty@localhost"

// Synthetic reports whether WriteCommit made the commit.
func (c *Commit) Synthetic() bool { return c.Author.Email == ownEmail }

// Subject returns the message's first line.
func (c *Commit) Subject() string {
	subject, _, _ := strings.Cut(c.Message, "\n")
	return subject
}

// Trailer returns the value of a line "key: value" below the subject, or "".
func (c *Commit) Trailer(key string) string {
	i := strings.LastIndex(c.Message, "\n"+key+": ")
	if i < 0 {
		return ""
	}
	value, _, _ := strings.Cut(c.Message[i+len(key)+3:], "\n")
	return strings.TrimSpace(value)
}

// WriteCommit stores a commit that is for our own refs, and never for a branch.
// It depends on nothing but its arguments, so every clone writes the same one.
func (r *Repo) WriteCommit(tree OID, message string, when time.Time, parents ...OID) (OID, error) {
	tree, err := r.storedTree(tree)
	if err != nil {
		return "", err
	}
	ids := make([]*libgit2.Oid, len(parents))
	for i, p := range parents {
		ids[i] = p.lib()
	}
	who := &libgit2.Signature{Name: "git kitty", Email: ownEmail, When: when.UTC()}
	var oid *libgit2.Oid
	err = r.write("store a commit", func() (err error) {
		oid, err = r.lib.CreateCommitFromIds("", who, who, message+"\n", tree.lib(), ids...)
		if err == nil && !r.odb.Exists(oid) { // libgit2 1.5 drops the error of that write
			return errors.New("the object could not be written")
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return fromLib(oid), nil
}

// CommitTree makes a commit for a branch, as the user: with their identity, and
// signed if they sign. A zero author is the user too.
func (r *Repo) CommitTree(tree OID, message string, author Person, parents ...OID) (OID, error) {
	if r.inMemory {
		return r.WriteCommit(tree, message, time.Now(), parents...)
	}
	tree, err := r.storedTree(tree)
	if err != nil {
		return "", err
	}
	c := command{dir: r.dir(), args: []string{"commit-tree", string(tree)}, stdin: strings.TrimSpace(message) + "\n"}
	for _, p := range parents {
		c.args = append(c.args, "-p", string(p))
	}
	if r.enabled("commit.gpgsign") {
		c.args = append(c.args, "--gpg-sign")
	}
	if author.Name != "" {
		c.env = []string{"GIT_AUTHOR_NAME=" + author.Name, "GIT_AUTHOR_EMAIL=" + author.Email, "GIT_AUTHOR_DATE=" + author.When.Format(time.RFC3339)}
	}
	out, err := c.run()
	return OID(strings.TrimSpace(out)), explainIdentity(err)
}

// Resolve returns the commit that a revision, as a user typed it, names.
func (r *Repo) Resolve(revision string) (OID, error) {
	out, err := r.git("rev-parse", "--verify", "--end-of-options", revision+"^{commit}")
	return OID(out), err
}
