package cli

import (
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

type commitCmd struct {
	wpFlags
	Message string `short:"m" required:"" placeholder:"TEXT" help:"Commit message."`
	Force   bool   `help:"Commit to work that another agent holds, on the record."`
}

func (*commitCmd) Help() string {
	return `Whatever else is changed or staged stays as it is. Planning work shares its checkout, so this is how its commits are
told from everyone else's.`
}

func (c *commitCmd) action() action {
	return inProject(func(_ *session, st *store.Store) (*workflow.Committed, error) {
		return workflow.Commit(st, workflow.CommitRequest{Subject: c.subject(), Message: c.Message, Force: c.Force})
	}, func(out *screen.Screen, r *workflow.Committed) {
		out.Line("%s is at %s; %s committed.", r.WP, r.Commit.Short(), text.Count(len(r.Paths), "file"))
		out.Next(r.Next)
	})
}
