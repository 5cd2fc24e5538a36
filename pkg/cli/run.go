package cli

import (
	"cmp"

	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/shell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/runner"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

type runCmd struct {
	missionFlags
	Implementer string  `placeholder:"COMMAND" help:"Shell command that implements a work package. The default is run.implementer."`
	Reviewer    string  `placeholder:"COMMAND" help:"Shell command that reviews one. The default is run.reviewer."`
	Jobs        int     `short:"j" placeholder:"N" help:"Commands to run at once. The default is run.jobs, or 4."`
	Rounds      int     `aliases:"max-rounds" placeholder:"N" help:"Times that one work package may be implemented. The default is run.rounds, or 3."`
	Timeout     float64 `placeholder:"MINUTES" help:"Longest that one command may run. The default is run.timeout_minutes, or 60."`
	Merge       bool    `help:"Land the mission once it is all approved."`

	AcknowledgeNotBulkEdit bool `help:"Go on although the spec reads like a bulk edit."`
}

func (*runCmd) Help() string {
	return `Each command runs in its work package's workspace, with the prompt on stdin, and with KITTY_WP, KITTY_CONTEXT and
KITTY_PROMPT_FILE set. An implementer that exits 0 is handed in. A reviewer's verdict is the one that it recorded;
failing that, exit 0 approves, and exit 1 rejects with its output as the note. Anything else is a failure. Ctrl-C stops
the agents, and running it again carries on.

  git kitty run --mission login --implementer ./implement.sh --reviewer ./review.sh --merge`
}

func (c *runCmd) action() action {
	return inProject(func(s *session, st *store.Store) (*runner.Result, error) {
		ctx, stop := shell.UntilInterrupted(s.ctx)
		defer stop()
		st.Repo.SetContext(ctx)
		return runner.Run(ctx, st, runner.Request{
			Subject: c.subject(), Implementer: c.Implementer, Reviewer: c.Reviewer, Jobs: c.Jobs, Rounds: c.Rounds,
			Limit: project.Minutes(c.Timeout).Duration(), Merge: c.Merge, NotBulkEdit: c.AcknowledgeNotBulkEdit, Observe: c.observer(s, st),
		})
	}, func(out *screen.Screen, r *runner.Result) {
		if len(r.Merged) > 0 {
			out.Line("Landed %s.", screen.Green.Of(text.List(r.Merged)))
		} else if r.Failure() == nil {
			out.Line("All work of %s is approved.", r.Mission)
		}
		showRequests(out, r.Requests, false)
		out.Next(r.Next)
	})
}

// observer keeps the board on a terminal, with the latest jobs below it. Elsewhere it prints a line for each.
func (c *runCmd) observer(s *session, st *store.Store) func(runner.Job) {
	const mostShown = 6
	var latest []runner.Job
	return func(job runner.Job) {
		latest = append(latest[max(len(latest)-mostShown+1, 0):], job)
		if s.json {
			return
		}
		if !s.log.Terminal {
			showJob(s.log, job)
			return
		}
		if board, err := workflow.Status(st, workflow.StatusRequest{Selector: c.selector()}); err == nil { // the run reports any that matters
			board.Next = ""
			s.log.Redraw(func(out *screen.Screen) {
				showBoard(out, board)
				out.Line("")
				for _, job := range latest {
					showJob(out, job)
				}
			})
		}
	}
}

func showJob(out *screen.Screen, job runner.Job) {
	out.Line("%s  %-9s  round %d  %-9s  %s", screen.Bold.Of(job.WP), job.Role, job.Round, cmp.Or(job.Outcome, "started"), screen.Dim.Of(screen.Cut(job.Detail, out.Columns/2)))
}
