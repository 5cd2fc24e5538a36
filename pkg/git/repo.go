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
		r.odb, err = lib.Odb()
	}
	if err == nil {
		err = r.admitQuarantine()
	}
	if err != nil {
		lib.Free()
		return nil, wrap("open the repository", err)
	}
	r.CommonDir = filepath.Clean(r.CommonDir)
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
	second, err := Open(cmp.Or(r.Workdir, r.GitDir))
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

func explainOpen(dir string, err error) error {
	const notOwner = -36 // git2go has no name for it
	unsupported := func(why string) *fault.Error {
		return fault.New(fault.RepositoryUnsupported, "libgit2 %s cannot open this repository: %s", LibraryVersion(), why)
	}
	switch message := strings.ToLower(err.Error()); {
	case libgit2.IsErrorCode(err, notOwner), strings.Contains(message, "safe.directory"):
		top, _ := libgit2.Discover(dir, false, nil)
		top = strings.TrimSuffix(filepath.Clean(top), "/.git")
		return unsupported("another user owns it; if you trust it, say so by its exact path").
			Try(text.Command("git", "config", "--global", "--add", "safe.directory", top))
	case strings.Contains(message, "refstorage"):
		return unsupported("it keeps its refs in a reftable; convert them to files").Try("git refs migrate --ref-format=files")
	case strings.Contains(message, "objectformat"), strings.Contains(message, "object format"):
		return unsupported("it names its objects by SHA-256; copy its history into a SHA-1 repository").
			Try("git init --object-format=sha1 ../sha1-copy && git fast-export --all | git -C ../sha1-copy fast-import")
	case libgit2.IsErrorCode(err, libgit2.ErrorCodeNotFound):
		return fault.New(fault.NotAProject, "%s is not in a git repository", dir).Try("git init && git kitty init")
	}
	return unsupported(err.Error()).Try("git status")
}

// wrap names the step under way. libgit2 and git give the operating system's
// errors only as text, so those that a user can act on are recognised by it.
func wrap(step string, err error) error {
	if err == nil {
		return nil
	}
	for _, errno := range []syscall.Errno{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG, syscall.EROFS, syscall.EACCES} {
		if strings.Contains(strings.ToLower(err.Error()), errno.Error()) {
			return systemError{fmt.Errorf("%s: %w", step, err), errno}
		}
	}
	return fault.New(fault.GitFailed, "%s: %w", step, err)
}

// systemError has git's own words, and the operating system's error that they name.
type systemError struct {
	error
	errno syscall.Errno
}

func (e systemError) Unwrap() []error { return []error{e.error, e.errno} }

func notFound(err error) bool { return libgit2.IsErrorCode(err, libgit2.ErrorCodeNotFound) }
