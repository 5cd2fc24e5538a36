package runner

import (
	"cmp"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/rounds"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// A plain command line that records no verdict gives one by its exit code.
const (
	exitApproves = 0
	exitRejects  = 1
)

func (w *worker) review() error {
	begun, err := workflow.Review(w.ctx, w.s, workflow.ReviewRequest{Subject: w.subject()})
	if fault.Is(err, fault.IllegalTransition) { // somebody else has given a verdict since the board was read
		w.end(taken, err.Error())
		return nil
	}
	if err != nil {
		return err
	}
	_, wp, err := w.find()
	if err != nil {
		return err
	}
	work := assignment{dir: begun.Workspace, token: begun.Token, promptFile: begun.Prompt, isLane: !wp.IsPlanning(), addition: w.setback()}
	if err := w.call(work); err != nil {
		return err
	}
	m, wp, err := w.find()
	if err != nil {
		return err
	}
	if err := w.noteReviewersCommits(m, wp, begun.Commit); err != nil {
		return err
	}
	switch st := m.Of(wp); {
	case st.State.Satisfies():
		w.end(approved, "")
	case st.JustRejected():
		w.end(rejected, st.Rejection.Note)
	case st.State == status.Blocked:
		w.end(parked, st.BlockedBy)
	case st.EventID != begun.Event:
		w.kind = rounds.Crashed
		w.end(failed, "it was moved to "+string(st.State)+" during the review")
	default:
		return w.withoutVerdict(m, begun.Commit)
	}
	return nil
}

// withoutVerdict deals with a reviewer that has recorded none.
func (w *worker) withoutVerdict(m *store.Mission, shown git.OID) error {
	isPlain := w.agent.presetName == ""
	if isPlain && w.output.ExitCode == exitRejects {
		w.kind = rounds.Finished
	}
	w.endIfCutShort(m)
	verdict := workflow.ReviewRequest{Subject: w.subject(), Commit: string(shown)}
	switch {
	case w.isOver():
		return nil
	case !isPlain:
		w.end(refused, "the reviewer recorded no verdict with git kitty review, and said: "+cmp.Or(w.lastWords(), "nothing"))
		return nil
	case w.output.ExitCode == exitApproves:
		w.end(approved, "")
		verdict.Approve = true
	default:
		w.end(rejected, cmp.Or(w.output.Output, "The reviewer rejected it, and printed nothing."))
		verdict.Reject, verdict.Note = true, w.Detail
	}
	_, err := workflow.Review(w.ctx, w.s, verdict)
	return err
}

// noteReviewersCommits makes the reviewer one of the work's authors if the work has
// moved on during its review. The commit hook does so too, but can be skipped.
func (w *worker) noteReviewersCommits(m *store.Mission, wp *plan.WP, shown git.OID) error {
	st := m.Of(wp)
	if st.State.Final() {
		return nil
	}
	change, err := workspace.Current(w.s, m, wp)
	if err != nil || change.Tip == shown {
		return err
	}
	holderWentOn := st.HandIn != nil && st.HandIn.By == st.Agent && git.OID(st.HandIn.Commit) == change.Tip
	if holderWentOn {
		return nil
	}
	return ruling.Write(m, wp, w.agent.Actor, true)
}
