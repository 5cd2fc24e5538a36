package cli

import (
	"fmt"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/oversight"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/shell"
	"github.com/git-kitty/git-kitty/pkg/store"
)

type outputCmd struct {
	Name string `arg:"" optional:"" name:"wp" help:"Work package's code, such as WP01, or a task's name. Without one, every agent of the run."`
	missionFlags
	Follow bool `short:"f" help:"Go on showing new lines until the work is over or the run ends."`
}

func (*outputCmd) Help() string {
	return `Shows what run's agents have printed in this clone. A line that starts with $ is a command, one with > another tool,
and one with ! an error. --json names the file that has each turn's output as it came.

  git kitty output WP01 --mission login --follow`
}

func (c *outputCmd) run(s *session, st *store.Store) (*oversight.Transcripts, error) {
	selector := c.selector()
	selector.WP = c.Name
	if !c.Follow {
		return oversight.Output(st, selector)
	}
	if s.json {
		return nil, fault.New(fault.Usage, "--follow is for people, and --json prints one object; give one of them").Try("git kitty output --json")
	}
	ctx, stop := shell.UntilInterrupted(s.ctx)
	defer stop()
	shown := "" // the file of the turn whose heading came last
	err := oversight.Follow(ctx, st, selector, func(from oversight.Agent, line string) {
		if from.OutputFile != shown {
			showTurnHeading(s.out, from)
			shown = from.OutputFile
		}
		s.out.Line("%s", line)
	})
	s.reported = err == nil && shown != ""
	return &oversight.Transcripts{}, err
}

func (c *outputCmd) action() action {
	return inProject(c.run, func(out *screen.Screen, r *oversight.Transcripts) {
		for _, turn := range r.Turns {
			showTurnHeading(out, turn.Agent)
			for _, line := range turn.Lines {
				out.Line("%s", line)
			}
		}
		if len(r.Turns) == 0 {
			out.Line("No agent of run has printed anything for that in this clone.")
		}
	})
}

func showTurnHeading(out *screen.Screen, a oversight.Agent) {
	out.Line("%s", screen.Bold.Of("== "+describeTurn(a)))
}

func describeTurn(a oversight.Agent) string {
	name := a.Mission
	if a.WP != nil {
		name = string(*a.WP) + " of " + name
	}
	return strings.TrimSuffix(fmt.Sprintf("%s: %s, round %d, %s", name, a.Role, a.Round, a.Preset), ", ")
}
