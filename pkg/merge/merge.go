// Package merge lands approved work on its target, and takes it out again.
//
// There are four steps. Select checks what may land. Build puts it onto a commit,
// beside the target. Test runs the project's tests there. Publish moves the target, in
// one step that carries both the code and the events. A plain merge, the queue, a pull
// request, a preview and a revert are arrangements of those.
//
// Each run plans afresh from the log and reuses what its journal shows to be still
// valid, so resuming, rerunning after a kill and catching up with a target that moved
// are one code path.
package merge

import (
	"context"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// The strategies.
const (
	// Merge gives each work package a merge commit.
	Merge = landing.MergeStrategy
	// Squash gives each work package one commit.
	Squash = landing.SquashStrategy
	// Rebase replays each work package's commits.
	Rebase = landing.RebaseStrategy
)

// Request asks for a mission's approved work to land.
type Request struct {
	binding.Selector
	Agent    string   `json:"agent,omitempty"`
	Strategy string   `json:"strategy,omitempty" jsonschema:"merge, squash or rebase; the config's if empty"`
	WPs      []string `json:"wps,omitempty" jsonschema:"land only these work packages"`
	DryRun   bool     `json:"dry_run,omitempty" jsonschema:"forecast the merge, and change nothing"`
	Resume   bool     `json:"resume,omitempty" jsonschema:"go on with the unfinished merge"`
	Abort    bool     `json:"abort,omitempty" jsonschema:"drop the unfinished merge"`
	PR       bool     `json:"pr,omitempty" jsonschema:"build a branch for a pull request, and leave the target alone"`
	Push     bool     `json:"push,omitempty"`

	KeepWorktrees bool `json:"keep_worktree,omitempty" jsonschema:"leave the lanes' worktrees and branches when their work has landed"`
	KeepBranches  bool `json:"keep_branch,omitempty" jsonschema:"leave the lanes' branches"`

	KeepGoing bool `json:"keep_going,omitempty" jsonschema:"land what can land, and send back what conflicts or fails the tests"`
	All       bool `json:"all,omitempty" jsonschema:"keep_going, for every mission"`
}

// Result says what a merge did, or would do.
type Result struct {
	Mission  string `json:"mission_slug"`
	Target   string `json:"target_branch"`
	Strategy string `json:"strategy"`
	// Merged is what is now in Commit, the tip of the target or of the pull request's branch.
	Merged       []status.Code `json:"merged_wps"`
	Commit       git.OID       `json:"commit"`
	SelfApproved []status.Code `json:"self_approved_wps"`
	Forced       []status.Code `json:"forced_approval_wps"`
	Resolutions  []Resolution  `json:"resolutions"`
	Automatic    []Automatic   `json:"automatic"`
	Removed      []string      `json:"removed_branches"`
	TestOutput   string        `json:"test_output_file,omitempty"`
	Pushed       bool          `json:"pushed"`
	Aborted      bool          `json:"aborted"`
	DryRun       bool          `json:"dry_run"`
	Next         string        `json:"next_command"`

	// Landed is Merged with the missions, which differ under --all.
	Landed []Work `json:"landed"`
	// Returned went back to its holders, and Waiting is still approved. Only KeepGoing has either.
	KeepGoing bool   `json:"keep_going"`
	Returned  []Held `json:"returned"`
	Waiting   []Held `json:"waiting"`
	// Reverted is the work that a revert has taken out, and that is in progress again.
	Reverted []status.Code `json:"reverted_wps"`
	// Flaky is set if the tests of what landed passed only on a retry.
	Flaky bool `json:"flaky"`

	Branch          string `json:"pr_branch,omitempty"`
	Title           string `json:"pr_title,omitempty"`
	Description     string `json:"pr_description,omitempty"`
	DescriptionFile string `json:"pr_description_file,omitempty"`

	// The rest is the forecast of a dry run.
	Ready     bool            `json:"ready"`
	Order     []status.Code   `json:"order"`
	NotReady  []fault.Problem `json:"not_ready"`
	Conflicts []Conflict      `json:"conflicts"`
	fault.Notes
}

// Work names a work package.
type Work struct {
	Mission string      `json:"mission_slug"`
	WP      status.Code `json:"wp_id"`
}

// Held is work that the queue has not landed.
type Held struct {
	Work
	Reason string `json:"reason" jsonschema:"if returned, conflict or tests_failed; if waiting, dependency or not_ready"`
	// Note says it in words. For returned work, that is what its holder is told.
	Note       string   `json:"note"`
	Paths      []string `json:"paths,omitempty"`
	OutputFile string   `json:"output_file,omitempty"`
	// Code is that of the check which waiting work has failed, and Hint a command that leads on.
	Code fault.Code `json:"code,omitempty"`
	Hint string     `json:"hint,omitempty"`
}

// Run carries out a Request. While another merge is running, it waits.
func Run(ctx context.Context, s *store.Store, req Request) (*Result, error) {
	if err := req.check(); err != nil {
		return nil, err
	}
	req.Selector = withFirstNamed(req.Selector, req.WPs)
	switch {
	case req.DryRun:
		return forecast(s, req)
	case req.Abort, req.Resume, req.PR:
		return byItself(ctx, s, entryOf(req), func(turn *turn) (*Result, error) { return plain(turn, req, nil) })
	}
	return inQueue(ctx, s, req)
}

func (req Request) check() error {
	const help = "git kitty merge --help"
	if err := landing.CheckStrategy(req.Strategy, help); err != nil {
		return err
	}
	usage := func(message string) error { return fault.New(fault.Usage, "%s", message).Try(help) }
	keepsGoing := req.KeepGoing || req.All
	switch {
	case req.Abort && req.Resume, req.DryRun && (req.Abort || req.Resume):
		return usage("--dry-run, --resume and --abort exclude each other")
	case keepsGoing && (req.Abort || req.Resume || req.PR):
		return usage("--keep-going and --all never stop and make no pull request, so they take none of --resume, --abort and --pr")
	case req.All && len(req.WPs) > 0:
		return usage("--all takes every mission's work, so it cannot be given work packages too")
	case req.All && req.DryRun:
		return fault.New(fault.Usage, "--dry-run forecasts one mission; conflicts looks at all of them").Try("git kitty conflicts --all")
	}
	return nil
}
