package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/custody"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Ours reports whether we made a worktree. No other is ever bound, reset or
// removed. Whether the folder still belongs to this repository is for w.Exists to say.
func Ours(s *store.Store, w *git.Worktree) bool {
	if w.Main || (s.IsAnothers(w) && !forMerge(w)) { // the projects of a repository take turns in those
		return false
	}
	facts := custody.Worktree{Record: filepath.Base(w.GitDir), Branch: w.Branch, ForMerge: forMerge(w), Empty: !w.Populated()}
	folder := filepath.Dir(w.Path)
	if folder == filepath.Join(s.Top, project.WorktreesDir) || folder == s.WorktreesFolder() || isMarked(w) {
		facts.Folder = filepath.Base(w.Path)
	}
	token, _ := binding.Bound(w) // a damaged one shows nothing
	if token != nil {
		facts.BoundTo = token.MissionSlug
	}
	return custody.Ours(facts)
}

// isMarked does not hold for a worktree that an earlier version has made.
func isMarked(w *git.Worktree) bool { return files.Exists(filepath.Join(w.GitDir, places.Project)) }

func forMerge(w *git.Worktree) bool { return hasJournal(w) || wasKept(w) }

func hasJournal(w *git.Worktree) bool {
	return slices.ContainsFunc(places.Journals(), func(name string) bool { return files.Exists(filepath.Join(w.GitDir, name)) })
}

// notOurs is the error for a person's worktree that stands where we need our own.
func notOurs(w *git.Worktree) error {
	isOnLane := strings.HasPrefix(w.Branch, places.LaneBranches)
	if !isOnLane {
		return fault.New(fault.WorkspaceUnusable, "%s is a worktree of your own, which is left alone; move it elsewhere", w.Path).
			With(fault.Details{Workspace: w.Path}).Try("git worktree list")
	}
	return fault.New(fault.WorkspaceUnusable, "%s is checked out in %s, a worktree of your own, which is left alone; take that off the branch", w.Branch, w.Path).
		With(fault.Details{Workspace: w.Path}).Try(text.Command("git", "-C", w.Path, "switch", "--detach"))
}
