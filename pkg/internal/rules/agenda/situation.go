package agenda

import (
	"slices"
	"sync"

	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Waits returns the work that keeps wp from starting or landing: dependencies that are
// not approved, and anything beneath it that has left the target or has been reopened.
func (s Situation) Waits(wp *plan.WP) []*plan.WP {
	direct := s.Plan.Waits(wp, s.Board)
	waits := direct
	upstream := sync.OnceValue(func() map[*plan.WP]bool { return s.Plan.Upstream(wp) })
	for _, other := range s.Plan.WPs {
		st := s.Board.Of(other.Code)
		isReopened := len(direct) == 0 && st.Active() && st.Start != nil
		if (isReopened || s.IsTakenOut(other)) && upstream()[other] {
			waits = append(waits, other)
		}
	}
	return waits
}

// Ready reports whether wp is planned and can be started now. A task is offered
// only once the one beneath it is approved, though it can be asked for by name before.
func (s Situation) Ready(wp *plan.WP) bool {
	awaitsEarlierTask := s.Facts.Earlier != nil && !s.Facts.Earlier.State.Satisfies()
	return s.Plan.Ready(wp, s.Board) && len(s.Waits(wp)) == 0 && !awaitsEarlierTask
}

// Startable returns the work that is ready, that which heads the longest chain first.
func (s Situation) Startable() []*plan.WP {
	return slices.DeleteFunc(s.Plan.Startable(s.Board), func(wp *plan.WP) bool { return !s.Ready(wp) })
}

// IsTakenOut reports whether done work has left the target, and may not simply be
// landed again: it was reverted, or it was lost and had never been approved.
func (s Situation) IsTakenOut(wp *plan.WP) bool {
	verdict := s.Facts.Landings[wp.ID]
	if !verdict.HasLeft() {
		return false
	}
	st := s.Board.Of(wp.Code)
	return st.State == status.Done && (verdict.State == landing.Reverted || st.LandedUnapproved())
}

// NeedsNewApproval reports whether approved or done work can land only after another review.
func (s Situation) NeedsNewApproval(wp *plan.WP) bool {
	return s.Facts.Outgrown[wp.ID] || s.IsTakenOut(wp)
}

// Wrote reports whether an actor is one of a work package's authors.
func (s Situation) Wrote(wp *plan.WP, who actor.Actor) bool {
	return who.Wrote(s.Board.Of(wp.Code), s.Facts.Roles[wp.ID])
}

// MayApprove reports whether the policy lets an actor approve a work package.
func (s Situation) MayApprove(wp *plan.WP, who actor.Actor) bool {
	switch {
	case who.Role == actor.Implementer: // its run has a reviewer
		return false
	case who.Role == actor.Reviewer && s.Facts.Disputed[wp.ID]:
		return false
	}
	return !s.Policy.Independent || !s.Wrote(wp, who)
}

// InReviewWithAnother reports whether the work's review is in the hands of somebody who can finish it.
func (s Situation) InReviewWithAnother(wp *plan.WP) bool {
	st := s.Board.Of(wp.Code)
	isInHand := st.State == status.InReview && !s.Facts.ReviewsLeft[wp.ID]
	return isInHand && s.MayApprove(wp, actor.Actor{Name: st.Actor})
}

// Finished reports whether all work is canceled, or done and still in the target.
func (s Situation) Finished() bool {
	return !slices.ContainsFunc(s.Plan.WPs, func(wp *plan.WP) bool {
		return !s.Board.Of(wp.Code).State.Final() || s.Facts.Landings[wp.ID].HasLeft()
	})
}
