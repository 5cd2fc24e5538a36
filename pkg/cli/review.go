package cli

import (
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

type reviewCmd struct {
	wpArgument
	Approve bool   `help:"Approve the commit that was handed in."`
	Reject  bool   `help:"Send the work back. Needs --note."`
	Note    string `placeholder:"TEXT" help:"What must change. The implementer's next prompt carries it."`
	Commit  string `placeholder:"SHA" help:"The commit that the verdict is for. It is refused if another has been handed in."`
}

func (*reviewCmd) Help() string {
	return `Without a verdict, takes the work into review and gives the diff and a prompt. An approval covers one commit: any
commit after it needs another review. Without --commit, a reviewer who has been shown one commit cannot approve another.`
}

func (c *reviewCmd) run(s *session, st *store.Store) (*workflow.Reviewed, error) {
	return workflow.Review(s.ctx, st, workflow.ReviewRequest{Subject: c.subject(), Approve: c.Approve, Reject: c.Reject, Note: c.Note, Commit: c.Commit})
}

func (c *reviewCmd) action() action { return inProject(c.run, c.show) }

func (c *reviewCmd) show(out *screen.Screen, r *workflow.Reviewed) {
	out.Text(r.Diff)
	showMove(out, &r.Moved)
	if r.Prompt != "" {
		showFields(out, "workspace", r.Workspace, "prompt", r.Prompt)
		reject := []string{"git", "kitty", "review", "--reject", "--note", "WHAT MUST CHANGE", "--context", r.Token}
		if c.Agent != "" {
			reject = append(reject, "--agent="+c.Agent)
		}
		out.Line("To send it back: %s", text.Command(reject...))
	}
	out.Next(r.Next)
}
