package cli

import (
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/merge"
	"github.com/git-kitty/git-kitty/pkg/store"
)

type mergeCmd struct {
	More []string `arg:"" optional:"" name:"wp" help:"The same as --wp."`
	missionFlags
	Strategy  string   `choices:"merge,squash,rebase" help:"How the history is shaped. The default is merge.strategy."`
	WP        []string `name:"wp" placeholder:"WP" help:"Land only these approved work packages."`
	KeepGoing bool     `help:"Land what can land, and send back what conflicts or fails the tests."`
	All       bool     `help:"The same as --keep-going, for every mission."`
	DryRun    bool     `help:"Forecast the order and the conflicts, and change nothing."`
	Resume    bool     `aliases:"continue" help:"Go on with the unfinished merge."`
	Abort     bool     `help:"Drop the unfinished merge."`
	PR        bool     `name:"pr" help:"Build a branch for a pull request, and leave the target alone."`
	Push      bool     `help:"Push the target, or the pull request's branch."`

	KeepWorktree bool `aliases:"keep-workspace" help:"Leave the lanes' worktrees, and their branches, when the work has landed."`
	KeepBranch   bool `help:"Leave the lanes' branches when the work has landed."`

	Target                  string `hidden:""`
	DeleteBranch            bool   `hidden:"" ignored:""`
	RemoveWorktree          bool   `hidden:"" ignored:""`
	AllowSparseCheckout     bool   `hidden:"" ignored:""`
	SkipReviewArtifactCheck bool   `hidden:"" ignored:""`
	Note                    string `hidden:"" ignored:""`
	Yes                     bool   `hidden:"" short:"y"`
}

func (*mergeCmd) Help() string {
	return `Checks the approvals and the ownership, merges in a worktree of its own, runs merge.test_command, verifies the
result, and only then moves the target: all of the work lands, or none. A conflict stops it for you to resolve and
resume. Your checkout keeps its branch and its uncommitted work. Merges that arrive meanwhile wait, and share a batch.`
}

func (c *mergeCmd) action() action {
	return inProject(func(s *session, st *store.Store) (*merge.Result, error) {
		if err := requireTarget(st, c.selector(), "--target", c.Target); err != nil {
			return nil, err
		}
		return merge.Run(s.ctx, st, merge.Request{
			Selector: c.selector(), Agent: c.Agent, Strategy: c.Strategy, WPs: slices.Concat(c.WP, c.More),
			DryRun: c.DryRun, Resume: c.Resume, Abort: c.Abort, PR: c.PR, Push: c.Push,
			KeepWorktrees: c.KeepWorktree, KeepBranches: c.KeepBranch, KeepGoing: c.KeepGoing, All: c.All,
		})
	}, showMerge)
}

func showMerge(out *screen.Screen, r *merge.Result) {
	switch {
	case r.DryRun:
		showForecast(out, r)
	case r.KeepGoing:
		showBatch(out, r)
	case len(r.Reverted) > 0:
		out.Line("Took %s out of %s, now at %s. The work is in progress again, with its change in its lane.", screen.Bold.Of(text.List(r.Reverted)), r.Target, r.Commit.Short())
		showFields(out, "tests", r.TestOutput)
	case r.Aborted:
		out.Line("The merge of %s is dropped. Nothing had landed.", r.Mission)
	case r.Mission == "":
		out.Line("No merge is unfinished.")
	case r.Branch != "":
		out.Line("Built %s with %s, at %s.", screen.Bold.Of(r.Branch), text.List(r.Merged), r.Commit.Short())
		showFields(out, "title", r.Title, "body", r.DescriptionFile)
		out.Line("Open a pull request from it. Once that has landed, git pull --no-rebase marks the work done.")
	case len(r.Merged) == 0:
		out.Line("%s has nothing left to land.", r.Mission)
		showFields(out, "removed", text.List(r.Removed))
	default:
		out.Line("Landed %s on %s, now at %s.", screen.Green.Of(text.List(r.Merged)), r.Target, r.Commit.Short())
		showFields(out, "tests", r.TestOutput, "removed", text.List(r.Removed))
	}
	if len(r.SelfApproved) > 0 {
		out.Line("%s %s", screen.Yellow.Of("self-approved:"), text.List(r.SelfApproved))
	}
	if len(r.Forced) > 0 {
		out.Line("%s %s", screen.Yellow.Of("approval forced:"), text.List(r.Forced))
	}
	for _, resolution := range r.Resolutions {
		out.Line("%s %s of %s, by %s", screen.Yellow.Of("resolved without review:"), text.List(resolution.Paths), resolution.WP, resolution.By)
	}
	for _, file := range r.Automatic {
		out.Line("%s %s of %s, by %s", screen.Dim.Of("merged automatically:"), file.Path, file.WP, file.Rule)
	}
	if r.Pushed {
		out.Line("Pushed.")
	}
	out.Next(r.Next)
}

func showBatch(out *screen.Screen, r *merge.Result) {
	if len(r.Landed)+len(r.Returned)+len(r.Waiting) == 0 {
		out.Line("No approved work is left to land.")
	}
	for _, work := range r.Landed {
		out.Line("%s %s of %s", screen.Green.Of("landed:  "), work.WP, work.Mission)
	}
	showHeld(out, screen.Red.Of("returned:"), r.Returned)
	showHeld(out, screen.Yellow.Of("waiting: "), r.Waiting)
	showFields(out, "tests", r.TestOutput, "removed", text.List(r.Removed))
}

func showHeld(out *screen.Screen, label screen.Span, all []merge.Held) {
	for _, held := range all {
		why, _, _ := strings.Cut(held.Note, "\n")
		out.Line("%s %s of %s: %s", label, held.WP, held.Mission, why)
		showFields(out, "output", held.OutputFile)
	}
}

func showForecast(out *screen.Screen, r *merge.Result) {
	if len(r.Order) == 0 {
		out.Line("%s has nothing left to land.", r.Mission)
		return
	}
	out.Line("Would land on %s, by %s, in this order: %s", r.Target, r.Strategy, text.List(r.Order))
	for _, p := range r.NotReady {
		first, rest, _ := strings.Cut(p.Message, "\n")
		out.Line("  %s %s", screen.Yellow.Of("not ready:"), first)
		for line := range strings.Lines(rest) {
			out.Line("    %s", strings.TrimRight(line, "\n"))
		}
	}
	for _, c := range r.Conflicts {
		out.Line("  %s %s with %s, in %s", screen.Red.Of("conflict:"), c.WP, c.With, text.List(c.Paths))
	}
	if len(r.Conflicts) == 0 {
		out.Line("  No conflict is in sight.")
	}
}
