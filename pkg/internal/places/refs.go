package places

import (
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// Refs. Each is a prefix.
const (
	// Refs holds all the others.
	Refs = "refs/kitty/"
	// MissionRefs has a ref for each mission's log, named by the mission's id.
	MissionRefs = Refs + "missions/"
	// KeepRefs keeps commits from git gc, as <mission id>/<commit>.
	KeepRefs = Refs + "keep/"
	// RemoteRefs has a folder for each remote, with what sync last fetched from it.
	RemoteRefs = Refs + "remotes/"
)

// Branches. Each is a prefix.
const (
	// Branches holds all the others.
	Branches = "kitty/"
	// LaneBranches has a branch for each lane.
	LaneBranches = Branches + "mission-"
	// PullRequestBranches has what submit has pushed, and what merge --pr has built.
	PullRequestBranches = Branches + "pr/"
	// StateBranches stands for Refs on a remote that takes only branches.
	StateBranches = Branches + "state/"
	// SavedBranches has work that would otherwise be lost: that of a claim which lost to
	// another clone's, and what a worktree held on no branch when it was removed.
	SavedBranches = Branches + "saved/"
)

// SubmoduleCommits is a prefix of refs in a submodule's repository. Each keeps
// a commit that was made in a worktree which has since been removed.
const SubmoduleCommits = Refs + "saved/"

// DocumentsSuffix ends the names of the branch, the worktree and the pull request of a mission's documents.
const DocumentsSuffix = "-docs"

// DocumentsBranch returns the branch that has a mission's folder under merge.via: pr.
func DocumentsBranch(slug string) string { return LaneBranches + text.RefPart(slug) + DocumentsSuffix }

// MissionOfDocuments is the inverse of DocumentsBranch.
func MissionOfDocuments(branch string) (slug string, ok bool) {
	rest, isOurs := strings.CutPrefix(branch, LaneBranches)
	slug, hasDocuments := strings.CutSuffix(rest, DocumentsSuffix)
	return slug, isOurs && hasDocuments
}

// ReftableLock is git's own, in a git directory. It stands for the locks of all refs that a reftable keeps.
const ReftableLock = "reftable/tables.list.lock"
