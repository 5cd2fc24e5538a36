package cli

import (
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/tasks"
	"github.com/git-kitty/git-kitty/pkg/store"
)

type useCmd struct {
	Mission string `arg:"" optional:"" help:"Mission's folder name or id, or a prefix of either. Without one, the present choice is shown."`
	None    bool   `help:"Stop using it."`
}

func (*useCmd) Help() string {
	return `Commands in this checkout are then about that mission, unless a token, --mission or a task's name says otherwise.
Other checkouts and worktrees do not notice, and task still makes a task.`
}

func (c *useCmd) action() action {
	return inProject(func(_ *session, st *store.Store) (*tasks.Used, error) {
		return tasks.Use(st, tasks.UseRequest{Mission: c.Mission, None: c.None})
	}, func(out *screen.Screen, r *tasks.Used) {
		if r.Mission == "" {
			out.Line("This checkout uses no mission.")
			return
		}
		out.Line("This checkout uses %s, until: git kitty use --none", screen.Bold.Of(r.Mission))
	})
}
