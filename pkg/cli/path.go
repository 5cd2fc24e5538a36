package cli

import (
	"fmt"

	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/tasks"
	"github.com/git-kitty/git-kitty/pkg/store"
)

type pathCmd struct {
	nameArgument
	Root bool `help:"Print the main checkout instead."`
}

func (*pathCmd) Help() string {
	return `The completion scripts define kcd, which goes there. Without a name it goes to the main checkout, also from a
worktree that has been removed.

  cd "$(git kitty path fix-the-login)"`
}

func (c *pathCmd) action() action {
	root := inRepository(func(_ *session, st *store.Store) (*tasks.Place, error) { return &tasks.Place{Path: st.Root}, nil }, showPlace)
	work := inProject(func(_ *session, st *store.Store) (*tasks.Place, error) { return tasks.Path(st, c.subject().Selector) }, showPlace)
	act := either(func(*session) bool { return c.Root }, root, work)
	act.results = work.results
	return act
}

// showPlace prints the path as it is, since a shell reads it.
func showPlace(out *screen.Screen, r *tasks.Place) { fmt.Fprintln(out, r.Path) }
