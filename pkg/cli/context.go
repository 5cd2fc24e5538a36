package cli

import (
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

type contextCmd struct {
	Resolve contextResolveCmd `cmd:"" help:"Get the token of a work package."`
	Show    contextResolveCmd `cmd:"" help:"Show what a token, or this worktree, stands for."`
}

type contextResolveCmd struct{ wpFlags }

func (c *contextResolveCmd) run(_ *session, st *store.Store) (*workflow.Context, error) {
	return workflow.Resolve(st, c.subject())
}

func (c *contextResolveCmd) action() action { return inProject(c.run, showContext) }

func showContext(out *screen.Screen, r *workflow.Context) {
	out.Line("%s %s", screen.Bold.Of(r.Code), r.Title)
	showFields(out, "token", r.Token.Token, "mission", r.MissionSlug, "lane", string(r.State), "mode", string(r.Mode),
		"workspace", r.Workspace, "branch", r.Ref, "target", r.Target, "owns", text.List(r.Owned), "shares", text.List(r.Shared), "needs", text.List(r.Dependencies))
	out.Next("git kitty implement --context " + r.Token.Token)
}

// showFields prints pairs of a label and a value, leaving out those without a value.
func showFields(out *screen.Screen, pairs ...string) {
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			out.Line("  %s %s", screen.Dim.Fit(pairs[i], 10), pairs[i+1])
		}
	}
}
