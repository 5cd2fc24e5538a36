package runner

import (
	"slices"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/queue"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/submit"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/merge"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// landing is how one mission's approved work is getting on.
type landing struct {
	// wps is what is on its way, while isRunning.
	isRunning bool
	wps       []status.ID
	// tried describes the work, the documents and the target of the last attempt, so that the same is not tried again at once.
	tried   string
	triedAt time.Time
	// failure and waiting say what that attempt has left.
	failure *fault.Error
	waiting map[status.Code]string
}

// delivery is what one attempt has come to.
type delivery struct {
	landed   []merge.Work
	requests []submit.PullRequest
	returned []merge.Held
	waiting  map[status.Code]string
	failure  *fault.Error
	warnings []fault.Warning
}

// startLanding sends on what is approved and not in an agent's hands.
func (r *runner) startLanding(ms *mission) {
	// What has failed may be mended where we do not look, as in the user's checkout.
	const retryAfter = time.Minute
	if !r.Land || ms.landing.isRunning || ms.stage() != working {
		return
	}
	ready := ms.readyToLand()
	areDocumentsDue := ms.m.ViaRequests() && ms.now.Facts.Requests.Documents == agenda.Due && !ms.hasWorkUnderReview()
	if len(ready) == 0 && !areDocumentsDue {
		return
	}
	attempt := string(ms.m.Tip)
	for _, wp := range ready {
		attempt += " " + ms.m.Of(wp).EventID + ms.m.Of(wp).Reviewed().Commit
	}
	if areDocumentsDue {
		_, documents := ms.m.Home()
		attempt += " " + string(documents)
	}
	isDueAgain := ms.landing.failure != nil && time.Since(ms.landing.triedAt) >= retryAfter
	if attempt == ms.landing.tried && !isDueAgain {
		return
	}

	ms.landing = landing{isRunning: true, tried: attempt}
	for _, wp := range ready {
		ms.landing.wps = append(ms.landing.wps, wp.ID)
	}
	r.dispatch(ms, courier{
		run:           r,
		mission:       ms.name.Slug,
		ready:         text.Strings(plan.Codes(ready)),
		withDocuments: areDocumentsDue,
		viaRequests:   ms.m.ViaRequests(),
	})
}

// dispatch has a courier make its attempt beside the run.
func (r *runner) dispatch(ms *mission, c courier) {
	r.landings++
	go func() {
		d := c.deliver()
		r.ended <- func() {
			r.landings--
			r.receive(ms, d)
		}
	}()
}

// readyToLand leaves out what would only wait for the work beneath it.
func (ms *mission) readyToLand() []*plan.WP {
	var ready []*plan.WP
	for _, wp := range ms.m.Plan.Order() {
		isApproved := ms.m.Of(wp).State == status.Approved && !ms.now.NeedsNewApproval(wp)
		isSent := ms.m.ViaRequests() && ms.now.Facts.Requests.Work[wp.ID] != agenda.Due
		isLost := ms.now.MayLandAgain(wp) && !ms.m.ViaRequests()
		isDue := isLost || (isApproved && !isSent)
		if isDue && !ms.isHeldBack(wp) && len(ms.now.Waits(wp)) == 0 {
			ready = append(ready, wp)
		}
	}
	return ready
}

// hasWorkUnderReview also holds for approved work whose reviewer has not yet ended.
func (ms *mission) hasWorkUnderReview() bool {
	return slices.ContainsFunc(ms.m.Plan.WPs, func(wp *plan.WP) bool {
		return ms.m.Of(wp).State.UnderReview() || ms.of(wp).isRunning()
	})
}

// landWholeMissions lands each mission that is all approved, under Merge: all of it, or none.
func (r *runner) landWholeMissions() {
	if !r.Merge {
		return
	}
	for _, ms := range r.missions {
		r.heedStops()
		if r.ctx.Err() != nil {
			return
		}
		ms.read(r.s)
		if ms.problem != nil || ms.isStopped {
			continue
		}
		isAllApproved := ms.stage() == working && len(ms.unfinished()) == 0
		if !isAllApproved {
			continue
		}
		r.dispatch(ms, courier{run: r, mission: ms.name.Slug, viaRequests: ms.m.ViaRequests()})
		for r.landings > 0 {
			r.awaitEnding()
			r.heedStops()
		}
	}
}

// receive takes in an attempt that has ended.
func (r *runner) receive(ms *mission, d delivery) {
	ms.hasChanged = true
	ms.landing = landing{tried: ms.landing.tried, triedAt: time.Now(), failure: d.failure, waiting: d.waiting}
	r.s.Note(d.warnings...)
	r.result.Landed = append(r.result.Landed, d.landed...)
	tell := func(code status.Code, outcome, detail string) Job {
		round := ms.of(ms.m.Plan.WP(code)).tally.Round
		job := Job{Mission: ms.name.Slug, WP: code, Role: land, Round: max(round, 1), Outcome: outcome, Detail: detail}
		if r.Land {
			r.observe(job)
		}
		return job
	}
	for _, work := range d.landed {
		tell(work.WP, landed, "")
	}
	for _, request := range d.requests {
		r.noteRequest(request)
		isOwnWork := request.WP != nil && request.Mission == ms.name.Slug // the tasks beneath go up too
		if isOwnWork && request.Action != submit.Unchanged {
			tell(*request.WP, submitted, request.Title)
		}
	}
	for _, held := range d.returned {
		w := ms.of(ms.m.Plan.WP(held.WP))
		w.last = tell(held.WP, returned, held.Note)
		w.hasOnlyConflicted = held.Reason == queue.HeldByConflict
		if w.hasOnlyConflicted {
			w.tally.Conflict()
		}
	}
}

// noteRequest keeps one entry for each, with the most that has been done to it.
func (r *runner) noteRequest(request submit.PullRequest) {
	i := slices.IndexFunc(r.result.Requests, func(other submit.PullRequest) bool { return other.Branch == request.Branch })
	if i < 0 {
		r.result.Requests = append(r.result.Requests, request)
		return
	}
	if before := r.result.Requests[i].Action; before != submit.Unchanged {
		request.Action = before
	}
	r.result.Requests[i] = request
}
