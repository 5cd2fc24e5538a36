package moves

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// IsOnRecord reports whether a commit is the one that was last handed in or
// approved. What Spec Kitty or a forced move handed in has no commit to differ from.
func IsOnRecord(st *status.Standing, commit string) bool {
	recorded := st.Reviewed().Commit
	return st.State != status.InProgress && (recorded == "" || recorded == commit)
}

// Shown returns the commit of a work package that review has shown a reviewer
// since that reviewer's last verdict on it, or "". The events are in order.
func Shown(events []*status.Event, wp status.ID, reviewer status.Actor) string {
	shown := ""
	for _, e := range events {
		if e.WP != wp || e.Actor != reviewer {
			continue
		}
		if payload, ok := record.ReviewShown.Read(e); ok {
			shown = payload.Commit
		}
		switch {
		case e.Verdict != nil, e.To == status.Approved:
			shown = ""
		case e.To == status.InReview && e.Git != nil:
			shown = e.Git.Commit
		}
	}
	return shown
}

func (d *decider) review() error {
	repeatsRejection := d.req.Verb == Reject && d.st.JustRejected() && d.st.Rejection.Note == d.req.Note
	repeatsApproval := d.req.Verb == Approve && d.state == status.Done && d.st.Approval != nil && !d.isReviewable()
	switch {
	case repeatsRejection:
		return nil
	case repeatsApproval:
		return d.requireMeantCommit(d.st.Approval.Commit)
	case d.req.Verb == Reject && d.isRejectable():
		return d.reject(status.InProgress)
	case !d.isReviewable():
		return d.refuse(d.next(d.wp), fault.IllegalTransition, "%s is %s, and only work that has been handed in can be reviewed", d.wp.Code, d.state)
	case d.req.Verb == Approve:
		return d.approve()
	}
	return d.beginReview()
}

func (d *decider) isReviewable() bool {
	return d.awaitsVerdictOrLanding() || d.situation.IsTakenOut(d.wp)
}

// isRejectable also holds for work whose landing was lost. That keeps its approval, but may no longer fit the target.
func (d *decider) isRejectable() bool {
	return d.isReviewable() || d.hasLeftTarget()
}

// look reports whether the change as it stands is the one on record.
func (d *decider) look() (onRecord bool, err error) {
	d.decision.Commit = d.facts.Change.Commit
	return d.handedIn || IsOnRecord(d.st, d.facts.Change.Commit), d.facts.ChangeProblem
}

func (d *decider) handInOwn() error {
	if err := d.requireOwnClaim("hand in"); err != nil {
		return err
	}
	return d.handIn()
}

// handIn records the work's tip for review. Handing in again replaces the
// earlier hand-in, and withdraws an approval, if the tip has moved.
func (d *decider) handIn() error {
	onRecord, err := d.look()
	switch {
	case err != nil:
		return err
	case onRecord && d.state == status.ForReview:
		return nil
	case onRecord:
		return d.illegal(status.ForReview)
	case d.facts.HandInProblem != nil:
		return d.facts.HandInProblem
	}
	d.handedIn = true
	d.record(status.Event{To: status.ForReview, Reason: d.req.Note, Git: d.facts.Change.git()})
	return nil
}

// beginReview shows the work as it now stands, and notes who has seen which commit.
func (d *decider) beginReview() error {
	onRecord, err := d.look()
	if err == nil && !onRecord {
		err = d.handIn()
	}
	if err != nil {
		return err
	}
	// An author may look, but must not keep the review from somebody who can finish it.
	mayFinish := !d.situation.Policy.Independent || !d.isAuthor()
	isFree := d.state == status.ForReview || (d.state == status.InReview && !d.situation.InReviewWithAnother(d.wp))
	switch commit := d.facts.Change.Commit; {
	case mayFinish && isFree:
		d.record(status.Event{To: status.InReview, Git: d.facts.Change.git()})
	case commit != "" && commit != d.facts.Shown:
		d.record(*record.ReviewShown.New(record.Shown{Commit: commit}))
	}
	return nil
}

// approveInProgress is a verdict that does not wait for a hand-in. It is a
// reviewer's move, so an agent that has lost the work to another cannot make it.
func (d *decider) approveInProgress() error {
	if d.isAuthor() {
		if err := d.requireOwnClaim("hand in"); err != nil {
			return err
		}
	}
	if err := d.handIn(); err != nil {
		return err
	}
	return d.approve()
}

func (d *decider) approve() error {
	onRecord, err := d.look()
	if err != nil {
		return err
	}
	commit := d.facts.Change.Commit
	if onRecord && d.state == status.Approved {
		if len(d.req.Comments) > 0 {
			d.warn(fault.IllegalTransition, "%s is approved already, so these comments are not recorded; a rejection would carry them", d.wp.Code)
		}
		return d.requireMeantCommit(commit)
	}
	if d.facts.ApprovalProblem != nil {
		return d.facts.ApprovalProblem
	}
	if !onRecord {
		return &Refusal{Reason: Stale(d.wp.Code, commit, d.st.Reviewed().Commit), Next: d.action(agenda.Review)}
	}
	if err := d.requireSeen(commit); err != nil {
		return err
	}
	if err := d.allowSelfApproval(); err != nil {
		return err
	}
	e := d.verdict(status.Approved, status.VerdictApproved, d.facts.Change)
	e.Evidence = &status.Evidence{Review: *e.Verdict}
	d.record(e)
	return nil
}

// Stale is the error for a lane whose tip is not the commit that was reviewed.
func Stale(wp status.Code, tip, reviewed string) *fault.Error {
	return fault.New(fault.ApprovalStale, "%s is at %.10s, but what was reviewed is %.10s; review it again, or reset its branch to that", wp, tip, reviewed).
		With(fault.Details{WP: string(wp)})
}

// requireSeen holds an approval to the commit that it names or, if it names none, to the one that the reviewer was shown.
func (d *decider) requireSeen(commit string) error {
	if d.req.Commit != "" {
		return d.requireMeantCommit(commit)
	}
	if d.facts.Shown == "" || slices.Contains(d.sameWork(commit), d.facts.Shown) {
		return nil
	}
	return d.refuse(d.action(agenda.Review), fault.ApprovalStale,
		"%s was shown %.10s of %s, but %.10s has been handed in since; review that first", d.req.Actor.Name, d.facts.Shown, d.wp.Code, commit)
}

func (d *decider) requireMeantCommit(commit string) error {
	if slices.ContainsFunc(d.sameWork(commit), func(same string) bool { return strings.HasPrefix(same, d.req.Commit) }) {
		return nil
	}
	next := d.action(agenda.Review)
	if !d.isReviewable() && !d.handedIn {
		next = d.action(agenda.ShowLog)
	}
	return d.refuse(next, fault.ApprovalStale,
		"the verdict is for %.10s, but the commit of %s that was handed in is %.10s; review that first", d.req.Commit, d.wp.Code, cmp.Or(commit, "unknown"))
}

// sameWork returns a commit, and those from which clean catch-ups have led to it.
func (d *decider) sameWork(commit string) []string {
	if commit != d.st.Reviewed().Commit {
		return []string{commit}
	}
	return append([]string{commit}, d.st.SameAs...)
}

func (d *decider) isAuthor() bool {
	return d.facts.WroteCommits || d.situation.Wrote(d.wp, d.req.Actor)
}

func (d *decider) allowSelfApproval() error {
	if !d.isAuthor() {
		return nil
	}
	name := d.req.Actor.Name
	if d.situation.Policy.Independent {
		return d.refuse(agenda.Action{}, fault.SelfApproval, "%s wrote some of %s, and review.independent asks for somebody else to approve it", name, d.wp.Code)
	}
	if d.req.Actor.Role == actor.Implementer {
		return d.refuseImplementer()
	}
	d.warn(fault.SelfApproval, "%s approved their own work on %s, and the board will say so", name, d.wp.Code)
	d.recordAuthorship()
	return nil
}

func (d *decider) reject(to status.State) error {
	reviewed := d.st.Reviewed()
	if err := d.requireNote("a rejection", to); err != nil {
		return err
	}
	if err := d.requireMeantCommit(reviewed.Commit); err != nil {
		return err
	}
	if err := d.requireReopenable(); err != nil {
		return err
	}
	e := d.verdict(to, status.VerdictRejected, Change{Base: reviewed.Base, Commit: reviewed.Commit})
	e.ReviewRef = e.Verdict.Reference
	d.record(d.reopening(e))
	return nil
}

// verdict returns the event for one, having passed through the states that were skipped.
func (d *decider) verdict(to status.State, verdict string, change Change) status.Event {
	if d.state == status.Done {
		d.record(status.Event{To: status.ForReview, Reason: "its change has left the target", Git: change.git()})
	}
	if d.state == status.ForReview {
		d.record(status.Event{To: status.InReview})
	}
	return status.Event{
		To:       to,
		Reason:   d.req.Note,
		Git:      change.git(),
		Comments: d.req.Comments,
		Verdict:  &status.Verdict{Reviewer: string(d.req.Actor.Name), Verdict: verdict, Reference: cmp.Or(change.Commit, "review")},
	}
}

func (d *decider) refuseImplementer() error {
	return d.refuse(agenda.Action{}, fault.SelfApproval,
		"%s is an implementer of run, which has a reviewer for %s; hand the work in, and stop", d.req.Actor.Name, d.wp.Code)
}
