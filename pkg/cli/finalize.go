package cli

import (
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

type finalizeCmd struct {
	missionFlags
	ValidateOnly bool   `help:"Report every problem, and write nothing."`
	Message      string `short:"m" placeholder:"TEXT" help:"The commit's message. The default comes from commit.template."`
}

func (*finalizeCmd) Help() string {
	return `Reads the files in the mission's tasks/ folder, checks their graph and their ownership, gives them ids and lanes,
commits the mission's folder on the target branch, and pins the plan. Hooks and gates read the pinned plan, so to
change it mid-flight, edit the files and finalize again.`
}

func (c *finalizeCmd) run(_ *session, st *store.Store) (*workflow.Finalized, error) {
	return workflow.Finalize(st, workflow.FinalizeRequest{Subject: c.subject(), ValidateOnly: c.ValidateOnly, Message: c.Message})
}

func (c *finalizeCmd) action() action { return inProject(c.run, showFinalized) }

func showFinalized(out *screen.Screen, r *workflow.Finalized) {
	state := "is unchanged"
	if r.ValidateOnly {
		state = "is valid"
	} else if r.Commit != "" {
		state = "is committed as " + r.Commit.Short()
	}
	out.Line("The plan of %s %s: %s in %s.", screen.Bold.Of(r.Slug), state, text.Count(r.Count, "work package"), text.Count(len(r.Lanes), "lane"))
	for _, lane := range r.Lanes {
		after := ""
		if len(lane.DependsOn) > 0 {
			after = "after " + text.List(lane.DependsOn)
		}
		out.Line("  %-8s  %s  %s", lane.ID, text.List(lane.WPs), screen.Dim.Of(after))
	}
	if len(r.Planning) > 0 {
		out.Line("  %-8s  %s", "planning", text.List(r.Planning))
	}
	for _, join := range r.Collapse.Events {
		out.Line("  one lane: %s", join.Evidence)
	}
	showWidth(out, r.Width)
	if r.Branch != r.Target {
		out.Line("Its documents are on the branch %s. Edit them in:", r.Branch)
		out.Line("  %s", r.Dir)
	}
	for _, change := range r.Changes {
		out.Line("  %s %s: %s", change.WP, screen.Yellow.Of(change.Kind), change.Detail)
	}
	out.Next(r.Next)
}

func showWidth(out *screen.Screen, w plan.Width) {
	if w.Rounds == 0 {
		return
	}
	out.Line("It takes at least %s, with up to %s at once.", text.Count(w.Rounds, "round"), text.Count(w.Widest, "work package"))
	if len(w.Bottlenecks) > 0 {
		out.Line("These files are owned in turn. If that is all that orders the work, share them and drop the dependencies:")
	}
	for _, b := range w.Bottlenecks {
		out.Line("  %s  %s", b.Path, screen.Dim.Of(text.Count(len(b.WPs), "work package")))
	}
}
