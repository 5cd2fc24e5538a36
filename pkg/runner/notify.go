package runner

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/shell"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// notifier calls run.notify_command, for one event at a time, and beside the run.
type notifier struct {
	s    *store.Store
	line string
	// told is what has needed a person, and still does.
	told map[Waiting]bool
	// last is closed when the latest call has ended. failure is then the first that went wrong, if any.
	last    chan struct{}
	failure string
}

// tellPerson passes on each thing in a mission that has come to need one.
func (r *runner) tellPerson(ms *mission) {
	n := r.notifier
	if n.line == "" {
		return
	}
	needs := slices.DeleteFunc(r.waiting(ms), func(w Waiting) bool { return !w.needsPerson() })
	needs = append(needs, r.silentAgents(ms)...)
	isLanding := ms.landing.isRunning // that may only fail again
	maps.DeleteFunc(n.told, func(w Waiting, _ bool) bool {
		return w.Mission == ms.name.Slug && !slices.Contains(needs, w) && !isLanding
	})
	for _, need := range needs {
		if !n.told[need] {
			n.told[need] = true
			n.send(need, need.Name+": "+need.Detail)
		}
	}
}

func (r *runner) silentAgents(ms *mission) []Waiting {
	var silent []Waiting
	for _, wp := range ms.m.Plan.WPs {
		if ms.of(wp).isRunning() && lanes.IsSilent(ms.m, wp, ms.now.Policy.StaleAfter) {
			silent = append(silent, Waiting{
				Mission: ms.name.Slug,
				WP:      wp.Code,
				Name:    spell.Name(ms.m, wp),
				Reason:  string(agenda.StaleClaim),
				Detail:  "its agent has been silent for " + ms.now.Policy.StaleAfter.String(),
				Command: spell.On(ms.m, wp, "output"),
			})
		}
	}
	return silent
}

// send gives the words as variables, so that no agent's text is ever part of a command line.
func (n *notifier) send(event Waiting, message string) {
	const limit, longest = 30 * time.Second, 4 << 10
	command := shell.Command{
		Line: n.line,
		Dir:  n.s.Home(),
		Env: append(git.Environ(),
			"KITTY_EVENT="+event.Reason,
			"KITTY_MISSION="+event.Mission,
			"KITTY_WP="+string(event.WP),
			"KITTY_MESSAGE="+text.Head(text.Safe(message), longest),
			"KITTY_COMMAND="+event.Command,
		),
		Limit:      limit,
		OutputFile: n.s.OutputFile("", "notify"),
	}
	before, done := n.last, make(chan struct{})
	n.last = done
	go func() {
		defer close(done)
		if before != nil {
			<-before
		}
		outcome, err := command.Run(context.Background())
		switch {
		case n.failure != "":
		case err != nil:
			n.failure = "could not be run: " + err.Error()
		case outcome.Failure != "":
			n.failure = outcome.Failure + ": " + text.Line(text.Tail(outcome.Output, longest))
		}
	}()
}

// finish tells of the run's end, and waits for every call.
func (n *notifier) finish(result *Result) {
	if n.line == "" {
		return
	}
	message := fmt.Sprintf("The run has ended: %d landed, %d waiting; %s.", len(result.Landed), len(result.Waiting), result.Usage)
	end := Waiting{Mission: result.Mission, Reason: "end", Command: result.Next}
	if failure := result.Failure(); failure != nil {
		message += "\n" + failure.Message
		end.Command = failure.Hint
	}
	n.send(end, message)
	<-n.last
	if n.failure != "" {
		n.s.Note(fault.Warn(fault.NotifyFailed, "run.notify_command %s", n.failure))
	}
}
