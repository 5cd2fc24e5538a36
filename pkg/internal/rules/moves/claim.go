package moves

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// IsStale reports whether a holder has been silent for long enough to lose the claim.
func IsStale(idle, limit time.Duration) bool { return idle >= limit }

// ChangesClaim reports whether a request may take work or give it up, which other clones may have to agree to.
func ChangesClaim(st *status.Standing, req Request) bool {
	if req.Verb == Release {
		return true
	}
	switch req.To {
	case status.Claimed:
		return true
	case status.InProgress:
		takesByForce := req.Force && !st.Exclusive
		wasBlockedBeforeStart := st.State == status.Blocked && st.StartedAt == ""
		return takesByForce || wasBlockedBeforeStart
	case status.Planned:
		isRejection := st.State.UnderReview() || st.State.Satisfies()
		return !isRejection
	}
	return false
}

func (d *decider) claim() error {
	who := d.req.Actor
	held := d.state == status.Claimed || d.state == status.InProgress
	switch {
	case d.state == status.Planned:
		return d.start()
	case held && !actor.HasLiveClaim(d.st):
		return d.pickUp()
	case held && who.Holds(d.st):
		if d.facts.ClaimedElsewhere {
			d.warn(fault.ClaimedElsewhere, "%s claimed %s in another clone; if that is another agent of the same name, one of you must stop and take a name of its own", who.Name, d.wp.Code)
		}
		return nil
	case held && d.req.TakeOver:
		return d.takeOver()
	case held, d.state.UnderReview() && !who.Holds(d.st):
		return d.heldByAnother(agenda.Action{Kind: agenda.StartOther}, "")
	}
	return d.illegal(status.InProgress)
}

// start claims work that has not begun, if its dependencies and its lane allow it.
func (d *decider) start() error {
	if waits := d.situation.Waits(d.wp); len(waits) > 0 {
		return d.notReady(waits)
	}
	if earlier := d.facts.Earlier; earlier != nil && !earlier.Started && earlier.State != status.Canceled {
		return d.refuse(agenda.Action{}, fault.DependencyNotReady, "%s cannot start before %s, which it is to be built on", d.situation.Plan.Slug, earlier.Name)
	}
	if other := d.situation.Plan.Blocker(d.wp, d.situation.Board); other != nil {
		refusal := d.refuse(d.next(other), fault.LaneBusy,
			"%s cannot start: it shares %s with %s, which is %s", d.wp.Code, d.wp.Lane, other.Code, d.situation.Board.Of(other.Code).State)
		refusal.Reason.WPs = []string{string(other.Code)}
		return refusal
	}
	if problem := cmp.Or(d.facts.ModeProblem, d.facts.BulkEditProblem); problem != nil {
		return problem
	}
	e := d.claimEvent(status.Claimed, d.req.Note)
	if d.situation.Plan.Occupant(d.wp, d.situation.Board) != nil { // it does not depend on that, so it need not wait
		e.NewLane = string(d.facts.FreeLane)
	}
	d.record(e)
	return nil
}

func (d *decider) notReady(waits []*plan.WP) error {
	var states []string
	for _, dep := range waits {
		state := string(d.situation.Board.Of(dep.Code).State)
		if d.situation.IsTakenOut(dep) {
			state = "no longer in " + d.situation.Plan.Target
		}
		states = append(states, string(dep.Code)+" is "+state)
	}
	refusal := d.refuse(d.next(waits[0]), fault.DependencyNotReady,
		"%s cannot start until what it depends on is approved: %s", d.wp.Code, text.List(states))
	refusal.Reason.WPs = text.Strings(plan.Codes(waits))
	return refusal
}

// pickUp takes work that Spec Kitty claimed, which binds nobody, or that a run let go of while it was blocked.
func (d *decider) pickUp() error {
	if d.facts.ModeProblem != nil {
		return d.facts.ModeProblem
	}
	if d.st.Agent != "" && !d.req.Actor.Holds(d.st) {
		d.warn(fault.AlreadyClaimed, "%s was last with %s under Spec Kitty; it is yours now", d.wp.Code, d.st.Agent)
	}
	d.record(d.claimEvent(d.state, "picked up"))
	return nil
}

func (d *decider) takeOver() error {
	limit := d.situation.Policy.StaleAfter
	if !IsStale(d.facts.Idle, limit) {
		why := ", who was active " + d.facts.Idle.Round(time.Second).String() + " ago; a claim is stale after " + limit.String()
		return d.heldByAnother(agenda.Action{Kind: agenda.StartOther}, why)
	}
	d.record(d.claimEvent(d.state, "taken over from "+string(d.st.Agent)))
	return nil
}

func (d *decider) claimEvent(to status.State, reason string) status.Event {
	return status.Event{To: to, Reason: reason, Policy: &status.Policy{Agent: d.req.Actor.Name}}
}

// begin puts claimed work in progress, or undoes the claim if there is no workspace.
func (d *decider) begin() error {
	prepared := d.facts.Prepared
	isNew := d.state == status.Claimed
	switch {
	case !isNew && d.state != status.InProgress:
		return d.illegal(status.InProgress)
	case d.st.Agent != prepared.Holder:
		return d.heldByAnother(agenda.Action{Kind: agenda.StartOther}, "")
	case prepared.Failure != "" && isNew:
		d.record(status.Event{To: status.Planned, Reason: "the workspace could not be made: " + string(prepared.Failure)})
	case prepared.Failure != "":
	case isNew, !reflect.DeepEqual(d.st.Start, prepared.Start):
		d.record(status.Event{To: status.InProgress, Git: prepared.Start})
	}
	return nil
}

func (d *decider) release() error {
	if d.state == status.Planned {
		return nil
	}
	if d.state != status.Claimed && d.state != status.InProgress && d.state != status.Blocked {
		return d.illegal(status.Planned)
	}
	if !d.req.Force {
		if err := d.protectClaim(); err != nil {
			return err
		}
	}
	d.record(status.Event{To: status.Planned, Force: new(d.req.Force), Reason: cmp.Or(d.req.Note, "released")})
	return nil
}

// giveUp is release, as a move.
func (d *decider) giveUp() error {
	if err := d.requireNote("giving up work in progress", status.Planned); err != nil {
		return err
	}
	return d.release()
}

// protectClaim refuses to take a live claim away, unless the actor is known to be its holder.
func (d *decider) protectClaim() error {
	if !d.req.Actor.IsShutOut(d.st) {
		return nil
	}
	return d.heldByAnother(d.action(agenda.ForceRelease), "; only they can give it up, unless you force it")
}

// requireOwnClaim keeps a named agent off work that another holds. A request
// without a name passes, since it may be the holder's.
func (d *decider) requireOwnClaim(verb string) error {
	if !d.isIntruder() {
		return nil
	}
	why := ", so " + string(d.req.Actor.Name) + " cannot " + verb + " that work; git kitty's --force overrides this, on the record"
	return d.heldByAnother(agenda.Action{Kind: agenda.ShowBoard}, why)
}

func (d *decider) isIntruder() bool { return d.req.Actor.Named && d.req.Actor.IsShutOut(d.st) }

func (d *decider) heldByAnother(next agenda.Action, why string) error {
	refusal := d.refuse(next, fault.AlreadyClaimed, "%s is %s, and claimed by %s%s", d.wp.Code, d.state, d.st.Agent, why)
	refusal.Reason.Agent = string(d.st.Agent)
	return refusal
}

// write lets an actor commit to the work. Whoever does so by name without holding it becomes one of its authors.
func (d *decider) write() error {
	if d.isIntruder() && d.req.Force {
		d.recordOverride("committed to")
		return nil
	}
	if err := d.requireOwnClaim("commit to"); err != nil {
		return err
	}
	if d.req.Actor.Named && !d.req.Actor.Holds(d.st) {
		d.recordAuthorship()
	}
	return nil
}

// CannotCommit says why git kitty commit may not add to a work package as it stands, or returns nil.
// successor is the work that has continued its lane, if any. The hook and run ask only for Write, in any state.
func CannotCommit(wp *plan.WP, st *status.Standing, successor *plan.WP) *fault.Error {
	stillHasItsLane := st.State == status.Approved && !wp.IsPlanning() && successor == nil
	isUnderWay := st.State == status.InProgress || st.State.UnderReview() || stillHasItsLane
	if isUnderWay && st.Start != nil {
		return nil
	}
	return fault.New(fault.IllegalTransition, "%s is %s, and only work that has been started with implement can commit", wp.Code, st.State).
		With(fault.Details{WP: string(wp.Code)})
}

// CannotOwnMore says why a work package may get no more files, or returns nil.
func CannotOwnMore(wp *plan.WP, st *status.Standing) *fault.Error {
	if !st.State.Final() {
		return nil
	}
	return fault.New(fault.IllegalTransition, "%s is %s, and can own nothing more", wp.Code, st.State).With(fault.Details{WP: string(wp.Code)})
}

func (d *decider) widen() error {
	if reason := CannotOwnMore(d.wp, d.st); reason != nil {
		return &Refusal{Reason: reason, Next: agenda.Action{Kind: agenda.ShowBoard}}
	}
	if d.isIntruder() && d.req.Force {
		d.record(status.Event{Force: new(true), Delta: &status.Delta{Note: d.overrideNote("widened")}})
		return nil
	}
	return d.requireOwnClaim("widen")
}

func (d *decider) overrideNote(did string) string {
	return "forced: " + did + " work that " + string(d.st.Agent) + " holds"
}

func (d *decider) recordOverride(did string) {
	e := record.WorkAuthored.New(record.Authorship{Role: string(d.req.Actor.Role), Note: d.overrideNote(did)})
	e.Force = new(true)
	d.record(*e)
}

// recordAuthorship puts the actor among the work's authors, unless the log has that already.
func (d *decider) recordAuthorship() {
	who := d.req.Actor
	knownByName := slices.Contains(d.st.Authors, who.Name)
	knownByRole := who.Role != actor.Reviewer || slices.Contains(d.facts.Roles[d.wp.ID], who.Role)
	if !knownByName || !knownByRole {
		d.record(*record.WorkAuthored.New(record.Authorship{Role: string(who.Role)}))
	}
}
