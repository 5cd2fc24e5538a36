// Package moves answers "may this actor do that?" for every command that changes
// a work package. It gives the events to record, or a refusal.
package moves

import (
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Verb is what a request asks for.
type Verb int

// The verbs.
const (
	// Move takes the work to Request.To.
	Move Verb = iota
	// Claim takes the work, or goes back to it, and Release gives it up.
	Claim
	Release
	// Begin follows a claim, once its workspace has been made or has failed.
	Begin
	// Review shows the work to a reviewer. Approve and Reject are the verdicts.
	Review
	Approve
	Reject
	// Write asks for leave to commit to the work, and Widen for leave to add to its manifest.
	Write
	Widen
	// CatchUp asks for leave to merge into the work's lane, and then records each Facts.Intake.
	CatchUp
	// Revert reopens done work whose change is being taken out of the target.
	Revert
	// Vouch hands the work in and, where no review is owed, approves it on its author's word.
	Vouch
	// Endorse records that the actor has approved Facts.Change on a forge.
	Endorse
)

// Request is one actor's wish for one work package.
type Request struct {
	Verb  Verb
	WP    *plan.WP
	Actor actor.Actor
	To    status.State
	Note  string
	// Force overrides every rule for a Move, and another's claim for the other verbs.
	Force bool
	// TakeOver lets a Claim take one that is stale.
	TakeOver bool
	// Commit, if set, is the commit that a verdict is meant for, or the start of its id.
	Commit string
	// Comments go on the record with a verdict.
	Comments []status.Comment
}

// Facts is what the log alone does not show. Only those that bear on the request need be filled in.
type Facts struct {
	agenda.Facts

	// Change is the work as it stands. ChangeProblem is why that cannot be worked out.
	Change        Change
	ChangeProblem error
	// HandInProblem and ApprovalProblem are what the gates hold against that change.
	HandInProblem, ApprovalProblem error
	// WroteCommits is set if git names the actor as the author of some of it.
	WroteCommits bool
	// Shown is the commit that review has shown the actor since that actor's last verdict.
	Shown string

	// ModeProblem is set if the work is known neither as code nor as planning work,
	// and BulkEditProblem if it may not start before a bulk edit has been settled.
	ModeProblem, BulkEditProblem error
	// Idle is how long the holder has been silent.
	Idle time.Duration
	// ClaimedElsewhere is set if the claim was made in another clone.
	ClaimedElsewhere bool
	Prepared         Preparation

	// LaneTip is the tip of its branch, and Successor the work that has taken that over.
	LaneTip   string
	Successor *plan.WP
	// FreeLane is a lane that the work could have to itself, if another has its own.
	FreeLane plan.Lane
	// Landing is where it stands with the target.
	Landing landing.Verdict
	// HadRequest is set if it has been on a pull request. For a forced move to done, Landing then has the commit that merged that, if any.
	HadRequest bool
	// Intake is what a catch-up is about to put in the lane, and is nil until it has merged something.
	Intake *Intake
	// Behind is set if there is anything for it to merge.
	Behind bool
}

// Preparation is how the making of a workspace went.
type Preparation struct {
	// Holder is who had the claim when it began.
	Holder status.Actor
	// Start is what went into the workspace. If it could not be made, Failure says why.
	Start   *status.Git
	Failure fault.Code
}

// Change is the difference between two commits.
type Change struct{ Base, Commit string }

func (c Change) git() *status.Git { return &status.Git{Commit: c.Commit, Base: c.Base} }

// Decision is what a request comes to. Without events, it held already.
type Decision struct {
	Events []status.Event
	// Commit is the one that was handed in, judged or found landed, if any.
	Commit   string
	Warnings []fault.Warning
}

// Refusal is a request that the rules do not allow, and the way on.
type Refusal struct {
	Reason *fault.Error
	Next   agenda.Action
}

func (r *Refusal) Error() string { return r.Reason.Message }

func (r *Refusal) Unwrap() error { return r.Reason }

// Decide judges a request. Its error is a *Refusal, or one of the problems among the facts.
func Decide(p *plan.Plan, board *status.Board, policy agenda.Policy, facts Facts, req Request) (Decision, error) {
	req.Note = strings.TrimSpace(req.Note)
	d := &decider{
		req:       req,
		facts:     facts,
		situation: agenda.Situation{Plan: p, Board: board, Policy: policy, Facts: facts.Facts},
		wp:        req.WP,
		st:        board.Of(req.WP.Code),
	}
	d.state = d.st.State
	if err := d.decide(); err != nil {
		return Decision{}, err
	}
	return d.decision, nil
}

// decider works out one decision.
type decider struct {
	req       Request
	facts     Facts
	situation agenda.Situation
	wp        *plan.WP
	// st is the work's standing before the request, and state where the events so far have taken it.
	st    *status.Standing
	state status.State
	// handedIn is set once those events include a hand-in.
	handedIn bool
	decision Decision
}

func (d *decider) decide() error {
	switch d.req.Verb {
	case Claim:
		return d.claim()
	case Begin:
		return d.begin()
	case Release:
		return d.release()
	case Review, Approve, Reject:
		return d.review()
	case Write:
		return d.write()
	case Widen:
		return d.widen()
	case CatchUp:
		return d.catchUp()
	case Revert:
		return d.revert()
	case Endorse:
		return d.endorse()
	case Vouch:
		return d.vouch()
	}
	if d.req.Force {
		d.force()
		return nil
	}
	return d.move()
}

// record adds an event to the decision.
func (d *decider) record(e status.Event) {
	if e.To != "" {
		d.state = e.To
	}
	if e.Git != nil {
		d.decision.Commit = e.Git.Commit
	}
	d.decision.Events = append(d.decision.Events, e)
}

func (d *decider) warn(code fault.Code, format string, args ...any) {
	d.decision.Warnings = append(d.decision.Warnings, fault.Warn(code, format, args...))
}

func (d *decider) refuse(next agenda.Action, code fault.Code, format string, args ...any) *Refusal {
	reason := fault.New(code, format, args...).With(fault.Details{WP: string(d.wp.Code)})
	if next.Kind == "" {
		next.Kind = agenda.ShowBoard
	}
	return &Refusal{Reason: reason, Next: next}
}

// action returns one on the request's work package.
func (d *decider) action(kind agenda.Kind) agenda.Action { return agenda.Action{Kind: kind, WP: d.wp} }

// next returns what the actor could do about a work package as things stand.
func (d *decider) next(wp *plan.WP) agenda.Action { return d.situation.Next(d.req.Actor, wp) }
