package cli

import (
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

type materializeCmd struct{ missionFlags }

func (*materializeCmd) Help() string {
	return `Writes status.json, a board summary and a dossier of the mission's files with their hashes, under .kittify/derived/.
They are for other programs: git ignores them, and git kitty never reads them. From then on status.json follows
every change; the other two stay as they are until this runs again.`
}

func (c *materializeCmd) action() action {
	return inProject(func(_ *session, st *store.Store) (*workflow.Materialized, error) {
		return workflow.Materialize(st, c.selector())
	}, func(out *screen.Screen, r *workflow.Materialized) { out.Text(strings.Join(r.Files, "\n")) })
}
