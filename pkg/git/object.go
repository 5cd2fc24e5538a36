package git

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/pkg/internal/files"
)

// OID is an object's id, in hex. The empty OID names nothing; where a tree is
// expected, it is the empty tree.
type OID string

// Short returns the id as people read it.
func (id OID) Short() string { return string(id[:min(len(id), 10)]) }

// Has reports whether an object is in this clone.
func (r *Repo) Has(id OID) bool { return id != "" && r.db.has(id) }

var errMissing = errors.New("this clone does not have that object")

// Blob returns a file's content. The name is for messages and sets the size limit.
func (r *Repo) Blob(name string, id OID) ([]byte, error) {
	r.download(id)
	size, err := r.db.size(id)
	if err != nil {
		return nil, wrap("read "+name, err)
	}
	if err := files.CheckSize(name, size); err != nil {
		return nil, err
	}
	content, err := r.db.blob(id)
	return content, wrap("read "+name, err)
}

// download has git fetch an object that a partial clone lacks.
func (r *Repo) download(id OID) {
	if !r.Has(id) {
		_, _ = r.git("cat-file", "-e", string(id)) // the read that follows reports what is still missing
	}
}

// WriteBlob stores a file's content.
func (r *Repo) WriteBlob(data []byte) (Entry, error) {
	id, err := r.db.write(blobObject, data)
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
	commit, err := r.db.commit(id)
	return commit, wrap("read commit "+id.Short(), err)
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
	data := fmt.Appendf(nil, "tree %s\n", tree)
	for _, parent := range parents {
		if !r.Has(parent) {
			return "", wrap("store a commit on "+parent.Short(), errMissing)
		}
		data = fmt.Appendf(data, "parent %s\n", parent)
	}
	who := fmt.Sprintf("git kitty <%s> %d +0000", ownEmail, max(when.Unix(), 0))
	return r.db.write(commitObject, fmt.Appendf(data, "author %s\ncommitter %[1]s\n\n%s\n", who, message))
}

// CommitTree makes a commit for a branch, as the user: with their identity, and
// signed if they sign. A zero author is the user too.
func (r *Repo) CommitTree(tree OID, message string, author Person, parents ...OID) (OID, error) {
	if r.isScratch {
		return r.WriteCommit(tree, message, time.Now(), parents...)
	}
	tree, err := r.storedTree(tree)
	if err != nil {
		return "", err
	}
	c := r.command("commit-tree", string(tree))
	c.stdin = strings.TrimSpace(message) + "\n"
	for _, p := range parents {
		c.args = append(c.args, "-p", string(p))
	}
	if r.enabled("commit.gpgsign") {
		c.args = append(c.args, "--gpg-sign")
	}
	if author.Name != "" {
		c.env = append(c.env, "GIT_AUTHOR_NAME="+author.Name, "GIT_AUTHOR_EMAIL="+author.Email, "GIT_AUTHOR_DATE="+author.When.Format(time.RFC3339))
	}
	out, err := c.run()
	return OID(strings.TrimSpace(out)), explainIdentity(err)
}

// Resolve returns the commit that a revision, as a user typed it, names.
func (r *Repo) Resolve(revision string) (OID, error) {
	out, err := r.git("rev-parse", "--verify", "--end-of-options", revision+"^{commit}")
	return OID(out), err
}
