package cli

import (
	"github.com/git-kitty/git-kitty/pkg/internal/oversight"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/store"
)

type stopCmd struct {
	Name string `arg:"" optional:"" name:"wp" help:"Work package's code, such as WP01, or a task's name. Without one, the whole run."`
	missionFlags
}

func (*stopCmd) Help() string {
	return `Gives each agent a few seconds to clean up, ends every process that it started, and releases its claim. The work stays
in its lane, and the next run carries on with it. It also clears up after a run that was killed.

  git kitty stop WP01 --mission login`
}

func (c *stopCmd) action() action {
	return inProject(func(s *session, st *store.Store) (*oversight.Stopped, error) {
		selector := c.selector()
		selector.WP = c.Name
		return oversight.Stop(s.ctx, st, selector)
	}, showStopped)
}

func showStopped(out *screen.Screen, r *oversight.Stopped) {
	for _, a := range r.Agents {
		out.Line("Stopped %s.", describeTurn(a))
	}
	if r.Killed > 0 {
		out.Line("Cleared up after %s that had been killed.", text.Count(r.Killed, "run"))
	}
	switch {
	case r.Withdrawn != "":
		out.Line("This run will leave %s alone.", r.Withdrawn)
	case r.Runs > 0:
		out.Line("Stopped %s.", text.Count(r.Runs, "run"))
	case r.Killed == 0:
		out.Line("No run is at work on that.")
	}
}
