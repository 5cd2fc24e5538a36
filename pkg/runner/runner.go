// Package runner drives a whole mission with agents' command lines.
package runner

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/ident"
	"github.com/git-kitty/git-kitty/pkg/internal/lock"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/submit"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/merge"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

// Request asks for a mission to be driven. What is left zero comes from the config.
type Request struct {
	workflow.Subject
	Implementer, Reviewer string
	// Jobs is how many commands run at once, and Rounds how often one work package is implemented.
	Jobs, Rounds int
	// Limit is the longest that one command may run.
	Limit       time.Duration
	Merge       bool
	NotBulkEdit bool
	// Observe is told of each job as it starts and as it ends.
	Observe func(Job)
}

// Job is one run of an agent's command.
type Job struct {
	WP    status.Code `json:"wp_id"`
	Role  string      `json:"role" jsonschema:"implement or review"`
	Round int         `json:"round"`
	// Outcome is empty while it runs.
	Outcome    string `json:"outcome" jsonschema:"handed_in, approved, rejected, refused, taken or failed"`
	Detail     string `json:"detail"`
	OutputFile string `json:"output_file"`

	lane     plan.Lane
	warnings []fault.Warning
}

// The roles, and the outcomes. A refused hand-in is tried again, and taken work went to another agent.
const (
	implement, review = "implement", "review"

	handedIn, approved, rejected, refused, taken, failed = "handed_in", "approved", "rejected", "refused", "taken", "failed"
)

// Result says how far the mission got.
type Result struct {
	Mission string `json:"mission_slug"`
	Jobs    []Job  `json:"runs"`
	// Unfinished lists the work that is not approved.
	Unfinished []status.Code `json:"unfinished_wps"`
	Merged     []status.Code `json:"merged_wps"`
	// Requests is what has gone up instead, under merge.via: pr.
	Requests []submit.PullRequest `json:"pull_requests"`
	Next     string               `json:"next_command"`
	fault.Outcome
	fault.Notes
}

type runner struct {
	Request
	root                  string
	name                  store.Name
	implementer, reviewer actor.Actor
	// began names this run's output files.
	began string
	// running and last hold each work package's present job, and its latest that ended.
	running, last map[status.Code]Job
}

// Run keeps the slots busy until no work can be taken. All of its state is on the board, so running it again carries on.
func Run(ctx context.Context, s *store.Store, req Request) (*Result, error) {
	m, err := req.FindMission(s)
	if err != nil {
		return nil, err
	}
	r := &runner{Request: req, root: s.Root, name: m.Name(), running: map[status.Code]Job{}, last: map[status.Code]Job{}}
	if err := cmp.Or(m.Workable(), m.NeedTarget(), r.configure(s, m)); err != nil {
		return nil, err
	}
	release, err := lock.Wait(ctx, s.Repo.CommonDir, "run-"+m.ID, time.Second)
	if err != nil {
		return nil, err
	}
	defer release()
	result := &Result{Mission: m.Slug}
	for ended := make(chan Job); ; {
		if err == nil && ctx.Err() == nil {
			err = r.fill(ctx, s, ended)
		}
		if len(r.running) == 0 {
			break
		}
		job := <-ended
		delete(r.running, job.WP)
		s.Note(job.warnings...)
		r.last[job.WP], result.Jobs = job, append(result.Jobs, job)
		r.Observe(job)
	}
	if err != nil {
		return nil, err
	}
	return result, r.conclude(ctx, s, result)
}

func (r *runner) configure(s *store.Store, m *store.Mission) error {
	policy, err := s.Policy(m.Plan.Target)
	if err != nil {
		return err
	}
	c := policy.Run
	r.Implementer, r.Reviewer, r.began = cmp.Or(r.Implementer, c.Implementer), cmp.Or(r.Reviewer, c.Reviewer), s.Now().UTC().Format("20060102-150405.000")
	r.Jobs, r.Rounds, r.Limit = cmp.Or(r.Jobs, c.Jobs), cmp.Or(r.Rounds, c.Rounds), cmp.Or(r.Limit, c.Minutes.Duration())
	if r.Implementer == "" || r.Reviewer == "" || r.Jobs < 1 || r.Rounds < 1 {
		return fault.New(fault.Usage, "run needs --implementer and --reviewer, or run.implementer and run.reviewer in %s, and at least one job and one round", project.ConfigFile).Try("git kitty help run")
	}
	// The names differ between clones, so that a run never takes another's claim for its own.
	id, err := files.ReadOptional(filepath.Join(s.Repo.CommonDir, places.CloneID))
	if id == nil && err == nil {
		id = []byte(strings.ToLower(ident.New(s.Now())[20:]))
		err = files.Write(s.Repo.CommonDir, places.CloneID, id)
	}
	base := cmp.Or(r.Agent, "run-"+string(id))
	r.implementer = actor.Actor{Name: status.Actor(base + "-implementer"), Named: true, Role: actor.Implementer}
	r.reviewer = actor.Actor{Name: status.Actor(base + "-reviewer"), Named: true, Role: actor.Reviewer}
	return err
}

// fill starts jobs until the slots are full, from the reviewer's agenda and then the implementer's.
func (r *runner) fill(ctx context.Context, s *store.Store, ended chan<- Job) error {
	m, err := s.Read(r.name)
	if err != nil {
		return err
	}
	now, err := situation.Of(m)
	if err != nil {
		return err
	}
	for _, action := range now.Agenda(r.reviewer) {
		if action.IsReview() {
			r.launch(ctx, action.WP, Job{Role: review, Round: max(r.last[action.WP.Code].Round, 1)}, ended)
		}
	}
	for _, action := range now.Agenda(r.implementer) {
		if action.IsWork() {
			r.launch(ctx, action.WP, Job{Role: implement, Round: r.last[action.WP.Code].Round + 1}, ended)
		}
	}
	return nil
}

// launch starts a job, if there is a slot for it and the work has not failed or used up its rounds.
func (r *runner) launch(ctx context.Context, wp *plan.WP, job Job, ended chan<- Job) {
	last := r.last[wp.Code]
	if len(r.running) >= r.Jobs || r.occupied(wp) || last.Outcome == failed || job.Round > r.Rounds {
		return
	}
	job.WP, job.lane = wp.Code, wp.Lane
	r.running[wp.Code] = job
	r.Observe(job)
	go func() { ended <- r.do(ctx, job, last) }()
}

func (r *runner) occupied(wp *plan.WP) bool {
	for _, job := range r.running {
		if job.WP == wp.Code || job.lane == wp.Lane && !wp.IsPlanning() {
			return true
		}
	}
	return false
}

func (r *runner) conclude(ctx context.Context, s *store.Store, result *Result) error {
	m, err := s.Read(r.name)
	if err != nil {
		return err
	}
	now, err := situation.Of(m)
	if err != nil {
		return err
	}
	var why []string
	for _, wp := range m.Plan.Order() {
		if reason := r.whyUnfinished(now, wp); reason != "" {
			result.Unfinished = append(result.Unfinished, wp.Code)
			why = append(why, reason)
		}
	}
	switch {
	case ctx.Err() != nil:
		result.Fail(fault.New(fault.Interrupted, "the run was interrupted, and its agents are stopped; run it again to carry on").Try(m.Command("status")))
	case why != nil:
		result.Fail(fault.New(fault.RunIncomplete, "%s is not finished; run it again to carry on:\n  %s", m.Slug, strings.Join(why, "\n  ")).Try(m.Command("status")))
	case r.Merge && m.ViaRequests():
		submitted, err := submit.Run(ctx, s, submit.Request{Selector: binding.Selector{Mission: m.Slug}, Agent: r.Agent})
		if err != nil {
			result.Fail(fault.From(err))
		} else {
			result.Requests, result.Next, result.Outcome = submitted.Requests, submitted.Next, submitted.Outcome
		}
	case r.Merge:
		merged, err := merge.Run(ctx, s, merge.Request{Selector: binding.Selector{Mission: m.Slug}, Agent: r.Agent})
		if err != nil {
			result.Fail(fault.From(err).Try(cmp.Or(fault.From(err).Hint, m.Command("merge"))))
		} else {
			result.Merged = merged.Merged
		}
	default:
		result.Next = situation.NextCommand(m, nil, actor.Actor{})
	}
	return nil
}

// whyUnfinished says what keeps a work package from landing, or returns "".
func (r *runner) whyUnfinished(now agenda.Situation, wp *plan.WP) string {
	state, last := now.Board.Of(wp.Code).State, r.last[wp.Code]
	reason := string(wp.Code) + " is " + string(state)
	switch {
	case now.IsTakenOut(wp):
		return reason + ", but is no longer in the target; whether it lands again is for a person to say"
	case state.Satisfies(), state == status.Canceled:
		return ""
	case last.Outcome == failed:
		return reason + ": " + last.Detail
	case state.UnderReview() && !now.MayApprove(wp, r.reviewer):
		return reason + ": the reviewer wrote some of it, and review.independent asks for somebody else to approve it"
	case last.Round == r.Rounds:
		return reason + " after " + text.Count(r.Rounds, "round") + ": " + text.Line(last.Detail)
	}
	return reason
}
