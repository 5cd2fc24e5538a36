package cli

import (
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

type conflictsCmd struct {
	missionFlags
	All bool `help:"List the conflicts of every mission. That is also what happens when none is named."`
}

func (*conflictsCmd) Help() string {
	return `Tries the commits of all open work against each other, across missions, and against the target. It touches no
worktree, and does not see uncommitted work. What merge.resolve or a merge driver would be given is no conflict.
It exits 0 whether or not there are any.`
}

func (c *conflictsCmd) run(_ *session, st *store.Store) (*workflow.Forecast, error) {
	return workflow.Conflicts(st, workflow.ConflictsRequest{Selector: c.selector(), All: c.All})
}

func (c *conflictsCmd) action() action { return inProject(c.run, showConflicts) }

func showConflicts(out *screen.Screen, r *workflow.Forecast) {
	if len(r.Conflicts) == 0 {
		out.Line("No conflict is in sight.")
		return
	}
	for _, c := range r.Conflicts {
		first, second := c.Other(workflow.About{}), c.Other(c.Work[0])
		out.Line("%s conflicts with %s", screen.Bold.Of(first), screen.Bold.Of(second))
		for _, path := range c.Paths {
			out.Line("  %s", path)
		}
	}
	if r.Next == "" {
		out.Line("Whichever lands second will have to catch up.")
	}
	out.Next(r.Next)
}
