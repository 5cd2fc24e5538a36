package git

import (
	"errors"
	"path"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/failpoint"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
)

// ErrRaced means that a ref no longer had the value that a swap expected.
var ErrRaced = errors.New("the ref was changed by another process")

// BranchRef returns the full name of a branch.
func BranchRef(branch string) string { return "refs/heads/" + branch }

// Ref returns what a ref points to, or "" if there is no such ref.
func (r *Repo) Ref(name string) (OID, error) { return r.db.ref(name) }

// Branch returns a branch's tip, or "" if there is no such branch.
func (r *Repo) Branch(name string) (OID, error) { return r.Ref(BranchRef(name)) }

// Refs returns the refs under a prefix, keyed by the rest of their names.
func (r *Repo) Refs(prefix string) (map[string]OID, error) { return r.db.refs(prefix) }

func (r *Repo) refsByGit(prefix string) (map[string]OID, error) {
	folder, _ := path.Split(prefix)
	out, err := r.git("for-each-ref", "--format=%(objectname) %(refname) %(symref)", folder)
	if err != nil {
		return nil, err
	}
	refs := map[string]OID{}
	for line := range strings.Lines(out) {
		fields := strings.Fields(line)
		direct := len(fields) == 2
		if direct && strings.HasPrefix(fields[1], prefix) {
			refs[strings.TrimPrefix(fields[1], prefix)] = OID(fields[0])
		}
	}
	return refs, nil
}

// SwapRef moves a ref from old to next, or fails with ErrRaced. An empty old
// means that the ref must not exist.
func (r *Repo) SwapRef(name string, old, next OID) error {
	return r.update(name, func() error {
		// libgit2's create-if-absent can have two winners, and a branch needs git's reflog and hooks.
		if old != "" && !strings.HasPrefix(name, "refs/heads/") {
			return r.db.swapRef(name, old, next)
		}
		c := r.command("update-ref", "-m", "git kitty", name, string(next), string(old))
		c.noHooks = strings.HasPrefix(name, places.Refs)
		_, err := c.run()
		return r.explainSwap(name, old, err)
	})
}

// explainSwap tells a race from any other failure of git to swap a ref.
func (r *Repo) explainSwap(name string, old OID, err error) error {
	if err == nil {
		return nil
	}
	now, _ := r.Ref(name) // what cannot be read is not as it was
	if now != old {
		return ErrRaced
	}
	return err
}

// SetRef points one of our own refs at a commit, whatever it held.
func (r *Repo) SetRef(name string, commit OID) error {
	if now, err := r.Ref(name); err != nil || now == commit {
		return err
	}
	return r.update(name, func() error { return r.db.setRef(name, commit) })
}

// DeleteRefs removes refs that still have the given values, all or none.
func (r *Repo) DeleteRefs(refs map[string]OID) error {
	var script strings.Builder
	for name, old := range refs {
		script.WriteString("delete " + name + "\x00" + string(old) + "\x00")
	}
	if script.Len() == 0 {
		return nil
	}
	return r.update("refs", func() error {
		c := r.inCommonDir("update-ref", "--stdin", "-z")
		c.stdin = script.String()
		_, err := c.run()
		return err
	})
}

func (r *Repo) update(name string, change func() error) error {
	if err := failpoint.Reach("before " + name); err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	_ = failpoint.Reach("after " + name) // the change holds, so only a kill can follow it
	return nil
}
