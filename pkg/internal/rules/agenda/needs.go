package agenda

import (
	"cmp"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Reason is why something waits for a person.
type Reason string

// The reasons. Programs read them, so none may change.
const (
	Question           Reason = "question"
	Blocked            Reason = "blocked"
	GivenUp            Reason = "given_up"
	AwaitsReview       Reason = "review"
	MergeStopped       Reason = "merge_stopped"
	Returned           Reason = "returned"
	Conflict           Reason = "conflict"
	StaleClaim         Reason = "stale_claim"
	LandingLost        Reason = "landing_lost"
	DependencyCanceled Reason = "dependency_canceled"
	TargetMissing      Reason = "target_missing"
	ClosedRequest      Reason = "request_closed"
	Unsubmitted        Reason = "unsubmitted"
	// Approved is a task that land has not taken all the way.
	Approved Reason = "approved"
)

var byUrgency = []Reason{Question, Blocked, GivenUp, AwaitsReview, MergeStopped, Returned, ClosedRequest, Conflict, StaleClaim, LandingLost, DependencyCanceled, TargetMissing, Unsubmitted, Approved}

// Compare puts the more urgent reason first.
func (r Reason) Compare(other Reason) int {
	return cmp.Compare(slices.Index(byUrgency, r), slices.Index(byUrgency, other))
}

// Need is something that waits for a person, and the action that deals with it.
type Need struct {
	Reason Reason
	Action
}

// Signs is what only the question "what needs a person?" has to know.
type Signs struct {
	// OpenDecisions has their ids.
	OpenDecisions []string
	// MergeRunning is set while a process is at work on the unfinished merge, and Queued while any merge of the mission runs or waits.
	MergeRunning, Queued bool
	Work                 map[status.ID]WorkSigns
	// Run is the one that has the mission, or nil.
	Run *Supervision
}

// Supervision is what a run that is alive will see to without a person.
type Supervision struct {
	Implementer, Reviewer actor.Actor
	Lands                 bool
}

// WorkSigns is the part of Signs that is about one work package.
type WorkSigns struct {
	Stale bool
	// Reworked is set if it has had a commit since it was last rejected.
	Reworked bool
	// Resolving is set while a merge is unfinished in its worktree.
	Resolving bool

	ConflictsWithTarget, ConflictsWithOthers bool

	// GivenUp is set if run has left it to a person, and BlockedUnderRun if one of run's agents has.
	GivenUp, BlockedUnderRun bool
	// Silent is set while an agent of run is at work on it, and has printed nothing for too long.
	Silent bool
}

// Needs returns what waits for any person, most urgent first.
func (s Situation) Needs(signs Signs) []Need {
	var needs []Need
	for _, id := range signs.OpenDecisions {
		needs = append(needs, Need{Reason: Question, Action: Action{Kind: Answer, Decision: id}})
	}
	for _, action := range s.Agenda(actor.Actor{}) {
		if need := s.needOf(action, signs); need.Reason != "" {
			needs = append(needs, need)
		}
	}
	for _, wp := range s.Plan.WPs {
		if need := s.troubleOf(wp, signs.Work[wp.ID]); need.Reason != "" {
			needs = append(needs, need)
		}
	}
	needs = slices.DeleteFunc(needs, func(need Need) bool { return s.isLeftToRun(need, signs.Run) })
	slices.SortStableFunc(needs, func(a, b Need) int { return a.Reason.Compare(b.Reason) })
	return needs
}

// isLeftToRun reports whether a run, which may be nil, will deal with a need.
func (s Situation) isLeftToRun(need Need, run *Supervision) bool {
	if run == nil {
		return false
	}
	switch need.Reason {
	case AwaitsReview:
		isInOtherHands := need.Holder != "" && need.Holder != run.Reviewer.Name
		return s.MayApprove(need.WP, run.Reviewer) && !isInOtherHands
	case Returned:
		return !run.Implementer.IsShutOut(s.Board.Of(need.WP.Code))
	case Conflict:
		return run.Lands && run.Implementer.Holds(s.Board.Of(need.WP.Code))
	case Approved, Unsubmitted:
		return run.Lands
	}
	return false
}

// needOf gives no reason for an action that an agent takes in the ordinary course of its work.
func (s Situation) needOf(action Action, signs Signs) Need {
	switch {
	case action.Kind == ResumeMerge && !signs.MergeRunning:
		return Need{Reason: MergeStopped, Action: action}
	case action.Kind == Unblock && signs.Work[action.WP.ID].BlockedUnderRun:
		action.Kind = AnswerBlock
		return Need{Reason: Blocked, Action: action}
	case (action.IsWork() || action.IsReview()) && signs.Work[action.WP.ID].GivenUp:
		return Need{Reason: GivenUp, Action: action}
	case action.Kind == Unblock:
		return Need{Reason: Blocked, Action: action}
	case action.Kind == Submit:
		return Need{Reason: Unsubmitted, Action: action}
	case action.Kind == Resubmit:
		return Need{Reason: ClosedRequest, Action: action}
	case action.Kind == Replan:
		return Need{Reason: DependencyCanceled, Action: action}
	case action.Kind == ReviewAgain && s.IsTakenOut(action.WP):
		return Need{Reason: LandingLost, Action: action}
	case action.Kind == ReviewAgain, action.IsReview():
		return Need{Reason: AwaitsReview, Action: action}
	case action.Kind == Land && s.isApprovedTask() && !signs.Queued:
		return Need{Reason: Approved, Action: Action{Kind: Land, WP: s.Plan.WPs[0]}}
	case action.IsWork():
		return s.needOfWork(action, signs.Work[action.WP.ID])
	}
	return Need{}
}

// isApprovedTask does not hold for one that waits for the task beneath it.
func (s Situation) isApprovedTask() bool {
	waits := s.Facts.Earlier != nil && !s.Facts.Earlier.State.Final()
	return s.Plan.Task && s.Board.Of(s.Plan.WPs[0].Code).State == status.Approved && !waits
}

func (s Situation) needOfWork(action Action, signs WorkSigns) Need {
	wasReturned := s.Board.Of(action.WP.Code).JustRejected() && !signs.Reworked
	switch {
	case signs.Silent && signs.Stale:
	case signs.Resolving: // that is listed as a conflict
		return Need{}
	case wasReturned:
		return Need{Reason: Returned, Action: action}
	case !signs.Stale:
		return Need{}
	}
	action.Kind = TakeOver
	return Need{Reason: StaleClaim, Action: action}
}

// troubleOf finds what the agenda does not show by itself.
func (s Situation) troubleOf(wp *plan.WP, signs WorkSigns) Need {
	switch {
	case signs.Silent && !signs.Stale:
		return Need{Reason: StaleClaim, Action: Action{Kind: StopAgent, WP: wp}}
	case signs.Resolving, signs.ConflictsWithTarget:
		return Need{Reason: Conflict, Action: Action{Kind: CatchUp, WP: wp}}
	case signs.ConflictsWithOthers:
		return Need{Reason: Conflict, Action: Action{Kind: ShowConflicts, WP: wp}}
	case s.MayLandAgain(wp):
		return Need{Reason: LandingLost, Action: Action{Kind: Land, WP: wp}}
	}
	return Need{}
}
