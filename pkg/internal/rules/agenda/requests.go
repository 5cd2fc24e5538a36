package agenda

import (
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Delivery is where work stands with its pull request.
type Delivery int

// The deliveries.
const (
	// NotDue work has nothing to submit, or nothing yet to base its request on.
	NotDue Delivery = iota
	// Due work has no request, or one that is out of date.
	Due
	// Sent work is on a request.
	Sent
	// RequestClosed is for a request that was closed, and not merged.
	RequestClosed
)

// Requests is the part of Facts that is about pull requests.
type Requests struct {
	// InUse is set if the mission's work lands by submit.
	InUse     bool
	Work      map[status.ID]Delivery
	Documents Delivery
	// Built marks the approved work that is on a branch of merge --pr.
	Built map[status.ID]bool
}

// stepOfRequest leaves handed-in work to an agent that could review it.
func (s Situation) stepOfRequest(wp *plan.WP, who actor.Actor) ranked {
	isForReviewer := s.Board.Of(wp.Code).State.UnderReview() && who.Named && !s.Wrote(wp, who)
	switch delivery := s.Facts.Requests.Work[wp.ID]; {
	case isForReviewer:
	case delivery == Due:
		return ranked{Action: Action{Kind: Submit, WP: wp}, rank: rankSubmit}
	case delivery == RequestClosed && !who.Named:
		return ranked{Action: Action{Kind: Resubmit, WP: wp}, rank: rankUnblock}
	}
	return ranked{}
}

// stepOfMission returns what follows once each work package has had its step, where requests are in use.
func (r Requests) stepOfMission() Action {
	switch r.Documents {
	case Due:
		return Action{Kind: Submit}
	case RequestClosed:
		return Action{Kind: Resubmit}
	case Sent:
		return Action{Kind: AwaitRequests}
	}
	for _, delivery := range r.Work {
		if delivery == Sent {
			return Action{Kind: AwaitRequests}
		}
	}
	return Action{}
}

// landing returns how work lands that is ready to. A merge would go past the branches that merge --pr has built.
func (s Situation) landing() Action {
	if len(s.Facts.Requests.Built) == 0 {
		return Action{Kind: Land}
	}
	for _, wp := range s.Plan.Order() {
		isApprovedCode := s.Board.Of(wp.Code).State == status.Approved && !wp.IsPlanning()
		if isApprovedCode && !s.Facts.Requests.Built[wp.ID] {
			return Action{Kind: BuildBranch, WP: wp}
		}
	}
	return Action{Kind: AwaitPull}
}
