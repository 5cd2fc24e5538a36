package runner

import (
	"slices"
	"time"

	"github.com/git-kitty/git-kitty/pkg/internal/epoch"
	"github.com/git-kitty/git-kitty/pkg/internal/oversight"
	"github.com/git-kitty/git-kitty/pkg/internal/runs"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/status"
)

const (
	// tickInterval is how soon a request to stop is seen.
	tickInterval = 200 * time.Millisecond
	// surveyInterval is how soon the run sees what others have done.
	surveyInterval = 2 * time.Second
)

// supervise returns once nothing is running, and nothing can be started.
func (r *runner) supervise() {
	var surveyed time.Time
	for {
		// The last look before the end is at everything, since work may just have been added.
		wasIdle := r.isIdle()
		if wasIdle || time.Since(surveyed) >= surveyInterval {
			r.survey()
			surveyed = time.Now()
		}
		r.heedStops()
		r.advance()
		if r.isIdle() && wasIdle {
			return
		}
		if r.isIdle() {
			continue
		}
		r.awaitEnding()
	}
}

// awaitEnding takes in a job or a landing, if one ends within a tick.
func (r *runner) awaitEnding() {
	select {
	case settle := <-r.ended:
		settle()
	case <-time.After(tickInterval):
	}
}

func (r *runner) isIdle() bool {
	return r.jobs == 0 && r.landings == 0 && (!r.isPausing || r.ctx.Err() != nil)
}

// survey looks for what has happened outside the run.
func (r *runner) survey() {
	if r.ctx.Err() != nil {
		return
	}
	epoch.Advance()
	for _, ms := range r.missions {
		ms.hasChanged = true
	}
	if r.All {
		r.takeNew()
	}
	if r.Tick != nil {
		r.Tick()
	}
}

// advance starts whatever can start, if anything has changed.
func (r *runner) advance() {
	hasNews := slices.ContainsFunc(r.missions, func(ms *mission) bool { return ms.hasChanged })
	if r.ctx.Err() != nil || (!hasNews && !r.isPausing) {
		return
	}
	var active []*mission
	for _, ms := range r.missions {
		isBuiltOnAnother := ms.problem == nil && ms.m.Plan.After != ""
		if ms.hasChanged || isBuiltOnAnother {
			ms.read(r.s)
		}
		if ms.problem == nil && !ms.isStopped {
			active = append(active, ms)
		}
	}
	r.isPausing = false
	// Reviews come before new work, in whichever mission.
	for _, step := range []func(*mission){r.stopSuperseded, r.acceptPlan, r.startLanding, r.startReviews, r.startWork, r.startPlanning, r.tellPerson} {
		for _, ms := range active {
			step(ms)
		}
	}
}

// stopSuperseded stops each agent whose work has been canceled, or taken over.
func (r *runner) stopSuperseded(ms *mission) {
	for _, wp := range ms.m.Plan.WPs {
		w, st := ms.of(wp), ms.m.Of(wp)
		isTakenOver := w.role == implement && r.implementer.IsShutOut(st)
		if w.isRunning() && (isTakenOver || st.State == status.Canceled) {
			w.cancel()
		}
	}
}

// heedStops carries out what git kitty stop has asked for. A request is answered once its agents have ended.
func (r *runner) heedStops() {
	for _, request := range r.registry.StopRequests(r.entry.ID) {
		isWholeRun := request == runs.Everything || (!r.All && request == r.missions[0].name.ID)
		if isWholeRun {
			r.stop()
			continue
		}
		isOver := true
		for _, ms := range r.missions {
			isOver = r.withdraw(ms, request) && isOver
		}
		if isOver {
			r.registry.Stopped(r.entry.ID, request)
		}
	}
}

// withdraw stops what a request names in one mission, and reports whether nothing of that is still running.
func (r *runner) withdraw(ms *mission, request string) bool {
	const why = "it was stopped"
	isWhole := request == ms.name.ID
	if !isWhole && ms.m.Plan.ByID(status.ID(request)) == nil {
		return true
	}
	ms.isStopped = ms.isStopped || isWhole
	isOver := true
	for id, w := range ms.work {
		if !isWhole && string(id) != request {
			continue
		}
		w.isStopped = true
		if w.isRunning() {
			w.cancel()
			isOver = false
		}
	}
	if !isOver {
		return false
	}
	ms.read(r.s)
	for _, wp := range ms.m.Plan.WPs {
		if ms.of(wp).isStopped {
			r.warn(oversight.LetGo(ms.m, wp, r.implementer.Actor, why), "the run still has "+spell.Name(ms.m, wp))
		}
	}
	ms.hasChanged = true
	return true
}
