// Package agenda answers "what is next?" for every command and surface. It gives
// typed actions, which package spell turns into commands. Nothing reads those back.
package agenda

import (
	"cmp"
	"slices"
	"time"

	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Policy is the project's rules for work and review.
type Policy struct {
	// Independent refuses an approval by one of the work's authors.
	Independent bool
	// StaleAfter is how long a holder may be silent before the claim can be taken over.
	StaleAfter time.Duration
}

// Facts is what the board alone does not show.
type Facts struct {
	MergeStopped bool
	// Landings has the verdict on each work package that the log calls done.
	Landings map[status.ID]landing.Verdict
	// Outgrown marks approved work whose lane has moved on from the approved commit.
	Outgrown map[status.ID]bool
	// Roles gives the roles in which run's agents wrote some of a work package without holding it.
	Roles map[status.ID][]actor.Role
	// ReviewsLeft marks work that is in review with an agent of run whose turn has ended.
	ReviewsLeft map[status.ID]bool
	// Disputed marks work that somebody outside run has rejected or reverted, and that has been handed in again unchanged.
	Disputed map[status.ID]bool
	// Earlier is the task that this one is built on, or nil.
	Earlier  *EarlierTask
	Requests Requests
}

// EarlierTask is where a task stands that another is built on.
type EarlierTask struct {
	Name    string
	State   status.State
	Started bool
}

// Situation is a mission as of one moment.
type Situation struct {
	Plan   *plan.Plan
	Board  *status.Board
	Policy Policy
	Facts  Facts
}

// The ranks of actions, most pressing first. Reviews come before new work, since
// they are quick and free the work that waits.
const (
	rankStoppedMerge = iota
	rankOwn
	rankSubmit
	rankReview
	rankStart
	rankSelfReview
	rankReviewAgain
	rankOthersReview
	rankOthersWork
	rankUnblock
	rankReplan
	rankLand
)

type ranked struct {
	Action
	rank int
}

// Agenda returns what an actor could do, most pressing first. An actor that
// gave no name is also told of work that others have in hand, since it may be
// one of them. A named one is told only of what it is allowed to do.
func (s Situation) Agenda(who actor.Actor) []Action {
	var all []ranked
	for _, wp := range s.Startable() {
		all = append(all, ranked{Action: Action{Kind: Start, WP: wp}, rank: rankStart})
	}
	for _, wp := range s.Plan.Order() {
		if next := s.step(wp, who); next.Kind != "" && next.Kind != Start {
			all = append(all, next)
		}
	}
	switch {
	case s.Facts.MergeStopped && who.Named: // it may be running, and an agent has its own work to get on with
		all = append(all, ranked{Action: Action{Kind: ResumeMerge}, rank: rankLand})
	case s.Facts.MergeStopped:
		all = append(all, ranked{Action: Action{Kind: ResumeMerge}, rank: rankStoppedMerge})
	case s.Facts.Requests.InUse:
		if next := s.Facts.Requests.stepOfMission(); next.Kind != "" {
			all = append(all, ranked{Action: next, rank: rankLand})
		}
	case s.readyToLand():
		all = append(all, ranked{Action: s.landing(), rank: rankLand})
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return cmp.Compare(a.rank, b.rank) })
	actions := make([]Action, len(all))
	for i, next := range all {
		actions[i] = next.Action
	}
	return actions
}

// Next returns the actor's next action on one work package, if wp is not nil and
// there is one, and otherwise the first on the agenda. It is ShowBoard while
// others have all the work, and nothing once the mission is finished.
func (s Situation) Next(who actor.Actor, wp *plan.WP) Action {
	if wp != nil {
		if next := s.step(wp, who); next.Kind != "" {
			return next.Action
		}
	}
	if actions := s.Agenda(who); len(actions) > 0 {
		return actions[0]
	}
	if s.Finished() {
		return Action{}
	}
	return Action{Kind: ShowBoard}
}

// step returns what takes one work package on, if the actor can do that now.
func (s Situation) step(wp *plan.WP, who actor.Actor) ranked {
	if next := s.stepOfRequest(wp, who); next.Kind != "" {
		return next
	}
	switch s.Board.Of(wp.Code).State {
	case status.Planned:
		return s.stepOfPlanned(wp)
	case status.Claimed, status.InProgress, status.Blocked:
		return s.stepOfHeld(wp, who)
	case status.ForReview, status.InReview:
		return s.stepOfHandedIn(wp, who)
	}
	if s.NeedsNewApproval(wp) && s.MayApprove(wp, who) {
		return ranked{Action: Action{Kind: ReviewAgain, WP: wp}, rank: rankReviewAgain}
	}
	return ranked{}
}

func (s Situation) stepOfPlanned(wp *plan.WP) ranked {
	if s.Ready(wp) {
		return ranked{Action: Action{Kind: Start, WP: wp}, rank: rankStart}
	}
	if s.Facts.Earlier != nil && s.Facts.Earlier.State == status.Canceled {
		return ranked{Action: Action{Kind: Replan, WP: wp}, rank: rankReplan}
	}
	for _, dep := range s.Waits(wp) {
		if s.Board.Of(dep.Code).State == status.Canceled || s.Plan.Upstream(dep)[wp] { // the latter is a cycle
			return ranked{Action: Action{Kind: Replan, WP: wp}, rank: rankReplan}
		}
	}
	return ranked{}
}

func (s Situation) stepOfHeld(wp *plan.WP, who actor.Actor) ranked {
	st := s.Board.Of(wp.Code)
	if who.Named && who.IsShutOut(st) {
		return ranked{}
	}
	next := ranked{Action: Action{Kind: Resume, WP: wp, Holder: cmp.Or(st.Agent, st.Actor)}, rank: rankOthersWork}
	if who.Holds(st) {
		next.rank = rankOwn
	}
	switch {
	case st.State == status.Blocked:
		next.Kind, next.rank = Unblock, rankUnblock
	case st.State == status.InProgress && st.Start != nil && !st.JustRejected():
		next.Kind = HandIn
	}
	return next
}

func (s Situation) stepOfHandedIn(wp *plan.WP, who actor.Actor) ranked {
	st := s.Board.Of(wp.Code)
	if !s.MayApprove(wp, who) {
		return ranked{}
	}
	next := ranked{Action: Action{Kind: Review, WP: wp}, rank: rankReview}
	switch {
	case st.State == status.InReview && st.Actor == who.Name:
		next.Kind, next.Commit, next.Holder, next.rank = Approve, st.Reviewed().Commit, st.Actor, rankOwn
	case s.InReviewWithAnother(wp) && who.Named:
		return ranked{}
	case s.InReviewWithAnother(wp):
		next.Holder, next.rank = st.Actor, rankOthersReview
	case s.Wrote(wp, who):
		next.rank = rankSelfReview
	}
	return next
}

// readyToLand reports whether merge has something to land, and would not refuse.
func (s Situation) readyToLand() bool {
	something := false
	for _, wp := range s.Plan.WPs {
		state := s.Board.Of(wp.Code).State
		switch {
		case state == status.Canceled:
		case !state.Satisfies(), s.Facts.Outgrown[wp.ID]:
			return false
		case s.NeedsNewApproval(wp):
		case state == status.Approved && len(s.Waits(wp)) > 0:
			return false
		case state == status.Approved, s.Facts.Landings[wp.ID].State == landing.Lost:
			something = true
		}
	}
	return something
}

// AfterLooking is Next for an actor that review has just shown a work package to.
func (s Situation) AfterLooking(who actor.Actor, wp *plan.WP) Action {
	st := s.Board.Of(wp.Code)
	awaitsVerdict := st.State.UnderReview() || s.IsTakenOut(wp)
	if awaitsVerdict && s.MayApprove(wp, who) {
		return Action{Kind: Approve, WP: wp, Commit: st.Reviewed().Commit}
	}
	return s.Next(who, wp)
}
