// Package git is the only importer of git2go and the only caller of the git
// program. libgit2 does refs, objects, ancestry and trees, in process. git does
// what libgit2 cannot do faithfully: worktrees, content merges, users' files,
// commits on branches, and the network. Where libgit2 cannot open a repository,
// as with a reftable or SHA-256, git does its part too, and no caller can tell.
package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// Repo is an open repository. It is for one goroutine; Reopen gives another its own.
type Repo struct {
	// GitDir is the current worktree's own git directory, and CommonDir the one that all share.
	GitDir, CommonDir string
	// Workdir is the root of the current worktree, or "" if there is none.
	Workdir string

	ctx context.Context
	db  database
	// isScratch is set if new objects go when the handle is closed. env then has git find them.
	isScratch bool
	env       []string

	isSHA256, hasReftable bool
	settings              map[string]string
	committer             Person
	heads                 headCache
	refCache              *refCache
}

// Open finds the repository that dir is in.
func Open(dir string) (*Repo, error) {
	r := &Repo{ctx: context.Background()}
	refusal := openByLibrary(r, dir)
	if refusal == nil {
		return r, nil
	}
	gitDir, isThere := discover(dir)
	if !isThere {
		return nil, fault.New(fault.NotAProject, "%s is not in a git repository; go to yours, or make one of this folder", dir).Try("git init && git kitty init")
	}
	if err := openByProgram(r, dir); err != nil {
		return nil, explainOpen(gitDir, err)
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
func (r *Repo) Reopen() (*Repo, error) { return r.reopen(false) }

// Scratch returns a handle whose new objects go when it is closed. Its merges are forecasts.
func (r *Repo) Scratch() (*Repo, error) { return r.reopen(true) }

func (r *Repo) reopen(scratch bool) (*Repo, error) {
	second := &Repo{
		GitDir:      r.GitDir,
		CommonDir:   r.CommonDir,
		Workdir:     r.Workdir,
		ctx:         r.ctx,
		isScratch:   scratch,
		isSHA256:    r.isSHA256,
		hasReftable: r.hasReftable,
	}
	var err error
	if second.db, err = r.db.reopen(second, scratch); err != nil {
		return nil, err
	}
	return second, nil
}

// Close frees the handle.
func (r *Repo) Close() { r.db.close() }

// Shallow reports whether some of the history is missing.
func (r *Repo) Shallow() bool {
	info, err := os.Stat(filepath.Join(r.CommonDir, "shallow"))
	return err == nil && info.Size() > 0
}

// explainOpen says why not even git would open a repository.
func explainOpen(gitDir string, err error) error {
	top := strings.TrimSuffix(filepath.Clean(gitDir), "/.git")
	if gitDir != "" && (ownedByAnother(gitDir) || ownedByAnother(top)) {
		return fault.New(fault.RepositoryUnsupported, "this repository cannot be opened: another user owns it; if you trust it, say so by its exact path").
			Try(text.Command("git", "config", "--global", "--add", "safe.directory", top))
	}
	return fault.New(fault.RepositoryUnsupported, "this repository cannot be opened: %v", err).Try("git status")
}

func ownedByAnother(path string) bool {
	var st syscall.Stat_t
	return syscall.Stat(path, &st) == nil && int(st.Uid) != os.Geteuid()
}
