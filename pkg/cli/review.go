package cli

import (
	"path"
	"regexp"
	"strconv"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

type reviewCmd struct {
	wpArgument
	Approve bool     `help:"Approve the commit that was handed in."`
	Reject  bool     `help:"Send the work back. Needs --note or --comment."`
	Note    string   `placeholder:"TEXT" help:"What must change. The implementer's next prompt carries it."`
	Commit  string   `placeholder:"SHA" help:"The commit that the verdict is for. It is refused if another has been handed in."`
	Comment []string `sep:"none" placeholder:"PATH:LINE:TEXT" help:"A comment on a line, to go with the verdict. Repeat it for more. -LINE is a line that was removed."`
}

func (*reviewCmd) Help() string {
	return `Without a verdict, takes the work into review and gives the diff and a prompt. An approval covers one commit: any
commit after it needs another review. Without --commit, a reviewer who has been shown one commit cannot approve another.`
}

func (c *reviewCmd) run(s *session, st *store.Store) (*workflow.Reviewed, error) {
	req := workflow.CommentedReview{
		ReviewRequest: workflow.ReviewRequest{Subject: c.subject(), Approve: c.Approve, Reject: c.Reject, Note: c.Note, Commit: c.Commit},
	}
	for _, typed := range c.Comment {
		parts := lineComment.FindStringSubmatch(typed)
		if parts == nil {
			return nil, fault.New(fault.Usage, "%q is not a comment; give PATH:LINE:TEXT", typed).Try("git kitty review --help")
		}
		line, _ := strconv.Atoi(parts[3]) // one that is too large is outside the file
		req.Comments = append(req.Comments, status.Comment{Path: path.Clean(parts[1]), Line: line, Removed: parts[2] != "", Text: parts[4]})
	}
	return workflow.ReviewWithComments(s.ctx, st, req)
}

var lineComment = regexp.MustCompile(`(?s)^(.+?):(-?)(\d+):(.*)$`)

func (c *reviewCmd) action() action { return inProject(c.run, c.show) }

func (c *reviewCmd) show(out *screen.Screen, r *workflow.Reviewed) {
	out.Text(r.Diff)
	showMove(out, &r.Moved)
	if r.Prompt != "" {
		showFields(out, "workspace", r.Workspace, "prompt", r.Prompt)
		out.Line("To send it back: %s", spell.Reject(spell.Identity(r.Token, status.Actor(c.Agent))))
	}
	out.Next(r.Next)
}
