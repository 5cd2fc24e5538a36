package moves

import (
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// endorse takes a forge's approval as the fact that it is, and so asks no gate. It replaces
// an approval of the same commit, and may come after the work has landed without one.
func (d *decider) endorse() error {
	isSettled := d.state == status.Done && d.st.Approval != nil
	hasCommit := d.state == status.InProgress || d.state == status.Done || d.awaitsVerdictOrLanding()
	if isSettled || !hasCommit {
		return nil
	}
	if err := d.allowSelfApproval(); err != nil {
		return err
	}
	change := d.facts.Change
	if d.state == status.Done {
		approval := &status.Revision{Commit: change.Commit, Base: change.Base, By: d.req.Actor.Name}
		d.record(Done(approval, d.st.Landing.Commit, landing.Proof(d.st.Landing.Note)))
		return nil
	}
	if !IsOnRecord(d.st, change.Commit) {
		d.record(status.Event{To: status.ForReview, Reason: "as its pull request has it", Git: change.git()})
	}
	e := d.verdict(status.Approved, status.VerdictApproved, change)
	e.Evidence = &status.Evidence{Review: *e.Verdict}
	d.record(e)
	return nil
}

// forceRequestLanded is a forced move to done, of work that has been on a pull request. With a commit on
// record, what depends on the work is built on the target, and no longer on the work's own commits.
func (d *decider) forceRequestLanded() {
	commit := d.facts.Landing.Commit
	if commit == "" {
		d.warn(fault.NotMerged, "%s as this clone has it shows nothing of %s; pull, and force it again, so that its dependents build on that", d.situation.Plan.Target, d.wp.Code)
	}
	isOnRecord := d.state == status.Done && (commit == "" || d.st.Landing.Commit != "") && !d.hasLeftTarget()
	if isOnRecord {
		return
	}
	e := status.Event{To: status.Done, Force: new(true), Reason: d.req.Note}
	if commit != "" {
		e.Git = &status.Git{Landed: commit, Proof: string(landing.ByForce)}
	}
	d.record(e)
}
