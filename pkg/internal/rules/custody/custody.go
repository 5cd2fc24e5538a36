// Package custody decides which worktrees are ours to reset or remove, and
// what becomes of the files in them that git does not keep.
package custody

import (
	"regexp"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// Worktree is what tells who made a linked worktree.
type Worktree struct {
	// Record is git's name for it, which comes from the folder that it was made in and outlives a move.
	Record string
	// Folder is its name where we make worktrees, or "" if it lies elsewhere.
	Folder string
	// Branch is "" when its HEAD is detached.
	Branch string
	// BoundTo is the mission that its binding names, if it has one.
	BoundTo string
	// ForMerge is set if a merge has marked it.
	ForMerge bool
	// Empty is set if it has never had files, or its removal has begun.
	Empty bool
}

// packageBranch matches the branch that an older Spec Kitty made for one work package.
var packageBranch = regexp.MustCompile(`-WP\d+$`)

// Ours reports whether we made a worktree, or Spec Kitty did for a lane that we
// carry on. A binding alone does not show that: earlier versions bound whichever
// worktree had the lane's branch.
func Ours(w Worktree) bool {
	madeForItsMission := w.BoundTo != "" && strings.HasPrefix(text.RefPart(w.Record), text.RefPart(w.BoundTo)+"-")
	if w.ForMerge || madeForItsMission {
		return true
	}
	if w.Folder == "" {
		return false
	}
	namedForLane := w.Branch == places.LaneBranches+text.RefPart(w.Folder)
	namedForPackage := w.Branch == w.Folder && packageBranch.MatchString(w.Branch)
	halfMade := w.Branch == "" && w.Empty
	return namedForLane || namedForPackage || halfMade
}
