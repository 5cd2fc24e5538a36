package cli

import (
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

type implementCmd struct {
	wpArgument
	Next                   bool `help:"Resume your claim that was cut short, or else take the ready work package that heads the longest chain."`
	TakeOver               bool `help:"Take a stale claim from its holder, with its commits."`
	AcknowledgeNotBulkEdit bool `help:"Go on although the spec reads like a bulk edit."`

	autoCommitFlag
	Base    string `hidden:""`
	Recover bool   `hidden:""`
}

func (*implementCmd) Help() string {
	return `The workspace starts from the target's tip plus the approved commits of the work package's dependencies. Running it
again is safe: it brings in what was approved since, and writes a fresh prompt with the last rejection.`
}

func (c *implementCmd) run(s *session, st *store.Store) (*workflow.Started, error) {
	if err := c.checkBase(s, st); err != nil {
		return nil, err
	}
	return workflow.Implement(s.ctx, st, workflow.ImplementRequest{Subject: c.subject(), Next: c.Next, TakeOver: c.TakeOver, NotBulkEdit: c.AcknowledgeNotBulkEdit})
}

// checkBase lets pass a --base that names a work package, since the approved dependencies are brought in anyway.
func (c *implementCmd) checkBase(s *session, st *store.Store) error {
	if _, isCode := status.ParseCode(c.Base); isCode {
		s.Note(fault.Warn(fault.FlagIgnored, "--base has no effect in git kitty"))
		return nil
	}
	return requireTarget(st, c.selector(), "--base", c.Base)
}

func (c *implementCmd) action() action { return inProject(c.run, showTask) }

func showStarted(out *screen.Screen, r *workflow.Started) {
	out.Line("%s %s is in progress, with %s.", screen.Bold.Of(r.WP), r.Title, r.Agent)
	showFields(out, "workspace", r.Workspace, "branch", r.Branch, "owns", text.List(r.Owned), "shares", text.List(r.Shared), "prompt", r.Prompt, "token", r.Token)
	out.Line("Read the prompt, and commit the work in the workspace. Then:")
	for _, command := range r.Completion {
		out.Line("  %s", command)
	}
	out.Next(text.Command("cd", r.Project))
}
