// Package errands does what Spec Kitty's prompts ask for, and no command of our own has a use for.
package errands

import (
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/documents"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// CommitRequest names files to commit in the checkout that the command is typed in.
type CommitRequest struct {
	// Files are as they were typed in Dir.
	Dir     string
	Files   []string
	Message string
	// Mission is set if they are a mission's documents, which have only one branch to go to.
	Mission *store.Mission
	// Branch is the one that the caller expects to commit on, if it says.
	Branch string
}

// Committed says what was committed, if anything had changed.
type Committed struct {
	Committed bool     `json:"committed"`
	Branch    string   `json:"placement_ref"`
	Commit    git.OID  `json:"commit_hash"`
	Paths     []string `json:"paths"`
	fault.Notes
}

// Commit commits the named files, and nothing else.
func Commit(s *store.Store, req CommitRequest) (*Committed, error) {
	checkout := s.Repo.Here()
	if checkout == nil {
		return nil, fault.New(fault.Usage, "files are committed in a checkout, and this folder is in none").Try("git worktree list")
	}
	if req.Branch != "" && req.Branch != checkout.Branch {
		return nil, elsewhere(s, req.Branch)
	}
	r := &Committed{Branch: checkout.Branch}
	if m := req.Mission; m != nil {
		if documents.Belong(m) && !m.HasOwnBranch() {
			r.Note(fault.Warn(fault.FileKept, "nothing is committed, since %s takes only pull requests; finalize commits the mission's folder on a branch of its own", m.Plan.Target))
			return r, nil
		}
		if home, _ := m.Home(); home != checkout.Branch {
			return nil, elsewhere(s, home)
		}
	}
	named, err := repoPaths(s, req)
	if err != nil {
		return nil, err
	}
	release, err := s.Lock(project.CheckoutLock)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := checkout.Recover(); err != nil {
		return nil, err
	}
	r.Paths, err = checkout.Dirty(named...)
	if err != nil || len(r.Paths) == 0 {
		return r, err
	}
	r.Commit, err = checkout.CommitPaths(req.Message, r.Paths)
	r.Committed = err == nil
	return r, err
}

// elsewhere is the error for files that belong on another branch than this checkout's.
func elsewhere(s *store.Store, branch string) error {
	w := s.Checkout(branch)
	if w == nil {
		return workspace.NotCheckedOut(s, branch, "these files are to be committed there")
	}
	return fault.New(fault.TargetNotCheckedOut, "these files are to be committed on %s, which is checked out in %s; run this there", branch, w.Path).
		Try(text.Command("cd", w.Path))
}

// repoPaths passes over a file that is nowhere, with a warning, since prompts name some that only Spec Kitty writes.
func repoPaths(s *store.Store, req CommitRequest) ([]string, error) {
	checkout := s.Repo.Here()
	var paths []string
	for _, typed := range req.Files {
		path, err := s.RepoPath(req.Dir, typed)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
		if files.Exists(filepath.Join(checkout.Path, path)) {
			continue
		}
		tracked, err := checkout.Tracked(":(literal)" + path)
		if err != nil {
			return nil, err
		}
		if len(tracked) == 0 {
			s.Note(fault.Warn(fault.ArtifactMissing, "there is no file %s to commit", typed))
		}
	}
	return paths, nil
}
