// Package speckitty knows what Spec Kitty leaves on the branches of a mission that is in flight.
package speckitty

import (
	"cmp"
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
	records = []string{plan.LogFile, "decisions", "decisions.events.jsonl", "mission-events.jsonl", "traces"}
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
