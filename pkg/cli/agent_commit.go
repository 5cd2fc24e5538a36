package cli

import (
	"github.com/git-kitty/git-kitty/pkg/internal/errands"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// safeCommitCmd is Spec Kitty's safe-commit, and with a mission its spec-commit.
type safeCommitCmd struct {
	Files   []string `arg:"" name:"file" help:"Files or folders to commit."`
	Message string   `short:"m" required:"" placeholder:"TEXT" help:"Commit message."`
	Mission string   `placeholder:"MISSION" help:"Mission whose documents they are. They are then committed only on its branch."`

	TargetBranch string `hidden:""`
}

func (*safeCommitCmd) Help() string {
	return `This is Spec Kitty's spelling, for AI agents whose prompts use it. Whatever else is changed or staged stays as it is.`
}

func (c *safeCommitCmd) action() action {
	return inProject(c.run, func(out *screen.Screen, r *errands.Committed) {
		if !r.Committed {
			out.Line("Nothing is committed.")
			return
		}
		out.Line("Committed %s on %s, as %s.", text.Count(len(r.Paths), "file"), r.Branch, r.Commit.Short())
	}).stamped()
}

func (c *safeCommitCmd) run(s *session, st *store.Store) (*errands.Committed, error) {
	req := errands.CommitRequest{Dir: s.dir, Files: c.Files, Message: c.Message, Branch: c.TargetBranch}
	if c.Mission != "" {
		m, err := st.Find(c.Mission)
		if err != nil {
			return nil, err
		}
		req.Mission = m
	}
	return errands.Commit(st, req)
}
