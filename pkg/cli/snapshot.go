package cli

import (
	"github.com/git-kitty/git-kitty/pkg/internal/errands"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

type snapshotCmd struct {
	missionFlags
	ForSpecKitty bool `help:"Also rewrite the mission's files as Spec Kitty reads them, to go back to it."`
}

func (*snapshotCmd) Help() string {
	return `The log lives on a ref, and finalize and merge commit a copy of it. Use this in between, to let a plain clone or a
forge see the board as it is now.`
}

func (c *snapshotCmd) action() action {
	return inProject(func(_ *session, st *store.Store) (*workflow.Snapshotted, error) {
		if c.ForSpecKitty {
			return errands.GoBack(st, c.selector())
		}
		return workflow.Snapshot(st, c.selector())
	}, func(out *screen.Screen, r *workflow.Snapshotted) {
		if r.Commit == "" {
			out.Line("%s is up to date.", r.Path)
			return
		}
		out.Line("Committed %s as %s.", r.Path, r.Commit.Short())
	})
}
