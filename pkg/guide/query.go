package guide

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/decision"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/playbook"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// Directions say where a mission stands, and what to do. A query's keys are a closed set.
type Directions struct {
	Kind    string  `json:"kind" jsonschema:"query; after a report, step, decision_required, blocked or terminal"`
	IsQuery bool    `json:"is_query"`
	Agent   *string `json:"agent"`
	Mission string  `json:"mission_slug"`
	Type    string  `json:"mission"`
	// State is the step that the mission is at, or not_started, blocked or done.
	State     string  `json:"mission_state"`
	Timestamp string  `json:"timestamp"`
	Preview   *string `json:"preview_step"`

	Step      *string `json:"step_id"`
	Action    *string `json:"action"`
	WP        *string `json:"wp_id"`
	Workspace *string `json:"workspace_path"`
	Prompt    *string `json:"prompt_file"`

	Reason        *string   `json:"reason"`
	GuardFailures []string  `json:"guard_failures"`
	Progress      *Progress `json:"progress"`
	Run           *string   `json:"run_id"`

	Decision *string  `json:"decision_id"`
	Key      *string  `json:"input_key"`
	Question *string  `json:"question"`
	Options  []string `json:"options"`

	Origin Origin `json:"origin"`
}

// Origin holds what the closed set of keys has no room for.
type Origin struct {
	Next string `json:"next_command"`
	fault.Notes
}

// Note adds warnings.
func (d *Directions) Note(warnings ...fault.Warning) { d.Origin.Note(warnings...) }

// Noted returns the warnings.
func (d *Directions) Noted() []fault.Warning { return d.Origin.Warnings }

// Progress counts a mission's work packages.
type Progress struct {
	Total      int     `json:"total_wps"`
	Done       int     `json:"done_wps"`
	Approved   int     `json:"approved_wps"`
	ForReview  int     `json:"for_review_wps"`
	InProgress int     `json:"in_progress_wps"`
	Planned    int     `json:"planned_wps"`
	Weighted   float64 `json:"weighted_percentage"`
}

func progress(m *store.Mission) *Progress {
	if len(m.Plan.WPs) == 0 {
		return nil
	}
	var states []status.State
	n := map[status.State]int{}
	for _, wp := range m.Plan.WPs {
		states = append(states, m.Of(wp).State)
		n[m.Of(wp).State]++
	}
	return &Progress{
		len(states), n[status.Done], n[status.Approved], n[status.ForReview] + n[status.InReview],
		n[status.InProgress] + n[status.Claimed], n[status.Planned], math.Round(status.Progress(states)*10) / 10,
	}
}

func optional[S ~string](s S) *string {
	if s == "" {
		return nil
	}
	return new(string(s))
}

// Query says what is next for the selected mission, and records nothing.
func Query(s *store.Store, sub workflow.Subject) (*Directions, error) {
	m, kind, err := find(s, sub.Selector)
	if err != nil {
		return nil, err
	}
	if err := needSteps(m, kind); err != nil {
		return nil, err
	}
	d, prompt, err := direct(s, m, kind, situation.Named(sub.Agent, "").Name)
	if err != nil {
		return nil, err
	}
	if d.Kind, d.IsQuery = "query", true; prompt != nil {
		// A query leaves the checkout alone, so its prompt is kept with the caches.
		name := path.Join(places.Prompts, m.Slug, d.promptName())
		if err := files.Write(s.Repo.CommonDir, name, prompt); err != nil {
			d.Note(fault.Warn(fault.From(err).Code, "the prompt could not be written: %v", err))
		} else {
			d.Prompt = new(filepath.Join(s.Repo.CommonDir, name))
		}
	}
	return d, nil
}

// promptName differs between agents, since the commands in a prompt name theirs.
func (d *Directions) promptName() string {
	var parts []string
	for _, part := range []*string{d.WP, d.Step, d.Agent} {
		if part != nil {
			parts = append(parts, fmt.Sprintf("%.40s", text.Kebab(*part)))
		}
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), "-") + ".md"
}

// direct returns the directions for a mission as it stands, and the prompt if there is anything to do.
func direct(s *store.Store, m *store.Mission, kind *playbook.Type, agent status.Actor) (d *Directions, prompt []byte, err error) {
	d = &Directions{
		Agent: optional(agent), Mission: m.Slug, Type: kind.Name, Timestamp: status.Stamp(s.Now()), Progress: progress(m), Run: &m.ID,
		Origin: Origin{Next: m.Command("next", "--agent="+cmp.Or(string(agent), "NAME"), "--result", Success)},
	}
	switch at := locate(m, kind, lastReport(m, "").Walk); {
	case at.working:
		prompt, err = d.directWork(s, m, kind, agent)
	case at.step == nil:
		err = d.conclude(m, agent)
	default:
		d.State, d.Step, d.Action, d.Workspace = at.step.ID, &at.step.ID, &at.step.Action, new(m.Root())
		if at.fresh {
			d.State, d.Preview = notStarted, &at.step.ID
		}
		prompt, err = stepPrompt(m, kind, at.step.Action, "")
	}
	if err != nil {
		return nil, nil, err
	}
	all, unreadable := decision.Of(m)
	if unreadable != nil {
		d.Note(fault.Warn(fault.From(unreadable).Code, "%v", unreadable))
	}
	if open := decision.FirstOpen(all); open != nil {
		d.Decision, d.Key, d.Question, d.Options = &open.ID, &open.Key, &open.Text, open.Options
	}
	if prompt == nil {
		return d, nil, nil
	}
	footer, err := kind.Prompt("_report", &playbook.Brief{Mission: m.Slug, Step: *d.Step, Report: d.Origin.Next})
	return d, slices.Concat([]byte(strings.TrimSpace(string(prompt))+"\n\n"), footer), err
}

// conclude gives the directions for a mission whose steps are all finished.
func (d *Directions) conclude(m *store.Mission, agent status.Actor) error {
	now, err := situation.Of(m)
	if err != nil {
		return err
	}
	if now.Finished() && now.Facts.Requests.Documents != agenda.Due {
		d.State, d.Reason, d.Origin.Next = finished, new("every step is finished"), ""
		if written, _ := m.Folder.Read(plan.RetrospectiveFile); written == nil && !m.Plan.Task { // this is only a suggestion
			d.Origin.Next = m.Command("retrospect", "create")
		}
		return nil
	}
	d.State, d.Reason = "accept", new("every step is finished, and the work is ready to land")
	who := situation.Named(string(agent), "")
	next := now.Next(who, nil)
	isWorkable := m.Workable() == nil
	switch {
	case !isWorkable:
		d.Origin.Next = m.Command("merge") // which says what is wrong
		return nil
	case next.Kind == agenda.AwaitRequests, next.Kind == agenda.AwaitPull, next.Kind == agenda.ShowBoard && now.Facts.Requests.InUse:
		d.Reason = new("every step is finished, and the work waits for its pull requests to be merged")
	case next.Kind == agenda.Resubmit:
		d.Reason = new("every step is finished, but a pull request was closed")
	case next.Kind == agenda.Land, next.Kind == agenda.Submit, next.Kind == agenda.BuildBranch:
		who.Named = false // anybody may land it
	case next.Kind == agenda.ResumeMerge:
		d.Reason = new("every step is finished, and a merge has stopped")
	default:
		d.Reason = new("every step is finished, but some of the work needs a new approval")
	}
	d.Origin.Next = spell.Command(m, next, who)
	return nil
}

// wait gives the directions for an agent that has nothing to take.
func (d *Directions) wait(m *store.Mission) error {
	now, err := situation.Of(m)
	if err != nil {
		return err
	}
	d.Origin.Next = m.Command("status")
	if next := now.Next(actor.Actor{}, nil); next.Kind == agenda.Submit {
		d.Origin.Next = spell.Command(m, next, actor.Actor{})
	}
	var waiting []string
	for _, wp := range m.Plan.Order() {
		switch state := m.Of(wp).State; {
		case now.IsTakenOut(wp):
			waiting = append(waiting, string(wp.Code)+" is no longer in "+m.Plan.Target+" and needs a new approval")
		case !state.Satisfies() && !state.Final():
			waiting = append(waiting, string(wp.Code)+" is "+string(state))
		}
	}
	d.Reason = new("no work package can be taken now: " + text.List(waiting))
	return nil
}

func (d *Directions) directWork(s *store.Store, m *store.Mission, kind *playbook.Type, agent status.Actor) ([]byte, error) {
	if _, err := s.Policy(m.Plan.Target); err != nil {
		return nil, err
	}
	d.State = boardState(m)
	t, err := taskFor(m, agent)
	if err != nil {
		return nil, err
	}
	if t.wp == nil {
		return nil, d.wait(m)
	}
	ws, err := workspace.Resolve(s, m, t.wp)
	if err != nil {
		return nil, err
	}
	d.Step, d.Action, d.WP, d.Workspace = &t.action, &t.action, optional(t.wp.Code), &ws.Path
	switch {
	case t.held && t.action == review:
		prompt, _, err := workflow.ReviewPrompt(s, m, t.wp, agent)
		return prompt, err
	case t.held && m.Of(t.wp).Start != nil:
		return workflow.ImplementPrompt(s, m, t.wp, agent)
	}
	take := m.Command(t.action, string(t.wp.Code), "--agent="+cmp.Or(string(agent), "NAME"))
	return kind.Prompt("take", &playbook.Brief{Mission: m.Slug, Step: t.action, WP: &playbook.Work{Code: string(t.wp.Code), Title: t.wp.Title, Finish: []string{take}}})
}
