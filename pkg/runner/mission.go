package runner

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/questions"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/lock"
	"github.com/git-kitty/git-kitty/pkg/internal/oversight"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/rounds"
	"github.com/git-kitty/git-kitty/pkg/internal/runs"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// mission is one that the run has taken.
type mission struct {
	name   store.Name
	unlock func()

	// m, now and decisions are as it was last read. If that failed, problem says why.
	m         *store.Mission
	now       agenda.Situation
	decisions []*questions.Decision
	problem   error
	// hasChanged asks for it to be read again.
	hasChanged bool

	// work has each work package's by its id, and the planning's under none.
	work      map[status.ID]*work
	landing   landing
	isStopped bool
	// acceptsPlan is set if a person has named the mission while its plan waited for them.
	acceptsPlan bool
}

// work is what the run knows of one work package, beyond the board.
type work struct {
	tally rounds.Tally
	last  Job
	// cancel is set while a job is running, and role is that job's.
	cancel context.CancelFunc
	role   string
	// hasOnlyConflicted is set from its return by the queue until its next job.
	hasOnlyConflicted bool

	isStopped bool
	// givenUp is why it is left to a person. That holds while givenUpAt is its last move.
	givenUp, givenUpAt string
}

func (w *work) isRunning() bool { return w.cancel != nil }

// of returns a work package's, or for nil the planning's.
func (ms *mission) of(wp *plan.WP) *work {
	id := idOf(wp)
	if ms.work[id] == nil {
		ms.work[id] = &work{}
	}
	return ms.work[id]
}

func idOf(wp *plan.WP) status.ID { return cmp.Or(wp, &plan.WP{}).ID }

func codeOf(wp *plan.WP) status.Code { return cmp.Or(wp, &plan.WP{}).Code }

// take locks a mission against other runs, and adds it to this one.
func (r *runner) take(m *store.Mission) error {
	const patience = time.Second // for a command that only clears up
	unlock, err := lock.Wait(r.ctx, r.s.Repo.CommonDir, oversight.LockName(m.ID), patience)
	if fault.Is(err, fault.Busy) {
		return fault.New(fault.Busy, "another run has %s; let it finish, or stop it", m.Slug).Try(m.Command("stop"))
	}
	if err != nil {
		return err
	}
	ms := &mission{name: m.Name(), unlock: unlock, m: m, work: map[status.ID]*work{}}
	r.missions = append(r.missions, ms)
	ms.read(r.s)
	ms.acceptsPlan = !r.All && ms.problem == nil && ms.stage() == awaitsAcceptance
	ms.hasChanged = true
	r.entry.Missions = append(r.entry.Missions, runs.Mission{Slug: m.Slug, ID: m.ID})
	return r.registry.Update(r.entry)
}

func (r *runner) unlockMissions() {
	for _, ms := range r.missions {
		ms.unlock()
	}
}

// takeNew takes each mission with work to do that the run does not have yet.
func (r *runner) takeNew() {
	// Finished missions are many, so they are searched for lost work only when there is nothing else to do.
	seeksLostWork := (r.Land || r.Merge) && r.isIdle()
	hasWork := func(m *store.Mission) bool {
		if m.Open() || !m.Finalized {
			return hasPlanOrIdea(m)
		}
		return seeksLostWork && len(situation.ToLandAgain(m)) > 0
	}
	names, err := store.All(r.s, func(_ *store.Store, name store.Name, m *store.Mission, err error) store.Name {
		if err == nil && !hasWork(m) {
			return store.Name{}
		}
		return name
	})
	r.warn(err, "the missions cannot be listed")
	alive, _ := r.registry.List()
	for _, name := range names {
		isTaken := slices.ContainsFunc(r.missions, func(ms *mission) bool { return ms.name.Slug == name.Slug })
		if name.Slug == "" || isTaken {
			continue
		}
		err := r.takeNamed(name, alive)
		if err != nil && !r.passedOver[name.Slug] {
			r.passedOver[name.Slug] = true
			r.warn(err, name.Slug+" is left out")
		}
	}
}

func (r *runner) takeNamed(name store.Name, alive []runs.Run) error {
	m, err := r.s.Read(name)
	if err != nil {
		return err
	}
	if runs.Supervising(alive, m.ID) != nil {
		return fault.New(fault.Busy, "another run has it")
	}
	if err := canRun(m); err != nil {
		return err
	}
	return r.take(m)
}

func (ms *mission) read(s *store.Store) {
	ms.hasChanged = false
	m, err := s.Read(ms.name)
	if err == nil {
		err = canRun(m)
	}
	if err == nil {
		ms.m = m
		ms.now, err = situation.Of(m)
	}
	ms.problem = err
	if err != nil {
		return
	}
	ms.decisions, _ = questions.Of(m) // next and accept report an index that cannot be read
	for _, wp := range m.Plan.WPs {
		w := ms.of(wp)
		hasBeenSeenTo := w.givenUp != "" && w.givenUpAt != m.Of(wp).EventID
		if hasBeenSeenTo {
			*w = work{isStopped: w.isStopped}
		}
	}
}

// questionFor returns the open question that a work package waits for: its own, or that of work beneath it.
func (ms *mission) questionFor(wp *plan.WP) *questions.Decision {
	for _, d := range ms.decisions {
		if d.Status != questions.Open || d.WP == "" {
			continue
		}
		asker := ms.m.Plan.ByID(d.WP)
		isOver := asker == nil || ms.m.Of(asker).State.Final()
		if !isOver && (asker == wp || ms.m.Plan.Upstream(wp)[asker]) {
			return d
		}
	}
	return nil
}

// isHeldBack reports whether the run is to start nothing on a work package.
func (ms *mission) isHeldBack(wp *plan.WP) bool {
	w := ms.of(wp)
	isBusy := w.isRunning() || slices.Contains(ms.landing.wps, wp.ID)
	return isBusy || w.isStopped || w.givenUp != "" || ms.questionFor(wp) != nil
}

// isLaneInUse reports whether another work package's agent is in its worktree.
func (ms *mission) isLaneInUse(wp *plan.WP) bool {
	return !wp.IsPlanning() && slices.ContainsFunc(ms.m.Plan.InLane(wp.Lane), func(mate *plan.WP) bool { return ms.of(mate).isRunning() })
}
