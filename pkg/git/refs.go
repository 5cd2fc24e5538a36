package git

import (
	"errors"
	"path"
	"strings"

	libgit2 "github.com/libgit2/git2go/v34"

	"github.com/git-kitty/git-kitty/pkg/internal/failpoint"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
)

// ErrRaced means that a ref no longer had the value that a swap expected.
var ErrRaced = errors.New("the ref was changed by another process")

// BranchRef returns the full name of a branch.
func BranchRef(branch string) string { return "refs/heads/" + branch }

// Ref returns what a ref points to, or "" if there is no such ref.
func (r *Repo) Ref(name string) (OID, error) {
	id, err := r.resolveRef(name)
	if notFound(err) || isLibraryError(err, libgit2.ErrorCodeInvalidSpec) {
		return "", nil
	}
	return id, wrap("read "+name, err)
}

func (r *Repo) resolveRef(name string) (OID, error) {
	ref, err := r.lib.References.Lookup(name)
	if err != nil {
		return "", err
	}
	defer ref.Free()
	if ref.Type() == libgit2.ReferenceOid {
		return fromLib(ref.Target()), nil
	}
	direct, err := ref.Resolve()
	if err != nil {
		return "", err
	}
	defer direct.Free()
	return fromLib(direct.Target()), nil
}

// Branch returns a branch's tip, or "" if there is no such branch.
func (r *Repo) Branch(name string) (OID, error) { return r.Ref(BranchRef(name)) }

// Refs returns the refs under a prefix, keyed by the rest of their names.
func (r *Repo) Refs(prefix string) (map[string]OID, error) {
	packedMeanwhile := r.watchPackedRefs()
	refs, err := r.refsByLibrary(prefix)
	if err == nil && !packedMeanwhile() {
		return refs, nil
	}
	// libgit2 reads the packed refs first, so it misses one that is packed after that, or gives its old value.
	return r.refsByGit(prefix)
}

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

func (r *Repo) refsByLibrary(prefix string) (map[string]OID, error) {
	it, err := r.lib.NewReferenceIteratorGlob(prefix + "*")
	if err != nil {
		return nil, wrap("list "+prefix, err)
	}
	defer it.Free()
	refs := map[string]OID{}
	for {
		ref, err := it.Next()
		if libgit2.IsErrorCode(err, libgit2.ErrorCodeIterOver) {
			return refs, nil
		}
		if err != nil {
			return nil, wrap("list "+prefix, err)
		}
		if ref.Type() == libgit2.ReferenceOid {
			refs[strings.TrimPrefix(ref.Name(), prefix)] = fromLib(ref.Target())
		}
		ref.Free()
	}
}

// SwapRef moves a ref from old to next, or fails with ErrRaced. An empty old
// means that the ref must not exist.
func (r *Repo) SwapRef(name string, old, next OID) error {
	return r.update(name, func() error {
		// libgit2's create-if-absent can have two winners, and a branch needs git's reflog and hooks.
		if old == "" || strings.HasPrefix(name, "refs/heads/") {
			args := []string{"update-ref", "-m", "git kitty", name, string(next), string(old)}
			_, err := command{dir: r.dir(), args: args, noHooks: strings.HasPrefix(name, places.Refs)}.run()
			if err != nil {
				if now, _ := r.Ref(name); now != old {
					return ErrRaced
				}
			}
			return err
		}
		repeated := false
		return r.write("update "+name, func() error {
			err := r.swapByLibrary(name, old, next, repeated)
			repeated = true
			return err
		})
	})
}

// swapByLibrary may have moved the ref even if it fails, since it flushes the
// ref's folder last. A repeated call therefore takes next for its own work.
func (r *Repo) swapByLibrary(name string, old, next OID, repeated bool) error {
	ref, err := r.lib.References.Lookup(name)
	if err != nil {
		return err
	}
	defer ref.Free()
	now := fromLib(ref.Target())
	if repeated && now == next {
		return nil
	}
	if now != old {
		return ErrRaced
	}
	moved, err := ref.SetTarget(next.lib(), "")
	if isLibraryError(err, libgit2.ErrorCodeModified) {
		return ErrRaced
	}
	if err == nil {
		moved.Free()
	}
	return err
}

// SetRef points one of our own refs at a commit, whatever it held.
func (r *Repo) SetRef(name string, commit OID) error {
	if now, err := r.Ref(name); err != nil || now == commit {
		return err
	}
	return r.update(name, func() error {
		return r.write("update "+name, func() error {
			ref, err := r.lib.References.Create(name, commit.lib(), true, "")
			if err == nil {
				ref.Free()
			}
			return err
		})
	})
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
		args := []string{"update-ref", "--stdin", "-z"}
		_, err := command{dir: r.CommonDir, args: args, stdin: script.String()}.run()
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
