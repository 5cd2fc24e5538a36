package cli

import (
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

type catchUpCmd struct {
	wpArgument
}

func (*catchUpCmd) Help() string {
	return `Merges the approved commits of the work package's dependencies into its lane, and then the target. A clean merge keeps
a hand-in or an approval. A conflict is left in the workspace as an ordinary merge: resolve it and git commit, and
the resolution goes to review. Uncommitted work stays as it is, and stops a merge that would touch it.`
}

func (c *catchUpCmd) run(s *session, st *store.Store) (*workflow.CaughtUp, error) {
	return workflow.CatchUp(s.ctx, st, workflow.CatchUpRequest{Subject: c.subject()})
}

func (c *catchUpCmd) action() action { return inProject(c.run, showCaughtUp) }

func showCaughtUp(out *screen.Screen, r *workflow.CaughtUp) {
	if r.Changed {
		out.Line("%s now has %s, at %s.", screen.Bold.Of(r.WP), text.List(r.Merged), r.Commit.Short())
	} else {
		out.Line("%s is up to date.", screen.Bold.Of(r.WP))
	}
	for _, file := range r.Automatic {
		out.Line("%s %s, by %s", screen.Dim.Of("merged automatically:"), file.Path, file.Rule)
	}
	if r.Changed && r.ApprovalKept {
		out.Line("Its approval holds.")
	}
	out.Next(r.Next)
}
