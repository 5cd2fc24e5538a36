package cli

import (
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/shell"
	"github.com/git-kitty/git-kitty/pkg/store"
)

type dashboardCmd struct {
	Port     uint16 `placeholder:"N" help:"Port on 127.0.0.1. The default, 0, picks a free one."`
	ReadOnly bool   `help:"Print no address that can act."`
}

func (*dashboardCmd) Help() string {
	return `Prints two addresses on this machine, and serves them until Ctrl-C. The pages show what needs you, the boards, diffs,
agents' output and documents, and follow every change. The second address has a secret. There you can also comment,
approve, reject, answer, merge, revert and stop an agent.`
}

type serving struct {
	URL       string `json:"url"`
	ActionURL string `json:"action_url,omitempty"`
}

func (r *serving) show(out *screen.Screen) {
	out.Line("The dashboard is at %s until Ctrl-C.", screen.Cyan.Of(r.URL))
	if r.ActionURL != "" {
		out.Line("To review and merge there, keep this address to yourself and open it: %s", screen.Cyan.Of(r.ActionURL))
	}
}

func (c *dashboardCmd) action() action {
	return inProject(func(s *session, _ *store.Store) (*serving, error) {
		if s.servers.Dashboard == nil {
			return nil, s.handOver()
		}
		ctx, stop := shell.UntilInterrupted(s.ctx)
		defer stop()
		ready := func(url, actionURL string) {
			r := &serving{URL: url, ActionURL: actionURL}
			s.report(outcome{result: r, show: r.show}, nil)
		}
		if c.ReadOnly || s.servers.ActingDashboard == nil {
			return nil, s.servers.Dashboard(ctx, s.dir, c.Port, func(url string) { ready(url, "") })
		}
		return nil, s.servers.ActingDashboard(ctx, s.dir, c.Port, ready)
	}, nil)
}
