package moves

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// vouch never gives an approval that would pass for a review: whoever asks, it is in an author's name.
// If it leaves the work handed in, somebody has to review that.
func (d *decider) vouch() error {
	if d.state == status.Done {
		return nil
	}
	if d.req.Actor.Role == actor.Implementer {
		return d.refuseImplementer()
	}
	if d.state != status.InProgress && !d.awaitsVerdictOrLanding() {
		return d.refuse(d.next(d.wp), fault.IllegalTransition, "%s is %s, and only work that is in progress or handed in can land", d.wp.Code, d.state)
	}
	if err := d.handInUnlessOnRecord(); err != nil {
		return err
	}
	if d.state == status.Approved || d.owesReview() {
		return nil
	}
	if d.facts.ApprovalProblem != nil {
		return d.facts.ApprovalProblem
	}

	author := d.req.Actor.Name
	if d.isAuthor() || len(d.st.Authors) == 0 {
		d.recordAuthorship()
	} else {
		author = d.st.Authors[len(d.st.Authors)-1]
		d.warn(fault.SelfApproval, "%s wrote this, and it is approved in that name, as unreviewed; git kitty review --approve would have given yours", author)
	}
	e := d.verdict(status.Approved, status.VerdictApproved, d.facts.Change)
	e.Verdict.Reviewer = string(author)
	e.Evidence = &status.Evidence{Review: *e.Verdict}
	d.record(e)
	return nil
}

func (d *decider) handInUnlessOnRecord() error {
	onRecord, err := d.look()
	if err != nil || onRecord {
		return err
	}
	if d.isIntruder() || (d.req.Actor.IsShutOut(d.st) && d.facts.ClaimedElsewhere) {
		return d.heldByAnother(agenda.Action{Kind: agenda.ShowBoard}, ", who has not handed it in")
	}
	return d.handIn()
}

// isStranger reports whether the actor is known to have no part in the work. A person without
// a name may be the one who started its agent, but only in the clone where that has claimed it.
func (d *decider) isStranger() bool {
	return !d.isAuthor() && (d.req.Actor.Named || d.facts.ClaimedElsewhere)
}

// owesReview reports whether the author's word will not do: the policy says so, a reviewer is
// at work on it, or the request comes from somebody who has no part in it.
func (d *decider) owesReview() bool {
	reviewer := d.st.Actor
	isWithReviewer := d.state == status.InReview && reviewer != d.req.Actor.Name && !slices.Contains(d.st.Authors, reviewer)
	return d.situation.Policy.Independent || isWithReviewer || d.isStranger()
}
