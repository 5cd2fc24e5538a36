// Package workspace says where a work package is worked on, prepares that
// place, and works out what the work package has changed there.
package workspace

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/speckitty"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Workspace is where a work package is worked on, whether or not it exists yet.
type Workspace struct {
	Path   string
	Branch string
	// Tip is the branch's, or "" if there is no such branch.
	Tip git.OID
	// Worktree is nil if there is none.
	Worktree *git.Worktree
	// Inherited marks a branch that an older Spec Kitty made for this one work
	// package, before there were manifests.
	Inherited bool

	// theirs marks a Worktree that a person made.
	theirs bool
}

// Resolve returns a work package's workspace. Every command asks here.
func Resolve(s *store.Store, m *store.Mission, wp *plan.WP) (*Workspace, error) {
	if wp.IsPlanning() {
		home, tip := m.Home()
		ws := &Workspace{Path: s.Top, Branch: home, Tip: tip, Worktree: s.Checkout(home)}
		if m.HasOwnBranch() {
			ws.Path = s.DocumentsPath(m.Slug)
		}
		if ws.Worktree != nil {
			ws.Path = ws.Worktree.Path
			ws.theirs = true
		}
		return ws, nil
	}
	branch, err := lanes.BranchOf(m, wp)
	ws := &Workspace{
		Path:      filepath.Join(s.WorktreesFolder(), branch.Folder),
		Branch:    branch.Name,
		Tip:       branch.Tip,
		Inherited: branch.Inherited,
	}
	if err != nil {
		return ws, err
	}
	return ws, ws.findWorktree(s)
}

// findWorktree takes our worktree on the lane's branch, or else a person's, or else whichever is at the lane's path.
func (ws *Workspace) findWorktree(s *store.Store) error {
	var onBranch, atPath *git.Worktree
	for _, w := range s.Worktrees() {
		if w.Branch != ws.Branch && filepath.Base(w.Path) != filepath.Base(ws.Path) {
			continue
		}
		if here := s.CameAlong(w); here != "" {
			if err := s.Relink(); err != nil {
				return err
			}
			w.Path = here
		}
		switch {
		case !w.Exists():
		case w.Branch == ws.Branch && (onBranch == nil || Ours(s, w)):
			onBranch = w
		case w.Path == ws.Path, isMarked(w): // it may have been made before kitty.worktrees was set
			atPath = w
		}
	}
	ws.Worktree = cmp.Or(onBranch, atPath)
	if ws.Worktree != nil {
		ws.Path = ws.Worktree.Path
		ws.theirs = !Ours(s, ws.Worktree)
	}
	return nil
}

// tipOrFetched returns the lane's tip. For work that we know only from Spec
// Kitty's log, in a clone that lacks the branch, that is the remote's.
func (ws *Workspace) tipOrFetched(m *store.Mission, wp *plan.WP) (git.OID, error) {
	st := m.Of(wp)
	isOnlySpecKittys := st.Inherited && st.Start == nil && st.Reviewed().Commit == ""
	if ws.Tip != "" || !isOnlySpecKittys {
		return ws.Tip, nil
	}
	return speckitty.Fetched(m.Store().Repo, m.Plan.Target, ws.Branch)
}

// LaneBranch returns the name of a lane's branch.
func LaneBranch(m *store.Mission, lane plan.Lane) string {
	return lanes.BranchName(m, lane)
}

// Usable fails if the worktree is there but is not on its branch.
func (ws *Workspace) Usable() error {
	switch w := ws.Worktree; {
	case w != nil && w.Rebasing:
		return fault.New(fault.WorkspaceUnusable, "a rebase is under way in %s; finish or abort it", ws.Path).
			With(fault.Details{Workspace: ws.Path}).Try(ws.Git("status"))
	case w != nil && w.Branch != ws.Branch:
		return fault.New(fault.WorkspaceUnusable, "%s is not on its branch %s; bring any commits made there onto it", ws.Path, ws.Branch).
			With(fault.Details{Workspace: ws.Path}).Try(ws.Git("switch", ws.Branch))
	}
	return nil
}

// occupied reports whether the user has taken the worktree over, so that we may not move it.
func (ws *Workspace) occupied() bool {
	return ws.theirs || ws.Usable() != nil
}

// RequireClean fails if the worktree has uncommitted changes.
func (ws *Workspace) RequireClean() error {
	if ws.Worktree == nil || !ws.Worktree.Populated() {
		return nil
	}
	if err := ws.Worktree.Recover(); err != nil {
		return err
	}
	dirty, err := ws.Worktree.Dirty()
	if len(dirty) > 0 {
		return ws.DirtyError(dirty)
	}
	return err
}

// DirtyError is the error for uncommitted changes to the given paths.
func (ws *Workspace) DirtyError(paths []string) *fault.Error {
	advice := "commit or remove them"
	isMerging := ws.Worktree != nil && len(ws.Worktree.MergeHeads()) > 0
	if isMerging { // the files may have conflict markers
		advice = "a merge is unfinished there, so resolve its conflicts before you commit"
	}
	return fault.New(fault.WorktreeDirty, "%s has uncommitted changes to %s; %s", ws.Path, text.List(paths), advice).
		With(fault.Details{Paths: paths, Workspace: ws.Path}).Try(ws.Git("status"))
}

// Git returns a git command line that runs in the workspace, for a hint.
func (ws *Workspace) Git(args ...string) string {
	return text.Command(slices.Concat([]string{"git", "-C", ws.Path}, args)...)
}
