package cli

import (
	"github.com/git-kitty/git-kitty/pkg/merge"
	"github.com/git-kitty/git-kitty/pkg/store"
)

type revertCmd struct {
	WPs []string `arg:"" optional:"" name:"wp" help:"Work packages to take out. Without any, all of the mission's code that has landed."`
	missionFlags
	Note           string `placeholder:"TEXT" help:"Why. The holder's next prompt carries it."`
	WithDependents bool   `help:"Also take out the landed work that depends on it."`
	Push           bool   `help:"Push the target."`
}

func (*revertCmd) Help() string {
	return `Takes landed work out of the target by new commits, which must pass merge.test_command. The work is then in progress
again, with its change in its lane, and can land after another review. A conflict or a failing test stops it for you,
until merge --resume or merge --abort.`
}

func (c *revertCmd) action() action {
	return inProject(func(s *session, st *store.Store) (*merge.Result, error) {
		return merge.Revert(s.ctx, st, merge.RevertRequest{
			Selector: c.selector(), Agent: c.Agent, WPs: c.WPs, Note: c.Note,
			WithDependents: c.WithDependents, Push: c.Push,
		})
	}, showMerge)
}
