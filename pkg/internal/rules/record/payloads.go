package record

import (
	"github.com/git-kitty/git-kitty/pkg/internal/rules/resolve"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Resolution is a conflict that stopped a merge, and what somebody made of it.
// No reviewer has seen it. Records of the first release have only the first three keys.
type Resolution struct {
	WP status.Code `json:"wp_id"`
	// With is the branch that the work conflicted with.
	With  string   `json:"with"`
	Paths []string `json:"paths"`

	By status.Actor `json:"resolved_by,omitempty"`
	// Approved is the work's approved commit, and Commit the one that has the resolution.
	Approved string `json:"approved_commit,omitempty"`
	Commit   string `json:"commit,omitempty"`
	// Dropped is the paths in which the work's side was left out, and Undone those in which the target's was.
	Dropped []string `json:"dropped_paths,omitempty"`
	Undone  []string `json:"undone_paths,omitempty"`
}

// PullRequest is a branch that merge --pr built. Its conflicts may have been
// resolved by hand, so it can land as something other than what was approved.
type PullRequest struct {
	Onto     string `json:"onto"`
	Strategy string `json:"strategy"`
	// Base to Commit is the code on the branch.
	Base   string `json:"base"`
	Commit string `json:"commit"`
	// Approved gives the approved commit of each work package on it.
	Approved map[status.ID]string `json:"approved"`
	// Paths and Digest say what the code came to, for a clone that has none of those commits.
	Paths  []string `json:"paths"`
	Digest string   `json:"digest"`
	// Branch is empty in the first release's records, which had one for each mission.
	Branch string `json:"branch,omitempty"`
	// Passed is the test command that Commit has passed, if one ran.
	Passed string `json:"passed,omitempty"`
}

// Shown says that review showed a commit to the record's actor. It is written
// only where no move to in_review says the same.
type Shown struct {
	Commit string `json:"commit"`
}

// Report is an agent's word on a step: the one that ended, and the one that was issued.
type Report struct {
	Step   string    `json:"step_id"`
	Result string    `json:"result"`
	Note   string    `json:"note,omitempty"`
	Next   string    `json:"next_step_id"`
	NextWP status.ID `json:"next_wp_uid,omitempty"`
	// Walk is the step of the mission's type that it is at afterwards, or that all are finished.
	Walk string `json:"at_step"`
}

// Authorship says that the record's actor wrote some of a work package's change without holding it.
type Authorship struct {
	// Role is the one that run gave the actor, if any.
	Role string `json:"role,omitempty"`
	Note string `json:"note,omitempty"`
}

// CatchUp says what was merged into a work package's lane. The record's Git has the commits.
type CatchUp struct {
	Note string `json:"note"`
}

// Automatic is the files of a work package that a rule put together, with nobody's decision.
type Automatic struct {
	// Commit is the merge that has them.
	Commit string      `json:"commit"`
	Files  []RuledFile `json:"files"`
	Note   string      `json:"note"`
}

// RuledFile is one of those.
type RuledFile struct {
	Path string         `json:"path"`
	Rule resolve.Method `json:"rule" jsonschema:"structure, union or command"`
}

// NewAutomatic returns the payload for the files of a merge.
func NewAutomatic(commit string, files []RuledFile) Automatic {
	return Automatic{Commit: commit, Files: files, Note: "merged automatically: " + Describe(files)}
}

// Describe lists files with their rules, for people.
func Describe(files []RuledFile) string {
	var parts []string
	for _, file := range files {
		parts = append(parts, file.Path+" by "+string(file.Rule))
	}
	return text.List(parts)
}

// Revert says that a work package's landing was taken out of the target on purpose.
type Revert struct {
	Commit string `json:"commit"`
	// The commits after From, up to Landed, had brought the work. From is set only if merge made them.
	From   string `json:"from,omitempty"`
	Landed string `json:"landed"`
}

// Saved names the commit that has all that was in the lane of canceled work, uncommitted files included.
type Saved struct {
	Commit string `json:"commit"`
	Note   string `json:"note"`
}
