package cli

import (
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/tasks"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/store"
)

type landCmd struct {
	nameArgument
	Message      string `short:"m" placeholder:"TEXT" help:"Commit what is uncommitted first, with this message."`
	Strategy     string `choices:"merge,squash,rebase" help:"How the history is shaped. The default is merge.strategy."`
	Push         bool   `help:"Push the target."`
	KeepWorktree bool   `help:"Leave the worktree and its branch."`
}

func (*landCmd) Help() string {
	return `Hands the work in, approves it as its author, which the board will say, and merges it through the queue. Under
review.independent it only hands in, until somebody else has approved. A conflict is left in the worktree to be
resolved, and work that fails merge.test_command is in progress again. Then run it again. Under merge.via: pr it
hands in and submits.`
}

func (c *landCmd) action() action {
	return inProject(func(s *session, st *store.Store) (*tasks.Landed, error) {
		return tasks.Land(s.ctx, st, tasks.LandRequest{Subject: c.subject(), Message: c.Message, Strategy: c.Strategy, Push: c.Push, KeepWorktree: c.KeepWorktree})
	}, showLanded)
}

func showLanded(out *screen.Screen, r *tasks.Landed) {
	approval := ""
	if r.SelfApproved {
		approval = ", self-approved"
	}
	switch {
	case r.WaitsFor != "" && len(r.Requests) > 0:
		showRequests(out, r.Requests, false)
		out.Line("It waits for %s.", r.WaitsFor)
	case r.WaitsFor != "":
		out.Line("%s is handed in at %s, and has not landed.", screen.Bold.Of(r.Name), r.Commit.Short())
		out.Line("It waits for %s. Land it again after that.", r.WaitsFor)
	case r.Changed:
		out.Line("Landed %s on %s, at %s%s.", screen.Green.Of(r.Name), r.Target, r.Commit.Short(), approval)
	default:
		out.Line("%s has landed already, at %s.", screen.Bold.Of(r.Name), r.Commit.Short())
	}
	showFields(out, "tests", r.TestOutput, "removed", text.List(r.Removed))
	for _, file := range r.Automatic {
		out.Line("%s %s, by %s", screen.Dim.Of("merged automatically:"), file.Path, file.Rule)
	}
	if r.Pushed && len(r.Requests) == 0 {
		out.Line("Pushed.")
	}
	out.Next(r.Next)
}
