package moves

import (
	"cmp"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// move finds the rule for a move, by where the work is going.
func (d *decider) move() error {
	to := d.req.To
	inProgress := d.state == status.InProgress
	switch {
	case to == status.ForReview && (inProgress || d.awaitsVerdictOrLanding()):
		return d.handInOwn()
	case to == status.InReview && d.state.UnderReview():
		return d.beginReview()
	case to == status.Approved && inProgress:
		return d.approveInProgress()
	case to == status.Approved && d.isReviewable():
		return d.approve()
	case (to == status.InProgress || to == status.Planned) && d.isRejectable():
		return d.reject(to)
	case to == status.Canceled && d.hasLeftTarget():
		return d.cancel()
	case to == status.Claimed && (inProgress || d.state == status.Claimed) && !d.req.Actor.Holds(d.st):
		return d.heldByAnother(agenda.Action{Kind: agenda.StartOther}, "")
	case to == d.state:
		return nil
	case !slices.Contains(d.state.Next(), to):
		return d.illegal(to)
	}
	switch to {
	case status.Planned:
		return d.giveUp()
	case status.Claimed:
		return d.start()
	case status.InProgress:
		return d.takeUp()
	case status.Blocked:
		return d.block()
	case status.Canceled:
		return d.cancel()
	}
	return d.finish()
}

func (d *decider) awaitsVerdictOrLanding() bool { return landing.IsHandedIn(d.state) }

// hasLeftTarget reports whether the work is done, but its change is no longer there.
func (d *decider) hasLeftTarget() bool {
	return d.state == status.Done && d.facts.Landings[d.wp.ID].HasLeft()
}

// takeUp puts claimed or blocked work in progress.
func (d *decider) takeUp() error {
	if d.state == status.Claimed { // the move follows once its workspace is ready
		return d.requireOwnClaim("start")
	}
	if d.st.StartedAt != "" {
		d.record(status.Event{To: status.InProgress, Reason: d.req.Note})
		return nil
	}
	// It was blocked before it ever started, so this is a claim.
	if err := d.protectClaim(); err != nil {
		return err
	}
	return d.start()
}

func (d *decider) block() error {
	if err := d.requireOwnClaim("block"); err != nil {
		return err
	}
	if err := d.requireReopenable(); err != nil {
		return err
	}
	d.record(d.reopening(status.Event{To: status.Blocked, Reason: d.req.Note}))
	return nil
}

func (d *decider) cancel() error {
	if err := d.requireOwnClaim("cancel"); err != nil {
		return err
	}
	e := status.Event{To: status.Canceled, Reason: d.req.Note}
	hasWork := d.st.Active() || d.state == status.Approved
	if hasWork && d.facts.LaneTip != "" && d.facts.Successor == nil {
		e.Git = &status.Git{Commit: d.facts.LaneTip} // so that it is kept when the lane is rewound
	}
	d.record(e)
	return nil
}

// finish marks work done, which takes proof that it has landed.
func (d *decider) finish() error {
	if d.facts.ModeProblem != nil {
		return d.facts.ModeProblem
	}
	found := d.facts.Landing
	if found.State != landing.Landed {
		doubt := ""
		if found.Doubt != "" {
			doubt = ", and git cannot tell: " + found.Doubt
		}
		return d.refuse(d.action(agenda.Land), fault.NotMerged,
			"%s is not done until its change is in %s%s; --force with --note overrides that", d.wp.Code, d.situation.Plan.Target, doubt)
	}
	approval := d.st.Approval
	if d.state == status.InReview {
		if err := d.approve(); err != nil {
			return err
		}
		approval = &status.Revision{Commit: d.facts.Change.Commit, Base: d.facts.Change.Base, By: d.req.Actor.Name}
	}
	if d.wp.IsPlanning() {
		found = landing.Verdict{Proof: landing.ByReview}
	}
	d.record(Done(approval, found.Commit, found.Proof))
	d.decision.Commit = found.Commit
	return nil
}

// Done returns the event that marks work done, which has landed in a commit. approval may be nil.
func Done(approval *status.Revision, commit string, proof landing.Proof) status.Event {
	e := status.Event{To: status.Done, Git: &status.Git{Landed: commit, Proof: string(proof)}}
	if approval == nil {
		e.Force = new(true)
		e.Reason = "landed without an approval"
		return e
	}
	e.Git.Commit, e.Git.Base = approval.Commit, approval.Base
	review := status.Verdict{Reviewer: string(approval.By), Verdict: status.VerdictApproved, Reference: cmp.Or(approval.Commit, commit)}
	e.Evidence = &status.Evidence{Review: review}
	return e
}

// force records a move whatever the rules say, with the commit if there is one.
func (d *decider) force() {
	to := d.req.To
	if to == status.Done && d.facts.HadRequest {
		d.forceRequestLanded()
		return
	}
	e := status.Event{To: to, Force: new(true), Reason: d.req.Note}
	if landing.IsHandedIn(to) && d.facts.ChangeProblem == nil && d.facts.Change.Commit != "" {
		e.Git = d.facts.Change.git()
	}
	sameCommit := e.Git == nil || e.Git.Commit == d.st.Reviewed().Commit
	takesClaim := to == status.Claimed || (to == status.InProgress && !d.st.Exclusive)
	if d.state == to && sameCommit && !d.hasLeftTarget() {
		return
	}
	if takesClaim {
		e.Policy = &status.Policy{Agent: d.req.Actor.Name}
	}
	if to == status.Approved && d.isAuthor() {
		d.recordAuthorship()
	}
	if !to.Satisfies() && to != status.Canceled {
		e = d.reopening(e)
	}
	d.record(e)
}

func (d *decider) illegal(to status.State) error {
	if to == status.InProgress && d.awaitsVerdictOrLanding() {
		return d.refuse(d.action(agenda.ShowLog), fault.IllegalTransition,
			"%s is %s; to work on it again, reject it first, with git kitty review %[1]s --reject --note TEXT", d.wp.Code, d.state)
	}
	onward := "that is final"
	if next := d.state.Next(); len(next) > 0 {
		onward = "from there it can go to " + text.List(next)
	}
	if d.situation.IsTakenOut(d.wp) {
		onward = "its change has left the target; review it again, and approve or reject it"
	}
	return d.refuse(d.next(d.wp), fault.IllegalTransition, "%s cannot go to %s: it is %s, and %s", d.wp.Code, to, d.state, onward)
}

func (d *decider) requireNote(what string, to status.State) error {
	if d.req.Note != "" {
		return nil
	}
	next := agenda.Action{Kind: agenda.MoveWithNote, WP: d.wp, To: to}
	return d.refuse(next, fault.Usage, "%s needs --note, to tell whoever works on %s next", what, d.wp.Code)
}

// requireReopenable fails if a later work package has continued the lane, and no
// commit marks where this one's work ends. Spec Kitty's approvals name none.
func (d *decider) requireReopenable() error {
	later := d.facts.Successor
	if later == nil || d.st.Reviewed().Commit != "" {
		return nil
	}
	return d.refuse(d.action(agenda.Replan), fault.IllegalTransition,
		"%s cannot be reopened: %s has started on top of it in %s; make the change there, or in a new work package", d.wp.Code, later.Code, d.wp.Lane)
}

// reopening completes an event that lets approved work change again. If a later
// work package has continued its lane, it moves to one of its own.
func (d *decider) reopening(e status.Event) status.Event {
	later := d.facts.Successor
	if later == nil || d.st.Reviewed().Commit == "" {
		return e
	}
	e.OldLane = string(d.wp.Lane)
	e.NewLane = string(d.facts.FreeLane)
	d.warn(fault.LaneChanged, "%s has continued %s, so %s moves to %s, at its approved commit; it has a new workspace there", later.Code, d.wp.Lane, d.wp.Code, e.NewLane)
	return e
}
