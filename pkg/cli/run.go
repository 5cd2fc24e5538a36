package cli

import (
	"fmt"
	"maps"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/shell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/runner"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

type runCmd struct {
	missionFlags
	All  bool   `help:"Take every mission and task, and those that are added meanwhile."`
	Idea string `placeholder:"TEXT" help:"Start a mission, and have the implementer plan it."`
	Yes  bool   `help:"Accept such a plan without stopping for a person."`

	With        string `placeholder:"PRESET" help:"The agent for both roles: claude, codex, gemini, opencode, qwen, or one of run.presets. The default is run.with."`
	ReviewWith  string `placeholder:"PRESET" help:"Another agent to review. The default is run.review_with."`
	Implementer string `placeholder:"COMMAND" help:"Shell command that implements a work package. The default is run.implementer."`
	Reviewer    string `placeholder:"COMMAND" help:"Shell command that reviews one. The default is run.reviewer."`

	Land  bool `help:"Land or submit each work package once it is approved, and give back to an agent what conflicts or fails the tests."`
	Merge bool `help:"Land the mission once it is all approved."`

	Jobs    int     `short:"j" placeholder:"N" help:"Commands to run at once. The default is run.jobs, or 4."`
	Rounds  int     `aliases:"max-rounds" placeholder:"N" help:"Times that one work package may be implemented. The default is run.rounds, or 3."`
	Timeout float64 `placeholder:"MINUTES" help:"Longest that one command may run. The default is run.timeout_minutes, or 60."`
	Budget  string  `placeholder:"LIMIT" help:"Start nothing once this run has spent so many dollars (5, 2.50usd) or tokens (500k, 2M)."`

	AcknowledgeNotBulkEdit bool `help:"Go on although the spec reads like a bulk edit."`
}

func (*runCmd) Help() string {
	return `Every preset lets its agent edit files and run any command as you, without asking and with no sandbox. A preset's
reviewer must record its verdict. An API error costs no round: a passing one is waited out, and a lasting one ends the run.

A plain command runs in its work package's workspace, with the prompt on stdin, and with KITTY_WP, KITTY_CONTEXT and
KITTY_PROMPT_FILE set. An implementer that exits 0 is handed in. A reviewer's verdict is the one that it recorded;
failing that, exit 0 approves, and exit 1 rejects with its output as the note. Anything else is a failure.

Watch the agents with git kitty output --follow. Ctrl-C or git kitty stop ends them, and running it again carries on.

  git kitty run --all --with claude --review-with codex --land
  git kitty run --mission login --implementer ./implement.sh --reviewer ./review.sh --merge`
}

func (c *runCmd) action() action {
	return inProject(func(s *session, st *store.Store) (*runner.Result, error) {
		ctx, stop := shell.UntilInterrupted(s.ctx)
		defer stop()
		st.Repo.SetContext(ctx)
		view := &runView{s: s, store: st, all: c.All, live: liveView{out: s.log}}
		return runner.Run(ctx, st, runner.Request{
			Subject:     c.subject(),
			All:         c.All,
			Idea:        c.Idea,
			Yes:         c.Yes,
			With:        c.With,
			ReviewWith:  c.ReviewWith,
			Implementer: c.Implementer,
			Reviewer:    c.Reviewer,
			Land:        c.Land,
			Merge:       c.Merge,
			Jobs:        c.Jobs,
			Rounds:      c.Rounds,
			Limit:       project.Minutes(c.Timeout).Duration(),
			Budget:      c.Budget,
			NotBulkEdit: c.AcknowledgeNotBulkEdit,
			Observe:     view.observe,
			Tick:        view.draw,
		})
	}, c.showSummary)
}

func (c *runCmd) showSummary(out *screen.Screen, r *runner.Result) {
	showLandedByRun(out, r)
	showRequests(out, r.Requests, false)
	isComplete := r.Failure() == nil && len(r.Waiting) == 0
	switch {
	case !isComplete || len(r.Landed) > 0:
	case c.All && len(r.Jobs) == 0:
		out.Line("There is nothing for an agent to do.")
	case c.All:
		out.Line("All work is approved.")
	default:
		out.Line("All work of %s is approved.", r.Mission)
	}
	showWaiting(out, r.Waiting)
	if len(r.Jobs) > 0 {
		out.Line("%s", screen.Dim.Of(fmt.Sprintf("Agents took %s: %s.", text.Count(len(r.Jobs), "turn"), r.Usage)))
	}
	out.Next(r.Next)
}

func showLandedByRun(out *screen.Screen, r *runner.Result) {
	if len(r.Merged) > 0 {
		out.Line("Landed %s.", screen.Green.Of(text.List(r.Merged)))
		return
	}
	byMission := map[string][]status.Code{}
	for _, work := range r.Landed {
		byMission[work.Mission] = append(byMission[work.Mission], work.WP)
	}
	for _, mission := range slices.Sorted(maps.Keys(byMission)) {
		out.Line("Landed %s of %s.", screen.Green.Of(text.List(byMission[mission])), mission)
	}
}

func showWaiting(out *screen.Screen, all []runner.Waiting) {
	if len(all) == 0 {
		return
	}
	out.Line("%s", screen.Bold.Of("Waiting"))
	for _, w := range all {
		const mostDetailLines = 6
		showNeed(out, w.Reason, w.Name, w.Detail, w.Command, mostDetailLines)
	}
}
