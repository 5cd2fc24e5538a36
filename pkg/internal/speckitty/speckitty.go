// Package speckitty knows what Spec Kitty leaves on the branches of a mission that is in flight.
package speckitty

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Fetched returns the tip that one of a mission's branches had on the target's remote at the
// last fetch, or "". Spec Kitty's log names no commits, so a fresh clone has nothing else to go by.
func Fetched(repo *git.Repo, target, branch string) (git.OID, error) {
	remote := repo.Setting("branch." + target + ".remote")
	copied, err := repo.BranchOn(cmp.Or(remote, "origin"), branch)
	return copied.Tip, err
}

// CoordinationTip returns the tip of a mission's coordination branch, or else of the remote's copy, or "".
func CoordinationTip(repo *git.Repo, p *plan.Plan) (git.OID, error) {
	if p.Coordination == "" {
		return "", nil
	}
	local, err := repo.Branch(p.Coordination)
	if err != nil || local != "" {
		return local, err
	}
	return Fetched(repo, p.Target, p.Coordination)
}

// PrimaryBranch returns the branch that Spec Kitty takes for a repository's main line, or "".
func PrimaryBranch(repo *git.Repo) (string, error) {
	for _, name := range []string{"main", "master"} {
		local, err := repo.Branch(name)
		if err != nil {
			return "", err
		}
		fetched, err := Fetched(repo, name, name)
		if err != nil {
			return "", err
		}
		if local != "" || fetched != "" {
			return name, nil
		}
	}
	return "", nil
}

// Began reports whether Spec Kitty planned a mission or began some of its work. Its
// records may then be on any lane, since lanes take in the work that they depend on.
func Began(p *plan.Plan, board *status.Board) bool {
	return p.Adopted || slices.ContainsFunc(p.WPs, func(wp *plan.WP) bool { return board.Of(wp.Code).Inherited })
}

// Spec Kitty commits these files and folders of a mission's on its lanes.
var (
	// copies have their original on the target or the coordination branch.
	copies = []string{
		plan.TasksDir, plan.TasksFile, plan.MetaFile, plan.LanesFile, plan.SnapshotFile,
		"acceptance-matrix.json", "issue-matrix.json", "issue-matrix.md", ".kittify",
	}
	// records may be nowhere else.
	records = []string{plan.LogFile, "decisions", "decisions.events.jsonl", "mission-events.jsonl", "traces", "workflow-evidence.md"}
)

// invocations is the project's folder for the records of agents' calls.
const invocations = "kitty-ops"

// IsCopy reports whether a path on a lane is bookkeeping that is no part of the work, and does not land.
func IsCopy(p *plan.Plan, path string) bool {
	name := entryOfMission(p, path)
	if name == plan.LogFile {
		return p.Coordination != ""
	}
	return slices.Contains(copies, name)
}

// CopiesBetween returns the paths that differ between two commits or trees, and for which IsCopy holds.
func CopiesBetween(repo *git.Repo, p *plan.Plan, board *status.Board, a, b git.OID) ([]string, error) {
	if !Began(p, board) {
		return nil, nil
	}
	changes, err := repo.Diff(a, b)
	return slices.DeleteFunc(git.Paths(changes), func(path string) bool { return !IsCopy(p, path) }), err
}

// IsRecord reports whether a path on a lane is bookkeeping that lands with the work, whoever owns it.
func IsRecord(p *plan.Plan, board *status.Board, path string) bool {
	isInvocation := strings.HasPrefix(path, p.Prefix.Path(invocations)+"/")
	return (isInvocation || slices.Contains(records, entryOfMission(p, path))) && Began(p, board)
}

// entryOfMission returns the file or folder directly in the mission's folder that holds a path, or "".
func entryOfMission(p *plan.Plan, path string) string {
	name, isInMission := strings.CutPrefix(path, p.Dir()+"/")
	if !isInMission {
		return ""
	}
	entry, _, _ := strings.Cut(name, "/")
	return entry
}

// ReviewFile returns the file in a mission's folder that a rejection's review_ref points at, or "".
func ReviewFile(reference string) string {
	rest, isPointer := strings.CutPrefix(reference, "review-cycle://")
	_, name, _ := strings.Cut(rest, "/")
	if !isPointer || !fs.ValidPath(name) {
		return ""
	}
	return plan.TasksDir + "/" + name
}
