package moves

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// vouch never gives an approval that would pass for a review: whoever asks, it is in an author's name.
// If it leaves the work handed in, somebody has to review that.
func (d *decider) vouch() error {
	if d.state == status.Done {
		return nil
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
	return d.handInOwn()
}

// owesReview reports whether the author's word will not do: the policy says so, a reviewer is
// at work on it, or the request comes from an agent that has no part in it.
func (d *decider) owesReview() bool {
	reviewer := d.st.Actor
	isWithReviewer := d.state == status.InReview && reviewer != d.req.Actor.Name && !slices.Contains(d.st.Authors, reviewer)
	isStranger := d.req.Actor.Named && !d.isAuthor()
	return d.situation.Policy.Independent || isWithReviewer || isStranger
}
