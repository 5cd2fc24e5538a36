// Package guide leads a mission through the steps of its type: it says what is
// next, hands out the prompts, and judges whether the mission is ready to land.
package guide

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/playbook"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// StepReported is the type of the record that an agent's report leaves in the log.
const StepReported = "StepReported"

// report is one of those records, and when it was made.
type report struct {
	record.Report
	at string
}

// The values of mission_state that are no steps of a type, and the steps that the board issues.
const (
	notStarted = "not_started"
	finished   = "done"
	stuck      = "blocked"
	implement  = "implement"
	review     = "review"
)

func find(s *store.Store, sel binding.Selector) (*store.Mission, *playbook.Type, error) {
	m, err := sel.FindMission(s)
	if err != nil {
		return nil, nil, err
	}
	kind, err := playbook.Load(m.RulesRoot(), m.Plan.Type)
	return m, kind, err
}

// lastReport returns the latest report by an agent, or with none named, by anyone.
func lastReport(m *store.Mission, agent status.Actor) report {
	for _, entry := range slices.Backward(record.StepReported.In(m)) {
		if agent == "" || entry.Actor == agent {
			return report{Report: entry.Value, at: entry.At}
		}
	}
	return report{}
}

// position is where a mission stands in its type's steps.
type position struct {
	// step is nil once they are all finished, and while the board decides.
	step *playbook.Step
	// working is set while the board decides.
	working bool
	fresh   bool
}

// locate walks the steps in order until a work package has left planned. From
// then on the board decides, until all work is approved.
func locate(m *store.Mission, kind *playbook.Type, walk string) position {
	i := slices.IndexFunc(kind.Steps, func(s playbook.Step) bool { return s.ID == walk })
	if i = max(i, 0); walk == finished {
		i = len(kind.Steps)
	}
	begun := slices.ContainsFunc(m.Plan.WPs, func(wp *plan.WP) bool { return m.Of(wp).State != status.Planned })
	due := i == len(kind.Steps) || kind.Steps[i].IsWork() || kind.Steps[i].Checks(playbook.Accepted)
	switch {
	case m.Plan.Task: // it has no steps but its work
		return position{working: len(m.Plan.Unfinished(m.Board)) > 0}
	case m.Workable() == nil && len(m.Plan.Unfinished(m.Board)) > 0 && (begun || due):
		return position{working: true}
	case begun && !m.Open() && (walk == "" || kind.HasWork()):
		return position{}
	case begun && kind.HasWork():
		for j, step := range kind.Steps {
			if step.IsWork() {
				i = max(i, j+1)
			}
		}
	case begun && walk == "":
		i = len(kind.Steps) - 1
	}
	if i == len(kind.Steps) {
		return position{}
	}
	return position{step: &kind.Steps[i], fresh: walk == "" && !begun}
}

// boardState is Spec Kitty's one word for a board with unfinished work.
func boardState(m *store.Mission) string {
	state := stuck
	for _, wp := range m.Plan.Unfinished(m.Board) {
		switch m.Of(wp).State {
		case status.Planned, status.Claimed, status.InProgress:
			return implement
		case status.ForReview:
			state = review
		}
	}
	return state
}

// task is one work package's next step.
type task struct {
	action string
	wp     *plan.WP
	// held is set if the agent has it in hand already.
	held bool
}

// taskFor returns the first thing on an agent's agenda that is its own or anybody's
// to take. With no agent named, it is the work that anyone could take.
func taskFor(m *store.Mission, agent status.Actor) (task, error) {
	now, err := situation.Of(m)
	if err != nil {
		return task{}, err
	}
	for _, action := range now.Agenda(situation.Named(string(agent), "")) {
		held := agent != "" && action.Holder == agent
		switch {
		case action.Holder != "" && !held:
		case action.IsWork():
			return task{action: implement, wp: action.WP, held: held}, nil
		case action.IsReview():
			return task{action: review, wp: action.WP, held: held}, nil
		}
	}
	return task{}, nil
}

func needSteps(m *store.Mission, kind *playbook.Type) error {
	if m.Outdated {
		return m.Workable()
	}
	if len(kind.Steps) == 0 {
		return fault.InFile(fault.MissionTypeInvalid, kind.File, 0, "the mission type %s has no first step; list one under steps", kind.Name).Try(kind.EditCommand())
	}
	return nil
}
