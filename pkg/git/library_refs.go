package git

import (
	"strings"

	libgit2 "github.com/libgit2/git2go/v34"
)

func (l *library) ref(name string) (OID, error) {
	id, err := l.resolveRef(name)
	if notFound(err) || isLibraryError(err, libgit2.ErrorCodeInvalidSpec) {
		return "", nil
	}
	return id, wrap("read "+name, err)
}

func (l *library) resolveRef(name string) (OID, error) {
	ref, err := l.lib.References.Lookup(name)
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

func (l *library) refs(prefix string) (map[string]OID, error) {
	packedMeanwhile := l.watchPackedRefs()
	refs, err := l.listRefs(prefix)
	if err == nil && !packedMeanwhile() {
		return refs, nil
	}
	// libgit2 reads the packed refs first, so it misses one that is packed after that, or gives its old value.
	return l.repo.refsByGit(prefix)
}

func (l *library) listRefs(prefix string) (map[string]OID, error) {
	it, err := l.lib.NewReferenceIteratorGlob(prefix + "*")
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

func (l *library) swapRef(name string, old, next OID) error {
	repeated := false
	return l.persist("update "+name, func() error {
		err := l.swapOnce(name, old, next, repeated)
		repeated = true
		return err
	})
}

// swapOnce may have moved the ref even if it fails, since it flushes the
// ref's folder last. A repeated call therefore takes next for its own work.
func (l *library) swapOnce(name string, old, next OID, repeated bool) error {
	ref, err := l.lib.References.Lookup(name)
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

func (l *library) setRef(name string, commit OID) error {
	return l.persist("update "+name, func() error {
		ref, err := l.lib.References.Create(name, commit.lib(), true, "")
		if err == nil {
			ref.Free()
		}
		return err
	})
}

func (l *library) following(branch string) (remote, theirs, tracking string, err error) {
	config, err := l.lib.Config()
	if err != nil {
		return "", "", "", wrap("read the configuration", err)
	}
	defer config.Free()
	remote, _ = config.LookupString("branch." + branch + ".remote") // what is not set is ""
	theirs, _ = config.LookupString("branch." + branch + ".merge")
	if remote == "" || theirs == "" {
		return "", "", "", nil
	}
	tracking, err = l.lib.UpstreamName(BranchRef(branch))
	if err != nil { // libgit2 1.5 cannot read a negative refspec
		tracking, err = l.repo.trackingByGit(branch)
	}
	return remote, theirs, tracking, err
}

func (l *library) setting(key string) string {
	config, err := l.lib.Config()
	if err != nil { // the next git command says what is wrong with it
		return ""
	}
	defer config.Free()
	value, _ := config.LookupString(key) // what is not set is ""
	return value
}
