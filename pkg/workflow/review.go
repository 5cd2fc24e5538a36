package workflow

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/guard"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// ReviewRequest gives a verdict on handed-in work, or without one, takes it into review.
type ReviewRequest struct {
	Subject
	Approve bool   `json:"approve,omitempty"`
	Reject  bool   `json:"reject,omitempty"`
	Note    string `json:"note,omitempty" jsonschema:"for a rejection, what must change; the implementer's next prompt carries it"`
}

// Reviewed is a move, and for a review that has begun, what the reviewer needs.
type Reviewed struct {
	Moved
	Token     string `json:"token"`
	Workspace string `json:"workspace_path"`
	Branch    string `json:"branch"`
	Prompt    string `json:"prompt_file,omitempty"`
	Diff      string `json:"diff,omitempty"`
	// SelfApproved is set if one of the work's own authors approved it.
	SelfApproved bool `json:"self_approved"`
}

// Review carries out a ReviewRequest.
func Review(ctx context.Context, s *store.Store, req ReviewRequest) (*Reviewed, error) {
	if req.Approve && req.Reject {
		return nil, fault.New(fault.Usage, "a review either approves or rejects").Try("git kitty review --help")
	}
	moved, m, wp, err := req.move(s, req.Note, status.InReview, func(mv *mover) error {
		st := mv.standing()
		switch {
		case req.Reject && st.JustRejected() && st.Rejection.Note == mv.note:
			return nil
		case req.Approve && st.State == status.Done && st.Approval != nil:
			return nil
		case !st.State.UnderReview() && st.State != status.Approved:
			return refuse(fault.IllegalTransition, mv.wp, "%s is %s, and only work that has been handed in can be reviewed", mv.wp.Code, st.State).
				Try(cmp.Or(NextStep(mv.tx.Mission, mv.wp), mv.tx.Command("status")))
		case req.Approve:
			return mv.approve()
		case req.Reject:
			return mv.reject(status.InProgress)
		}
		return mv.takeIntoReview()
	})
	if err != nil {
		return nil, err
	}
	token, err := binding.Issue(s, m, wp)
	ws, wsErr := workspace.Resolve(s, m, wp)
	if err = cmp.Or(err, wsErr); err == nil && !req.Approve && !req.Reject && !wp.IsPlanning() && ws.Worktree == nil && moved.Commit != "" {
		err = workspace.Restore(ctx, s, m, wp) // the work came from another clone, and the reviewer has to run it
	}
	if err != nil {
		return nil, err
	}
	r := &Reviewed{Moved: *moved, Token: token.Token, Workspace: ws.Path, Branch: ws.Branch, SelfApproved: m.Of(wp).SelfApproved()}
	if req.Approve || req.Reject {
		return r, nil
	}
	prompt, diff, err := ReviewPrompt(s, m, wp, status.Actor(req.Agent))
	if r.Diff = diff; err == nil {
		r.Prompt, err = writePrompt(s, m, wp, "review", prompt)
	}
	return r, err
}

// current returns the change as it stands, and whether that is what was last handed in or approved.
func (mv *mover) current() (change *workspace.Change, onRecord bool, err error) {
	if change, err = workspace.Current(mv.s, mv.tx.Mission, mv.wp); err != nil {
		return nil, false, err
	}
	st := mv.standing()
	recorded := st.Reviewed().Commit
	mv.commit = change.Tip
	// What Spec Kitty or a forced move handed in has no commit to differ from.
	return change, st.State != status.InProgress && (recorded == "" || recorded == string(change.Tip)), nil
}

// handIn records the work's tip for review. Handing in again replaces the
// earlier hand-in, and withdraws an approval, if the tip has moved.
func (mv *mover) handIn() error {
	change, onRecord, err := mv.current()
	from := mv.standing().State
	switch {
	case err != nil:
		return err
	case onRecord && from == status.ForReview:
		return nil
	case onRecord:
		return illegal(mv.tx.Mission, mv.wp, status.ForReview)
	}
	if err := mv.checkHandIn(change); err != nil {
		return err
	}
	mv.record(status.Event{To: status.ForReview, Reason: mv.note, Git: change.Git()})
	return nil
}

func (mv *mover) checkHandIn(change *workspace.Change) error {
	m, wp := mv.tx.Mission, mv.wp
	ws, err := workspace.Resolve(mv.s, m, wp)
	if err != nil {
		return err
	}
	if !wp.IsPlanning() {
		err = cmp.Or(ws.Usable(), ws.RequireClean())
	} else if dirty, dirtyErr := ws.DirtyOwned(m, wp, nil); len(dirty) > 0 {
		err = ws.DirtyError(dirty).Try(m.Command("commit", "--wp", string(wp.Code), "-m", cmp.Or(wp.Title, string(wp.Code))))
	} else {
		err = dirtyErr
	}
	switch {
	case err != nil:
		return err
	case len(change.Files) == 0 && wp.IsPlanning():
		return refuse(fault.NoWork, wp, "%s has no change to hand in: planning work is committed with git kitty commit", wp.Code).
			Try(m.Command("commit", "--wp", string(wp.Code), "-m", cmp.Or(wp.Title, string(wp.Code))))
	case len(change.Files) == 0 && ws.Worktree == nil:
		return refuse(fault.NoWork, wp, "%s has no change to hand in, and no workspace", wp.Code).Try(m.Command("implement", string(wp.Code), "--agent", string(cmp.Or(m.Of(wp).Agent, mv.tx.Actor))))
	case len(change.Files) == 0:
		return refuse(fault.NoWork, wp, "%s has no change to hand in: commit the work in %s first", wp.Code, ws.Path).Try(ws.Git("status"))
	}
	if err := cmp.Or(guard.Check(mv.s, m, wp, change), mv.checkOccurrences(change)); err != nil {
		return err
	}
	if pending := pendingSubtasks(m, wp); len(pending) > 0 {
		return refuse(fault.SubtasksPending, wp, "%s has subtasks that are not done: %s", wp.Code, text.List(pending)).
			Try(m.Command(slices.Concat([]string{"mark"}, pending, []string{"--status", "done", "--wp", string(wp.Code)})...))
	}
	return nil
}

// checkOccurrences holds a bulk edit to its map.
func (mv *mover) checkOccurrences(change *workspace.Change) error {
	m := mv.tx.Mission
	if !m.Plan.BulkEdit || m.Plan.PlansBulkEdit(mv.wp) {
		return nil
	}
	occurrences, err := occurrenceMap(m)
	if err != nil {
		return err
	}
	var paths, reasons []string
	for _, path := range git.Paths(change.Files) {
		if why := occurrences.Forbids(path); why != "" {
			paths, reasons = append(paths, path), append(reasons, path+" ("+why+")")
		}
	}
	if paths == nil {
		return nil
	}
	return fault.New(fault.BulkEditViolation, "the occurrence map does not let %s change %s; undo that, or add an exception and finalize", mv.wp.Code, text.List(reasons)).
		With(fault.Details{WP: string(mv.wp.Code), Paths: paths}).Try(text.Command("git", "diff", "--stat", change.Base.Short(), change.Tip.Short()))
}

// takeIntoReview starts the review of the work as it now stands.
func (mv *mover) takeIntoReview() error {
	change, onRecord, err := mv.current()
	if err == nil && !onRecord {
		err = mv.handIn()
	}
	if err == nil && mv.standing().State == status.ForReview {
		mv.record(status.Event{To: status.InReview, Git: change.Git()})
	}
	return err
}

func (mv *mover) approve() error {
	m, wp := mv.tx.Mission, mv.wp
	change, onRecord, err := mv.current()
	st := mv.standing()
	if err != nil || onRecord && st.State == status.Approved {
		return err
	}
	policy, err := mv.s.Policy(m.Plan.Target)
	if err = cmp.Or(err, guard.Check(mv.s, m, wp, change)); err != nil {
		return err
	}
	if !onRecord {
		return workspace.Stale(m, wp, change.Tip, git.OID(st.Reviewed().Commit))
	}
	if slices.Contains(st.Authors, mv.tx.Actor) {
		if policy.Review.Independent {
			return refuse(fault.SelfApproval, wp, "%s wrote %s, and review.independent asks for somebody else to approve it", mv.tx.Actor, wp.Code).Try(m.Command("status"))
		}
		mv.s.Note(fault.Warn(fault.SelfApproval, "%s approved their own work on %s, and the board will say so", mv.tx.Actor, wp.Code))
	}
	e := mv.verdict(status.Approved, status.VerdictApproved, change)
	e.Evidence = &status.Evidence{Review: *e.Verdict}
	mv.record(e)
	return nil
}

func (mv *mover) reject(to status.State) error {
	if mv.note == "" {
		return mv.needNote("a rejection", to)
	}
	if err := mv.checkReopenable(); err != nil {
		return err
	}
	r := mv.standing().Reviewed()
	e := mv.verdict(to, status.VerdictRejected, &workspace.Change{Tip: git.OID(r.Commit), Base: git.OID(r.Base)})
	e.ReviewRef = e.Verdict.Reference
	mv.record(e)
	return nil
}

// verdict returns the event for one, having passed through in_review if that was skipped.
func (mv *mover) verdict(to status.State, verdict string, change *workspace.Change) status.Event {
	if mv.standing().State == status.ForReview {
		mv.record(status.Event{To: status.InReview})
	}
	return status.Event{
		To: to, Reason: mv.note, Git: change.Git(),
		Verdict: &status.Verdict{Reviewer: string(mv.tx.Actor), Verdict: verdict, Reference: cmp.Or(string(change.Tip), "review")},
	}
}

// checkReopenable fails once a later work package has started on top of this one.
func (mv *mover) checkReopenable() error {
	if later := workspace.Successor(mv.s, mv.tx.Mission, mv.wp); later != nil {
		return refuse(fault.IllegalTransition, mv.wp, "%s cannot be reopened: %s has started on top of it in %s; make the change there, or in a new work package",
			mv.wp.Code, later.Code, mv.wp.Lane).Try(mv.tx.Command("topology"))
	}
	return nil
}
