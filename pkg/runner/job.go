package runner

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/questions"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/rounds"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/transcript"
	"github.com/git-kitty/git-kitty/pkg/internal/shell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

// worker carries out one job, with a store of its own. The job is over once it has an Outcome.
type worker struct {
	run *runner
	Job
	agent   agent
	mission store.Name
	// id is the work package's, and is empty for planning.
	id status.ID
	// last is the work's job before this one.
	last                           Job
	isLastRound, hasOnlyConflicted bool

	ctx context.Context
	s   *store.Store
	// ending and output are those of the agent's latest turn, and kind what that means.
	ending rounds.Ending
	kind   rounds.Kind
	output shell.Outcome
}

func (w *worker) do() {
	err := w.withStore()
	switch {
	case err == nil:
	case fault.Is(err, fault.AlreadyClaimed):
		w.end(taken, err.Error())
	case w.ctx.Err() != nil:
		w.end(stopped, "")
	default:
		w.kind = rounds.Hopeless
		w.end(failed, err.Error())
		w.hint = fault.From(err).Hint
	}
}

func (w *worker) withStore() (err error) {
	if w.s, err = store.Open(w.run.root); err != nil {
		return err
	}
	defer w.s.Close()
	defer func() { w.warnings = w.s.Noted() }()
	w.s.Repo.SetContext(w.ctx)
	switch w.Role {
	case review:
		return w.review()
	case planning:
		return w.plan()
	}
	return w.implement()
}

func (w *worker) end(outcome, detail string) { w.Outcome, w.Detail = outcome, detail }

func (w *worker) isOver() bool { return w.Outcome != "" }

// subject names the work package by its id, since a new plan may give it another code.
func (w *worker) subject() workflow.Subject {
	return workflow.Subject{
		Selector: binding.Selector{Mission: w.mission.Slug, WP: string(w.id)},
		Agent:    string(w.agent.Name),
		Role:     string(w.agent.Role),
	}
}

func (w *worker) find() (*store.Mission, *plan.WP, error) { return w.subject().FindWP(w.s) }

// endIfCutShort ends the job if its agent has asked a question, or has not finished its turn.
func (w *worker) endIfCutShort(m *store.Mission) {
	decisions, _ := questions.Of(m) // next and accept report an index that cannot be read
	question := questions.OpenFor(decisions, w.id)
	switch {
	case w.output.Interrupted:
		w.end(stopped, "")
	case question != nil:
		w.end(parked, question.Text)
	case w.kind == rounds.PassingError, w.kind == rounds.LastingError:
		w.end(apiError, w.complaint())
	case w.kind != rounds.Finished:
		w.end(failed, fmt.Sprintf("the %s %s; its output is in %s", w.agent.Role, w.output.Failure, w.OutputFile))
	}
}

// complaint returns an agent's own words on why it cannot work.
func (w *worker) complaint() string {
	const longest = 1 << 10
	if w.ending.Failure != nil {
		return text.Head(text.Safe(w.ending.Failure.Words), longest)
	}
	reader := transcript.Reader{Format: w.agent.Output}
	lines, _ := reader.ReadAll([]byte(w.output.Output))
	return cmp.Or(text.Tail(strings.Join(lines, "\n"), longest), "it "+w.output.Failure)
}

// lastWords returns how the agent ended its turn, or "" if it said nothing.
func (w *worker) lastWords() string {
	const longest = 2 << 10
	words := w.ending.LastWords
	if w.agent.Output == transcript.Text {
		words = w.output.Output
	}
	return strings.TrimSpace(text.Safe(text.Tail(words, longest)))
}

// setback returns what the agent should be told of its last job, or "".
func (w *worker) setback() string {
	switch {
	case w.last.Role != w.Role:
		return ""
	case w.last.Outcome == refused && w.Role == implement:
		return "\n## Your last hand-in was refused\n\n" + w.last.Detail + "\n"
	case w.last.Outcome == refused:
		return "\n## Your last turn left this undone\n\n" + w.last.Detail + "\n"
	case w.last.Outcome == failed && w.Role == implement:
		return "\n## Your last turn was cut short\n\nWhat it wrote is still in the workspace. Look at that first.\n"
	}
	return ""
}
