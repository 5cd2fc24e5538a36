package runner

import (
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/guide"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/questions"
	"github.com/git-kitty/git-kitty/pkg/internal/playbook"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

// plan has the agent take one of the guided steps. The step that ends in a plan also puts that to a person.
func (w *worker) plan() error {
	m, decisions, err := w.readMission()
	if err != nil {
		return err
	}
	if m.Workable() == nil && stageOf(m, decisions) != awaitsRevision { // it was finalized by hand, or just before a kill
		return w.putPlan(m, decisions)
	}
	kind, err := playbook.Load(m.RulesRoot(), m.Plan.Type)
	if err != nil {
		return err
	}
	step, err := w.nextStep(m, kind)
	if err != nil {
		return err
	}
	promptFile, err := w.writeStepPrompt(m, kind, step, decisions)
	if err != nil {
		return err
	}
	checkout := w.s.WorktreeAround(m.Root())
	before := stateOf(checkout)
	if err := w.call(assignment{dir: m.Root(), promptFile: promptFile}); err != nil {
		return err
	}
	if strays := before.changedIn(m, checkout); len(strays) > 0 {
		w.s.Note(fault.Warn(fault.OwnershipViolation, "while %s was being planned, %s changed in your checkout; if that was the agent, nobody has reviewed it", m.Slug, text.List(strays)))
	}
	if m, err = w.s.Read(w.mission); err != nil {
		return err
	}
	w.endIfCutShort(m)
	switch {
	case w.isOver():
		return nil
	case step.Checks(playbook.Finalized):
		return w.finalize()
	}
	return w.report(step)
}

// nextStep passes over the steps that come before the spec.
func (w *worker) nextStep(m *store.Mission, kind *playbook.Type) (playbook.Step, error) {
	spec := slices.IndexFunc(kind.Steps, func(step playbook.Step) bool { return step.Action == "specify" })
	last := slices.IndexFunc(kind.Steps, func(step playbook.Step) bool { return step.Checks(playbook.Finalized) })
	if last < 0 {
		return playbook.Step{}, fault.InFile(fault.MissionTypeInvalid, kind.File, 0, "no step ends in a finalized plan, so run cannot plan it")
	}
	if m.Workable() == nil {
		return kind.Steps[last], nil
	}
	for passed := -1; ; {
		directions, err := guide.Query(w.s, w.subject())
		if err != nil {
			return playbook.Step{}, err
		}
		at := slices.IndexFunc(kind.Steps, func(step playbook.Step) bool { return directions.Step != nil && step.ID == *directions.Step })
		switch {
		case at < 0 || at > last:
			return kind.Steps[last], nil
		case at >= spec || at == passed: // the latter has a guard, so it takes work after all
			return kind.Steps[at], nil
		}
		passed = at
		if _, err := guide.Advance(w.ctx, w.s, guide.AdvanceRequest{Subject: w.subject(), Result: guide.Success, Note: "passed over"}); err != nil {
			return playbook.Step{}, err
		}
	}
}

func (w *worker) writeStepPrompt(m *store.Mission, kind *playbook.Type, step playbook.Step, decisions []*questions.Decision) (string, error) {
	prompted, err := guide.Prompt(w.s, guide.PromptRequest{Selector: w.subject().Selector, Action: step.ID, Request: ideaOf(m)})
	if err != nil {
		return "", err
	}
	brief := &playbook.Brief{Step: step.ID, Dir: m.Dir(), Answers: questions.Answers(decisions, "")}
	if w.last.Outcome == refused {
		brief.Setback = w.last.Detail
	}
	footer, err := kind.Prompt("_unattended", brief)
	if err != nil {
		return "", err
	}
	return w.s.WriteDerived(m.Slug, "prompts/run-"+step.ID+".md", []byte(strings.TrimSpace(prompted.Text)+"\n\n"+string(footer)))
}

// report ends a step, if its guards let it.
func (w *worker) report(step playbook.Step) error {
	directions, err := guide.Query(w.s, w.subject())
	if err != nil {
		return err
	}
	hasReportedItself := directions.Step == nil || *directions.Step != step.ID
	if hasReportedItself {
		w.end(planned, step.ID)
		return nil
	}
	advanced, err := guide.Advance(w.ctx, w.s, guide.AdvanceRequest{Subject: w.subject(), Result: guide.Success})
	switch {
	case err != nil:
		return err
	case advanced.Failure() != nil:
		w.end(refused, advanced.Failure().Message)
	case advanced.Question != nil:
		w.end(parked, *advanced.Question)
	default:
		w.end(planned, step.ID)
	}
	return nil
}

// finalize stands in for a report on the last step, which would claim work before the plan is accepted.
func (w *worker) finalize() error {
	_, err := workflow.Finalize(w.s, workflow.FinalizeRequest{Subject: w.subject()})
	if err != nil && w.ctx.Err() != nil {
		return err
	}
	if err != nil {
		w.end(refused, err.Error())
		return nil
	}
	m, decisions, err := w.readMission()
	if err != nil {
		return err
	}
	return w.putPlan(m, decisions)
}

func (w *worker) readMission() (*store.Mission, []*questions.Decision, error) {
	m, err := w.s.Read(w.mission)
	if err != nil {
		return nil, nil, err
	}
	decisions, err := questions.Of(m)
	return m, decisions, err
}

func (w *worker) putPlan(m *store.Mission, decisions []*questions.Decision) error {
	w.end(planned, text.Count(len(m.Plan.WPs), "work package"))
	_, err := askToAccept(m, string(w.agent.Name), decisions)
	return err
}
