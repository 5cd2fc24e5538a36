package cli

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/tasks"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/store"
)

type dropCmd struct {
	nameArgument
	Note  string `placeholder:"TEXT" help:"Why, for the record."`
	Force bool   `help:"Drop work that somebody else holds, on the record."`
}

func (*dropCmd) Help() string {
	return `Cancels the work, and removes its worktree and its branch. Its commits and its uncommitted files are kept as a
commit that git gc leaves alone. Running it again names that commit again.`
}

func (c *dropCmd) action() action {
	return inProject(func(s *session, st *store.Store) (*tasks.Dropped, error) {
		return tasks.Drop(s.ctx, st, tasks.DropRequest{Subject: c.subject(), Note: c.Note, Force: c.Force})
	}, func(out *screen.Screen, r *tasks.Dropped) {
		out.Line("Dropped %s.", screen.Bold.Of(r.Name))
		showFields(out, "removed", text.List(r.Removed))
		isSaidAlready := slices.ContainsFunc(r.Noted(), func(w fault.Warning) bool { return w.Code == fault.WorkSaved })
		if r.Restore != "" && !isSaidAlready {
			out.Line("To get its work back: %s", r.Restore)
		}
		out.Next(r.Next)
	})
}
