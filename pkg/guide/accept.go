package guide

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/decision"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/playbook"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/merge"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

// Acceptance says whether a mission is ready to land.
type Acceptance struct {
	Mission string `json:"mission_slug"`
	Type    string `json:"mission_type"`
	Ready   bool   `json:"ready"`
	// Problems stand between the mission and landing.
	Problems []fault.Problem `json:"problems"`
	// Forced and SelfApproved are for whoever lands it to weigh. They cannot be undone, so they do not block.
	Forced       []Forced      `json:"forced_moves"`
	SelfApproved []status.Code `json:"self_approved_wps"`
	Trace        []Trace       `json:"trace"`
	Next         string        `json:"next_command"`
	fault.Outcome
	fault.Notes
}

// Forced is a move that overrode the rules.
type Forced struct {
	WP   status.Code  `json:"wp_id"`
	To   status.State `json:"to_lane"`
	By   status.Actor `json:"actor"`
	Note string       `json:"note"`
}

// Trace leads from a requirement to the work that meets it.
type Trace struct {
	plan.Requirement
	WPs []Evidence `json:"work_packages"`
}

// Evidence is what is on record of one work package.
type Evidence struct {
	WP       status.Code  `json:"wp_id"`
	State    status.State `json:"lane"`
	Commit   string       `json:"approved_commit"`
	Reviewer status.Actor `json:"approved_by"`
}

// Accept lists all that stands between the selected mission and landing. It
// changes nothing. Unless lenient, a mission that is not ready is a failure.
func Accept(ctx context.Context, s *store.Store, sel binding.Selector, lenient bool) (*Acceptance, error) {
	m, kind, err := find(s, sel)
	if err != nil {
		return nil, err
	}
	a, err := accept(ctx, s, m, kind)
	if err == nil && !a.Ready && !lenient {
		a.Fail(fault.New(fault.MissionNotReady, "%s is not ready: it has %s", m.Slug, text.Count(len(a.Problems), "problem")).Try(a.Next))
	}
	return a, err
}

func accept(ctx context.Context, s *store.Store, m *store.Mission, kind *playbook.Type) (*Acceptance, error) {
	a := &Acceptance{Mission: m.Slug, Type: kind.Name}
	a.checkWork(ctx, s, m, kind)
	for _, name := range kind.Artifacts {
		if !m.Plan.Task {
			a.add(checkFile(m, kind, playbook.Guard{File: name}))
		}
	}
	a.add(a.checkDecisions(m))
	a.checkCriteria(m)
	if err := cmp.Or(a.trace(m), a.weigh(m)); err != nil {
		return nil, err
	}
	switch a.Ready = len(a.Problems) == 0; {
	case !a.Ready:
		a.Next = cmp.Or(a.Problems[0].Hint, m.Command("status"))
	case m.Open():
		a.Next = spell.Command(m, agenda.Action{Kind: agenda.Land}, actor.Actor{})
	}
	return a, nil
}

func (a *Acceptance) add(err error) {
	if err != nil {
		a.Problems = append(a.Problems, fault.AsProblem(err))
	}
}

func (a *Acceptance) checkWork(ctx context.Context, s *store.Store, m *store.Mission, kind *playbook.Type) {
	if len(m.Plan.WPs) == 0 && !kind.HasWork() {
		return
	}
	if err := m.Workable(); err != nil {
		a.add(err)
		return
	}
	for _, wp := range m.Plan.Unfinished(m.Board) {
		a.add(fault.New(fault.MissionNotReady, "%s is %s, and not approved", wp.Code, m.Of(wp).State).With(fault.Details{WP: string(wp.Code)}).Try(workflow.NextStep(m, wp)))
	}
	a.checkLandings(m)
	if len(a.Problems) > 0 || !m.Open() {
		return
	}
	forecast, err := merge.Run(ctx, s, merge.Request{Selector: binding.Selector{Mission: m.Slug}, DryRun: true, PR: m.ViaRequests()})
	if a.add(err); err == nil {
		a.Problems = append(a.Problems, forecast.NotReady...)
		for _, c := range forecast.Conflicts {
			a.Note(fault.Warn(fault.MergeConflict, "%s will conflict with %s in %s", c.WP, c.With, text.List(c.Paths)))
		}
	}
}

// checkLandings adds the work that is done, but no longer in the target.
func (a *Acceptance) checkLandings(m *store.Mission) {
	now, err := situation.Of(m)
	if err != nil {
		a.add(err)
		return
	}
	for _, wp := range m.Plan.WPs {
		if problem := situation.LeftTarget(m, now, wp); problem != nil {
			a.add(problem)
		}
	}
}

func (a *Acceptance) checkDecisions(m *store.Mission) error {
	all, err := decision.Of(m)
	if err != nil {
		return err
	}
	markers, err := decision.Markers(m, all, plan.SpecFile, plan.PlanFile, plan.TasksFile, "research.md", "data-model.md", "quickstart.md")
	for _, d := range all {
		marked := slices.ContainsFunc(markers, func(mark decision.Marker) bool { return mark.Decision == d })
		if d.Status == decision.Open || d.Status == decision.Deferred && marked {
			a.add(fault.New(fault.DecisionOpen, "the decision %s is %s: %s; answer it with: %s --final-answer ANSWER",
				d.ID, d.Status, text.Line(d.Text), m.Command("decision", "resolve", d.ID)).Try(m.Command("decision", "list")))
		} else if d.Status == decision.Deferred {
			a.Note(fault.Warn(fault.DecisionOpen, "the decision %s was deferred, and no document waits for it: %s", d.ID, text.Line(d.Text)))
		}
	}
	for _, mark := range markers {
		if mark.Decision == nil {
			a.add(fault.InFile(fault.DecisionNotFound, filepath.Join(m.Folder.Path, mark.File), mark.Line, "waits for the decision %s, which the mission does not have", mark.ID).
				Try(m.Command("decision", "list")))
		}
	}
	return err
}

func (a *Acceptance) trace(m *store.Mission) error {
	spec, err := m.Folder.Read(plan.SpecFile)
	for _, requirement := range plan.Requirements(spec) {
		t, covered := Trace{Requirement: requirement}, false
		for _, wp := range m.Plan.Covering(requirement.ID) {
			approval := cmp.Or(m.Of(wp).Approval, &status.Revision{})
			t.WPs = append(t.WPs, Evidence{wp.Code, m.Of(wp).State, approval.Commit, approval.By})
			covered = covered || m.Of(wp).State != status.Canceled
		}
		switch a.Trace = append(a.Trace, t); {
		case covered, !requirement.Functional(), len(m.Plan.WPs) == 0:
		case len(t.WPs) > 0:
			a.Note(fault.Warn(fault.RequirementUncovered, "%s is not met: the work on it was canceled", requirement.ID))
		default:
			a.add(fault.InFile(fault.RequirementUncovered, filepath.Join(m.Folder.Path, plan.SpecFile), requirement.Line,
				"no work package covers %s; add it to the requirement_refs of one, and finalize", requirement.ID).Try(m.Command("finalize")))
		}
	}
	return err
}

func (a *Acceptance) weigh(m *store.Mission) error {
	events, err := m.Events()
	for _, e := range events {
		if e.Overrides() {
			a.Forced = append(a.Forced, Forced{e.Code, e.To, e.Actor, e.Reason})
			a.Note(fault.Warn(fault.MoveForced, "%s forced %s to %s: %s", e.Actor, e.Code, e.To, text.Line(e.Reason)))
		}
	}
	for _, wp := range m.Plan.WPs {
		if st := m.Of(wp); st.SelfApproved() {
			a.SelfApproved = append(a.SelfApproved, wp.Code)
			a.Note(fault.Warn(fault.SelfApproval, "%s is self-approved: %s wrote it and approved it", wp.Code, st.Approval.By))
		}
	}
	return err
}
