// Package git is the only importer of git2go and the only caller of the git
// program. libgit2 does refs, objects, ancestry and trees, in process. git does
// what libgit2 cannot do faithfully: worktrees, content merges, users' files,
// commits on branches, and the network.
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
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	libgit2 "github.com/libgit2/git2go/v34"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// Repo is an open repository. It is for one goroutine; Reopen gives another its own.
type Repo struct {
	// GitDir is the current worktree's own git directory, and CommonDir the one that all share.
	GitDir, CommonDir string
	// Workdir is the root of the current worktree, or "" if there is none.
	Workdir string

	ctx      context.Context
	lib      *libgit2.Repository
	odb      *libgit2.Odb
	inMemory bool
	settings map[string]string
}

var configure = sync.OnceValue(func() error {
	if C.allow_extensions() != 0 {
		return errors.New("libgit2 refused the list of repository extensions")
	}
	// By default only small trees are kept, and the folder of all missions would be parsed again for each.
	return cmp.Or(libgit2.SetCacheObjectLimit(libgit2.ObjectTree, 16<<20), libgit2.EnableFsyncGitDir(true))
})

// Open finds the repository that dir is in.
func Open(dir string) (*Repo, error) {
	if err := configure(); err != nil {
		return nil, err
	}
	lib, err := libgit2.OpenRepositoryExtended(dir, 0, os.Getenv("GIT_CEILING_DIRECTORIES"))
	if err != nil {
		return nil, explainOpen(dir, err)
	}
	r := &Repo{ctx: context.Background(), lib: lib, GitDir: filepath.Clean(lib.Path())}
	if w := lib.Workdir(); w != "" {
		r.Workdir = filepath.Clean(w)
	}
	if r.CommonDir, err = lib.ItemPath(libgit2.RepositoryItemCommonDir); err == nil {
		r.CommonDir = filepath.Clean(r.CommonDir)
		r.odb, err = openObjects(lib)
	}
	if err == nil {
		err = r.admitQuarantine()
	}
	if err != nil {
		lib.Free()
		return nil, wrap("open the repository", err)
	}
	return r, nil
}

// SetContext gives the handle the context of the command that it serves. When
// that ends, so does a wait for the network or for a lock, with fault.Interrupted.
// A local git command is left to finish, since it may be changing the user's files.
func (r *Repo) SetContext(ctx context.Context) { r.ctx = ctx }

// Context returns what SetContext was given, or else a context that never ends.
func (r *Repo) Context() context.Context { return r.ctx }

// Reopen returns a second handle on the repository, with the same context.
func (r *Repo) Reopen() (*Repo, error) {
	dir := r.GitDir
	if r.Workdir != "" {
		dir = r.dir()
	}
	second, err := Open(dir)
	if err != nil {
		return nil, err
	}
	second.ctx = r.ctx
	return second, nil
}

// Scratch returns a handle whose new objects live in memory and go when it is
// closed. Its merges are libgit2's, so they are forecasts.
func (r *Repo) Scratch() (*Repo, error) {
	s, err := r.Reopen()
	if err != nil {
		return nil, err
	}
	if _, err := libgit2.NewMempack(s.odb); err != nil {
		s.Close()
		return nil, wrap("make a scratch object store", err)
	}
	s.inMemory = true
	return s, nil
}

// Close frees the handle.
func (r *Repo) Close() {
	r.odb.Free()
	r.lib.Free()
}

// Shallow reports whether some of the history is missing.
func (r *Repo) Shallow() bool {
	info, err := os.Stat(filepath.Join(r.CommonDir, "shallow"))
	return err == nil && info.Size() > 0
}

// LibraryVersion returns the version of the libgit2 in use.
func LibraryVersion() string {
	var major, minor, patch C.int
	C.git_libgit2_version(&major, &minor, &patch)
	return fmt.Sprintf("%d.%d.%d", major, minor, patch)
}

// explainOpen looks at the repository to say why libgit2 would not open it.
func explainOpen(dir string, err error) error {
	const notOwner = -36 // git2go has no name for it
	unsupported := func(why string) *fault.Error {
		return fault.New(fault.RepositoryUnsupported, "libgit2 %s cannot open this repository: %s", LibraryVersion(), why)
	}
	gitDir, discoverErr := libgit2.Discover(dir, false, filepath.SplitList(os.Getenv("GIT_CEILING_DIRECTORIES")))
	if notFound(discoverErr) {
		return fault.New(fault.NotAProject, "%s is not in a git repository", dir).Try("git init && git kitty init")
	}
	top := strings.TrimSuffix(filepath.Clean(gitDir), "/.git")
	// libgit2 1.5 says "not found" instead if no safe.directory is set at all.
	distrusted := isLibraryError(err, notOwner) || (notFound(err) && (ownedByAnother(gitDir) || ownedByAnother(top)))
	switch {
	case discoverErr != nil:
	case distrusted:
		return unsupported("another user owns it; if you trust it, say so by its exact path").
			Try(text.Command("git", "config", "--global", "--add", "safe.directory", top))
	case extension(gitDir, "refstorage") == "reftable":
		return unsupported("it keeps its refs in a reftable; convert them to files").Try("git refs migrate --ref-format=files")
	case extension(gitDir, "objectformat") == "sha256":
		return unsupported("it names its objects by SHA-256; copy its history into a SHA-1 repository").
			Try("git init --object-format=sha1 ../sha1-copy && git fast-export --all | git -C ../sha1-copy fast-import")
	}
	return unsupported(err.Error()).Try("git status")
}

func ownedByAnother(path string) bool {
	var st syscall.Stat_t
	return syscall.Stat(path, &st) == nil && int(st.Uid) != os.Geteuid()
}

// extension returns the value of one of a repository's extensions, or "".
func extension(gitDir, name string) string {
	common := readLine(gitDir, "commondir")
	if !filepath.IsAbs(common) {
		common = filepath.Join(gitDir, common)
	}
	value, _ := run("/", "config", "--file", filepath.Join(common, "config"), "--get", "extensions."+name) // it fails if there is none
	return strings.TrimSpace(value)
}
