package agenda

import (
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Kind is what an action does.
type Kind string

// The kinds that an agenda lists.
const (
	// ResumeMerge goes on with a merge that has stopped.
	ResumeMerge Kind = "resume_merge"
	// Start claims planned work.
	Start Kind = "start"
	// Resume goes back to claimed work whose workspace is not ready, or that has been rejected.
	Resume Kind = "resume"
	// HandIn is what follows work in progress.
	HandIn Kind = "hand_in"
	// Review takes handed-in work into review.
	Review Kind = "review"
	// Approve is what follows a review that has begun.
	Approve Kind = "approve"
	// ReviewAgain is for work whose approval no longer counts: it has new commits, or was reverted.
	ReviewAgain Kind = "review_again"
	// Unblock takes blocked work up again.
	Unblock Kind = "unblock"
	// Replan is for work that waits for canceled work.
	Replan Kind = "replan"
	// Land merges approved work, and work whose landing was lost.
	Land Kind = "land"
	// Submit opens or updates the pull requests that are due.
	Submit Kind = "submit"
	// Resubmit opens a request again that somebody has closed.
	Resubmit Kind = "resubmit"
	// AwaitRequests reads back what has become of those that are open.
	AwaitRequests Kind = "await_requests"
	// BuildBranch is merge --pr, for work whose siblings have gone that way, and AwaitPull what follows it.
	BuildBranch Kind = "build_branch"
	AwaitPull   Kind = "await_pull"
)

// The kinds that only a refusal leads to.
const (
	// StartOther claims whichever work is ready.
	StartOther Kind = "start_other"
	// ForceRelease takes a claim from its holder, on the record.
	ForceRelease Kind = "force_release"
	// MoveWithNote repeats a move to To, with the note that it lacked.
	MoveWithNote Kind = "move_with_note"
	// Reject sends handed-in work back.
	Reject Kind = "reject"
	// ShowLog and ShowBoard change nothing.
	ShowLog   Kind = "show_log"
	ShowBoard Kind = "show_board"
)

// The kinds that only Needs gives.
const (
	// Answer resolves the decision that Action.Decision names.
	Answer Kind = "answer"
	// AnswerBlock is Unblock with a note, which the agent's next prompt carries.
	AnswerBlock Kind = "answer_block"
	// StopAgent ends the turn of an agent that has gone silent, and has no claim to lose.
	StopAgent Kind = "stop_agent"
	// TakeOver claims work whose holder has gone silent.
	TakeOver Kind = "take_over"
	// CatchUp merges the target into a lane, or says what is left of a conflict there.
	CatchUp Kind = "catch_up"
	// ShowConflicts changes nothing.
	ShowConflicts Kind = "show_conflicts"
)

// Action is something that could be done next. The zero Action is nothing.
type Action struct {
	Kind Kind
	// WP is nil for an action on the whole mission.
	WP *plan.WP
	// Commit is the one that Approve and Reject are about.
	Commit string
	To     status.State
	// Holder has the work, or its review, in hand. It is "" if anyone may take the action.
	Holder   status.Actor
	Decision string
}

// IsReview reports whether the action is a reviewer's.
func (a Action) IsReview() bool { return a.Kind == Review || a.Kind == Approve }

// IsWork reports whether the action is an implementer's.
func (a Action) IsWork() bool { return a.Kind == Start || a.Kind == Resume || a.Kind == HandIn }
