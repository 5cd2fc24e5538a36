package runner

import (
	"context"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/oversight"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/rounds"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

func (r *runner) startReviews(ms *mission) {
	if ms.stage() != working {
		return
	}
	for _, action := range ms.now.Agenda(r.reviewer.Actor) {
		// Whether work that has left the target lands again is for a person to say.
		isOutgrown := action.Kind == agenda.ReviewAgain && !ms.now.IsTakenOut(action.WP)
		if (!action.IsReview() && !isOutgrown) || ms.isHeldBack(action.WP) || ms.isLaneInUse(action.WP) {
			continue
		}
		w := ms.of(action.WP)
		if !w.tally.MayReview(r.Rounds) {
			r.giveUp(ms, action.WP, "it has no verdict after "+text.Count(r.Rounds, "review")+": "+w.last.Detail)
			continue
		}
		if !r.hasRoomFor(r.reviewer) {
			continue
		}
		if isOutgrown {
			w.tally.FailReview()
		}
		r.launch(ms, action.WP, review)
	}
}

func (r *runner) startWork(ms *mission) {
	if ms.stage() != working {
		return
	}
	for _, action := range ms.now.Agenda(r.implementer.Actor) {
		if action.IsWork() && !ms.isHeldBack(action.WP) && !ms.isLaneInUse(action.WP) {
			r.startRound(ms, action.WP, implement)
		}
	}
}

// startRound calls the implementer, or gives the work up if it has had its rounds. wp is nil for planning.
func (r *runner) startRound(ms *mission, wp *plan.WP, role string) {
	w := ms.of(wp)
	if !w.tally.MayImplement(r.Rounds) {
		r.giveUp(ms, wp, "it is not finished after "+text.Count(r.Rounds, "round")+": "+w.last.Detail)
		return
	}
	if r.hasRoomFor(r.implementer) {
		w.tally.Implement()
		r.launch(ms, wp, role)
	}
}

// hasRoomFor reports whether an agent may be started now.
func (r *runner) hasRoomFor(a agent) bool {
	if r.halt == nil && r.budget.IsSpent(r.result.Usage) {
		r.halt = fault.New(fault.BudgetSpent, "the budget of %s is spent, so nothing more was started; run it again to carry on", r.budget).Try("git kitty status")
	}
	if r.halt != nil || r.jobs >= r.Jobs {
		return false
	}
	isPausing := time.Now().Before(r.backoffOf(a).Until)
	r.isPausing = r.isPausing || isPausing
	return !isPausing
}

func (r *runner) backoffOf(a agent) *rounds.Backoff {
	if r.backoffs[a.presetName] == nil {
		r.backoffs[a.presetName] = &rounds.Backoff{}
	}
	return r.backoffs[a.presetName]
}

func (r *runner) launch(ms *mission, wp *plan.WP, role string) {
	state := ms.of(wp)
	w := &worker{
		run:               r,
		Job:               Job{Mission: ms.name.Slug, WP: codeOf(wp), Role: role, Round: max(state.tally.Round, 1)},
		agent:             r.implementer,
		mission:           ms.name,
		id:                idOf(wp),
		last:              state.last,
		isLastRound:       !state.tally.MayImplement(r.Rounds),
		hasOnlyConflicted: state.hasOnlyConflicted,
	}
	if role == review {
		w.agent = r.reviewer
	}
	w.ctx, state.cancel = context.WithCancel(r.ctx)
	state.role = role
	state.hasOnlyConflicted = false
	r.jobs++
	r.observe(w.Job)
	go func() {
		w.do()
		r.ended <- func() { r.settle(ms, wp, w) }
	}()
}

func (r *runner) observe(job Job) {
	if r.Observe != nil {
		r.Observe(job)
	}
}

// settle takes in a job that has ended.
func (r *runner) settle(ms *mission, wp *plan.WP, w *worker) {
	state := ms.of(wp)
	state.cancel()
	state.cancel = nil
	r.jobs--
	ms.hasChanged = true

	r.s.Note(w.warnings...)
	r.result.Jobs = append(r.result.Jobs, w.Job)
	r.result.Usage = r.result.Usage.Plus(w.Usage)
	r.observe(w.Job)

	if w.Outcome == apiError {
		r.backOff(w)
	} else {
		r.backoffOf(w.agent).Succeed()
		state.last = w.Job
	}
	isExcused := w.Outcome == apiError || w.Outcome == parked || w.Outcome == stopped || w.isOurFault
	switch {
	case w.Outcome == planned: // each step has rounds of its own
		state.tally = rounds.Tally{}
	case isExcused && w.Role != review:
		state.tally.Excuse()
	case w.Outcome == failed && w.kind != rounds.Crashed:
		r.giveUp(ms, wp, w.Detail)
	case w.Role == review && (w.Outcome == failed || w.Outcome == refused):
		state.tally.FailReview()
	}
}

// backOff pauses an agent whose API has failed or, if that will not pass, ends the run.
func (r *runner) backOff(w *worker) {
	const leastPatience = 10 * time.Second
	mayPass := w.kind == rounds.PassingError && r.backoffOf(w.agent).Fail(time.Now(), max(r.Limit, leastPatience))
	if mayPass || r.halt != nil {
		return
	}
	r.halt = fault.New(fault.AgentFailed, "%s cannot work, and says: %s\nThat has cost no round. Mend it, and run again to carry on", w.agent.presetName, w.Detail).
		With(fault.Details{OutputFile: w.OutputFile}).Try(text.Command("cat", w.OutputFile))
}

// giveUp leaves work to a person: it lets the claim go, and puts why on the record. wp is nil for planning.
func (r *runner) giveUp(ms *mission, wp *plan.WP, why string) {
	const longest = 4 << 10
	w := ms.of(wp)
	w.givenUp = text.Head(why, longest)
	ms.hasChanged = true
	if wp == nil {
		return
	}
	m, err := r.s.Read(ms.name)
	if err != nil || m.Plan.ByID(wp.ID) == nil {
		return // the next reading finds that too
	}
	wp = m.Plan.ByID(wp.ID)
	r.warn(oversight.LetGo(m, wp, r.implementer.Actor, "its run has given it up"), "the run still has "+spell.Name(m, wp))
	_, err = r.s.Update(m, r.implementer.Name, func(tx *store.Tx) error {
		w.givenUpAt = tx.Of(wp).EventID
		e := record.RunGaveUp.New(record.GivingUp{Note: w.givenUp})
		e.Code, e.WP = wp.Code, wp.ID
		tx.Add(e)
		return nil
	})
	r.warn(err, "the log does not say that "+spell.Name(m, wp)+" was given up")
}
