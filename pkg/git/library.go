package git

/*
#cgo pkg-config: libgit2
#include <git2.h>

// libgit2 refuses a repository with an extension that it was not told about.
// These change nothing that it does for us. git2go cannot set the option.
static int allow_extensions(void) {
	const char *names[] = {"worktreeconfig", "partialclone", "relativeworktrees", "preciousobjects"};
	return git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, names, (size_t)4);
}
*/
import "C"

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	libgit2 "github.com/libgit2/git2go/v34"
)

// zdiff3Style is a flag that git2go has no name for.
const zdiff3Style libgit2.MergeFileFlags = C.GIT_MERGE_FILE_STYLE_ZDIFF3

// library is the database as libgit2 has it.
type library struct {
	repo *Repo
	lib  *libgit2.Repository
	odb  *libgit2.Odb
	// mainCheckout saves opening the main repository for each list of worktrees.
	mainCheckout string
}

var configure = sync.OnceValue(func() error {
	if C.allow_extensions() != 0 {
		return errors.New("libgit2 refused the list of repository extensions")
	}
	// By default only small trees are kept, and the folder of all missions would be parsed again for each.
	return cmp.Or(libgit2.SetCacheObjectLimit(libgit2.ObjectTree, 16<<20), libgit2.EnableFsyncGitDir(true))
})

// LibraryVersion returns the version of the libgit2 in use.
func LibraryVersion() string {
	var major, minor, patch C.int
	C.git_libgit2_version(&major, &minor, &patch)
	return fmt.Sprintf("%d.%d.%d", major, minor, patch)
}

// openByLibrary fills in a handle.
func openByLibrary(r *Repo, dir string) error {
	if err := configure(); err != nil {
		return err
	}
	lib, err := libgit2.OpenRepositoryExtended(dir, 0, os.Getenv("GIT_CEILING_DIRECTORIES"))
	if err != nil {
		return err
	}
	l := &library{repo: r, lib: lib}
	common, err := lib.ItemPath(libgit2.RepositoryItemCommonDir)
	if err == nil {
		l.odb, err = openObjects(lib)
	}
	if err == nil {
		err = l.admitQuarantine()
	}
	if err != nil {
		lib.Free()
		return err
	}
	r.db, r.GitDir, r.CommonDir = l, filepath.Clean(lib.Path()), filepath.Clean(common)
	if w := lib.Workdir(); w != "" {
		r.Workdir = filepath.Clean(w)
	}
	return nil
}

// discover finds the git directory that a folder belongs to, without opening it.
func discover(dir string) (gitDir string, isThere bool) {
	gitDir, err := libgit2.Discover(dir, false, filepath.SplitList(os.Getenv("GIT_CEILING_DIRECTORIES")))
	return gitDir, !notFound(err)
}

func (l *library) reopen(r *Repo, scratch bool) (database, error) {
	dir := r.GitDir
	if r.Workdir != "" {
		dir = r.dir()
	}
	r.Workdir = "" // that worktree may be gone
	if err := openByLibrary(r, dir); err != nil {
		return nil, wrap("open the repository", err)
	}
	if !scratch {
		return r.db, nil
	}
	if _, err := libgit2.NewMempack(r.db.(*library).odb); err != nil {
		r.db.close()
		return nil, wrap("make a scratch object store", err)
	}
	return r.db, nil
}

func (l *library) mainWorkdir() string {
	if l.mainCheckout != "" {
		return l.mainCheckout
	}
	var main Repo
	if openByLibrary(&main, l.repo.CommonDir) != nil {
		return ""
	}
	defer main.Close()
	l.mainCheckout = main.Workdir
	return l.mainCheckout
}

func (l *library) close() {
	l.odb.Free()
	l.lib.Free()
}

func isLibraryError(err error, code libgit2.ErrorCode) bool {
	e, ok := errors.AsType[*libgit2.GitError](err)
	return ok && e.Code == code
}

func notFound(err error) bool { return isLibraryError(err, libgit2.ErrorCodeNotFound) }

func (id OID) lib() *libgit2.Oid {
	var oid libgit2.Oid
	if len(id) == hex.EncodedLen(len(oid)) {
		_, _ = hex.Decode(oid[:], []byte(id)) // a malformed id finds no object
	}
	return &oid
}

func fromLib(oid *libgit2.Oid) OID { return OID(hex.EncodeToString(oid[:])) }
