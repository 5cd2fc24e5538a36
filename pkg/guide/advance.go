package guide

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/decision"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/playbook"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// What an agent can report of a step.
const (
	Success = "success"
	Failed  = "failed"
	Blocked = "blocked"
)

// AdvanceRequest reports on the step that a query would name for the agent.
type AdvanceRequest struct {
	workflow.Subject
	Result   string `json:"result" jsonschema:"success, failed or blocked"`
	Note     string `json:"note,omitempty" jsonschema:"what went wrong, or a word for the reviewer"`
	Answer   string `json:"answer,omitempty" jsonschema:"resolves the open decision first"`
	Decision string `json:"decision_id,omitempty" jsonschema:"the decision to answer, if not the oldest open one"`
}

// Advanced is the next step, or what blocks it.
type Advanced struct {
	Directions
	fault.Outcome
}

// advancer carries out one report.
type advancer struct {
	AdvanceRequest
	ctx   context.Context
	s     *store.Store
	m     *store.Mission
	kind  *playbook.Type
	agent status.Actor
	// walk is the step of the mission's type that it is at.
	walk string
	// ended is the step that is reported on, and problems are what keeps the agent in it.
	ended    invocation
	problems []fault.Problem
	// undecided is set if a person has to answer first.
	undecided bool
}

// Advance takes a mission exactly one step on for an agent, or says what blocks that.
func Advance(ctx context.Context, s *store.Store, req AdvanceRequest) (*Advanced, error) {
	a := &advancer{AdvanceRequest: req, ctx: ctx, s: s, agent: situation.Named(req.Agent, "").Name}
	a.Agent = string(a.agent)
	if a.agent == "" || !slices.Contains([]string{Success, Failed, Blocked}, req.Result) {
		return nil, fault.New(fault.Usage, "a report needs --agent, and a --result of success, failed or blocked").Try("git kitty help next")
	}
	var err error
	if a.m, a.kind, err = find(s, req.Selector); err != nil {
		return nil, err
	}
	a.Selector = binding.Selector{Mission: a.m.Slug}
	if err := needSteps(a.m, a.kind); err != nil {
		return nil, err
	}
	if err := a.answer(); err != nil {
		return nil, err
	}
	seen := lastReport(a.m, "").Walk
	if err := a.end(seen); err != nil {
		return nil, err
	}
	issued := task{}
	if a.passed() && locate(a.m, a.kind, a.walk).working {
		if issued, err = a.take(); err != nil {
			return nil, err
		}
	}
	if err := a.record(seen, issued); err != nil {
		return nil, err
	}
	if err := a.ended.write(s, a.m, a.agent, a.Result == Success && a.passed()); err != nil {
		return nil, err
	}
	return a.reply(issued)
}

func (a *advancer) passed() bool { return len(a.problems) == 0 && !a.undecided }

func (a *advancer) block(err error) {
	if err != nil {
		a.problems = append(a.problems, fault.AsProblem(err))
	}
}

func (a *advancer) reread() (err error) {
	a.m, err = a.s.Read(a.m.Name())
	return err
}

func (a *advancer) about(wp *plan.WP) workflow.Subject {
	return workflow.Subject{Selector: binding.Selector{Mission: a.m.Slug, WP: string(wp.Code)}, Agent: a.Agent}
}

func (a *advancer) answer() error {
	if a.Answer == "" {
		return nil
	}
	all, err := decision.Of(a.m)
	if open := decision.FirstOpen(all); open != nil {
		a.Decision = cmp.Or(a.Decision, open.ID)
	}
	if err == nil {
		_, err = decision.Close(a.s, decision.CloseRequest{Subject: a.Subject, ID: a.Decision, Outcome: decision.Resolved, Closure: decision.Closure{Answer: a.Answer}})
	}
	return cmp.Or(err, a.reread())
}

// end judges the step that is reported on, and moves the walk past it if it is over.
func (a *advancer) end(walk string) error {
	at, mine := locate(a.m, a.kind, walk), lastReport(a.m, a.agent)
	a.walk = walk
	var err error
	switch issued := a.m.Plan.ByID(mine.NextWP); {
	case at.working, issued != nil: // the verdict that ends the work also ends its step
		if issued != nil {
			a.ended = invocation{mine.Next, issued.Code, mine.at}
		}
		err = a.endWork(mine)
	case at.step != nil:
		a.ended = invocation{at.step.ID, "", lastReport(a.m, "").at}
		err = a.endStep(at.step)
	case mine.Next != "": // the merge that ends the mission also ends its step
		a.ended = invocation{mine.Next, "", mine.at}
	}
	if a.Result != Success && a.ended.step != "" {
		a.block(fault.New(fault.StepBlocked, "%s was reported as %s; deal with the cause, and report again", a.ended.step, a.Result).Try(a.m.Command("next", "--agent="+a.Agent)))
	}
	return cmp.Or(err, a.reread())
}

func (a *advancer) endStep(step *playbook.Step) error {
	if a.Result != Success {
		return nil
	}
	if a.problems = failedGuards(a.ctx, a.s, a.m, a.kind, step); a.problems != nil {
		return nil
	}
	all, err := decision.Of(a.m)
	if a.undecided = decision.FirstOpen(all) != nil; err != nil || a.undecided {
		return err
	}
	if question := awaitedApproval(a.m, step, all); question != nil && a.Answer != "" {
		a.block(fault.New(fault.StepBlocked, "%s was not approved; revise the work, and report again", step.ID).Try(a.m.Command("decision", "list")))
	} else if a.undecided = question != nil; a.undecided {
		_, err = decision.Ask(a.s, decision.AskRequest{Subject: a.Subject, Question: *question})
	} else {
		a.walk = cmp.Or(a.kind.After(step.ID), finished)
	}
	return err
}

// endWork hands in what the agent holds, if it has not done so itself. A review never ends without a verdict.
func (a *advancer) endWork(mine report) error {
	t, err := taskFor(a.m, a.agent)
	if err != nil || !t.held {
		return err
	}
	st := a.m.Of(t.wp)
	if t.action == implement && (st.Start == nil || a.hasNews(t.wp, mine)) {
		return nil
	}
	if a.ended.wp != t.wp.Code || a.ended.step != t.action {
		a.ended = invocation{t.action, t.wp.Code, st.At}
	}
	move := workflow.MoveRequest{Subject: a.about(t.wp), To: string(status.ForReview), Note: a.Note}
	switch {
	case t.action == review && a.Result == Success:
		a.block(fault.New(fault.StepBlocked, "the review of %s has no verdict; approve it or reject it", t.wp.Code).Try(a.m.Command("review", string(t.wp.Code), "--agent="+a.Agent)))
	case t.action == implement && a.Result == Success:
		_, err := workflow.Move(a.ctx, a.s, move)
		a.block(err)
	case t.action == implement && a.Result == Blocked:
		move.To, move.Note = string(status.Blocked), cmp.Or(a.Note, "reported as blocked")
		_, err := workflow.Move(a.ctx, a.s, move)
		return err
	}
	return nil
}

// hasNews reports whether work came back rejected, and the agent has neither been told nor acted on it.
func (a *advancer) hasNews(wp *plan.WP, mine report) bool {
	rejection := a.m.Of(wp).Rejection
	if rejection == nil || mine.NextWP == wp.ID && mine.Next == implement && mine.at > rejection.At {
		return false
	}
	change, err := workspace.Current(a.s, a.m, wp)
	return err != nil || string(change.Tip) == rejection.Commit // issuing the step will say what is wrong
}

// take claims the agent's next work. If another agent is quicker, it chooses again.
func (a *advancer) take() (task, error) {
	if _, err := a.s.Policy(a.m.Plan.Target); err != nil {
		return task{}, err
	}
	for range len(a.m.Plan.WPs) + 1 {
		t, err := taskFor(a.m, a.agent)
		if err != nil || t.wp == nil {
			return task{}, err
		}
		var refusal error
		if t.action == review {
			_, refusal = workflow.Review(a.ctx, a.s, workflow.ReviewRequest{Subject: a.about(t.wp)})
		} else {
			_, refusal = workflow.Implement(a.ctx, a.s, workflow.ImplementRequest{Subject: a.about(t.wp)})
		}
		if err := a.reread(); err != nil {
			return task{}, err
		}
		now, err := taskFor(a.m, a.agent)
		if err != nil {
			return task{}, err
		}
		isSame := now.wp != nil && now.wp.ID == t.wp.ID && now.action == t.action
		if isSame && (now.held || refusal != nil) {
			a.block(refusal)
			return now, nil
		}
	}
	return task{}, nil
}

// record puts the report in the log, unless a guard stopped it or it changed nothing.
func (a *advancer) record(seen string, issued task) (err error) {
	if a.Result == Success && !a.passed() && a.walk == seen || a.ended.step == "" && issued.wp == nil {
		return nil
	}
	a.m, err = a.s.Update(a.m, a.agent, func(tx *store.Tx) error {
		r := record.Report{Step: a.ended.step, Result: a.Result, Note: strings.TrimSpace(a.Note), Walk: a.walk}
		if now := lastReport(tx.Mission, "").Walk; now != seen { // another agent has reported the same step
			r.Walk = now
		}
		if at := locate(tx.Mission, a.kind, r.Walk); issued.wp != nil {
			r.Next, r.NextWP = issued.action, issued.wp.ID
		} else if at.step != nil {
			r.Next, r.Walk = at.step.ID, at.step.ID
		}
		tx.Add(record.StepReported.New(r))
		return nil
	})
	return err
}

func (a *advancer) reply(issued task) (*Advanced, error) {
	d, prompt, err := direct(a.s, a.m, a.kind, a.agent)
	if err != nil {
		return nil, err
	}
	r := &Advanced{Directions: *d}
	if r.State == notStarted {
		r.State, r.Preview = *r.Preview, nil
	}
	if prompt != nil {
		file, err := a.s.WriteDerived(a.m.Slug, path.Join("prompts", d.promptName()), prompt)
		if r.Prompt = &file; err != nil {
			return nil, err
		}
	}
	if a.passed() && issued.wp == nil && locate(a.m, a.kind, a.walk).working {
		a.block(fault.New(fault.NoReadyWP, "the report is taken, but %s", *cmp.Or(r.Reason, new("other agents took the work that was ready"))).Try(a.m.Command("status")))
	}
	switch {
	case len(a.problems) > 0:
		for _, p := range a.problems {
			r.GuardFailures = append(r.GuardFailures, p.Message)
		}
		e := fault.Join(a.problems)
		r.Kind, r.Reason = stuck, &e.Message
		r.Fail(fault.New(fault.StepBlocked, "%s", e.Message).Try(cmp.Or(e.Hint, a.m.Command("status"))))
	case a.undecided:
		r.Kind, r.Origin.Next = "decision_required", r.Origin.Next+" "+text.Command("--decision-id", *r.Decision)+` --answer "$ANSWER"`
	case prompt == nil:
		r.Kind = "terminal"
	default:
		r.Kind, r.State = "step", *r.Step
	}
	return r, nil
}
