package runner

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/shell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// worker carries out one job, with a store of its own.
type worker struct {
	*runner
	Job
	ctx context.Context
	s   *store.Store
	sub workflow.Subject
}

func (r *runner) do(ctx context.Context, job, last Job) Job {
	w := &worker{runner: r, Job: job, ctx: ctx}
	w.sub.Selector = binding.Selector{Mission: r.name.Slug, WP: string(job.WP)}
	var err error
	if w.s, err = store.Open(r.root); err == nil {
		defer w.s.Close()
		w.s.Repo.SetContext(ctx)
		if job.Role == review {
			err = w.review()
		} else {
			err = w.implement(last)
		}
		w.warnings = w.s.Noted()
	}
	if fault.Is(err, fault.AlreadyClaimed) || fault.Is(err, fault.LaneBusy) {
		w.Outcome, w.Detail = taken, err.Error()
	} else if err != nil {
		w.Outcome, w.Detail = failed, err.Error()
	}
	return w.Job
}

// call runs an agent's command, and returns the work package as it stands afterwards.
func (w *worker) call(line, dir, token, promptFile, addition string) (o shell.Outcome, m *store.Mission, wp *plan.WP, err error) {
	prompt, err := os.ReadFile(promptFile)
	if prompt = append(prompt, addition...); err == nil && addition != "" {
		err = os.WriteFile(promptFile, prompt, 0o666)
	}
	if err != nil {
		return o, nil, nil, err
	}
	w.OutputFile = w.s.OutputFile(w.name.ID, fmt.Sprintf("run-%s/%s-%s-%d", w.began, w.WP, w.Role, w.Round))
	env := append(git.Environ(), "KITTY_WP="+string(w.WP), "KITTY_CONTEXT="+token, "KITTY_PROMPT_FILE="+promptFile, "KITTY_MISSION="+w.name.Slug,
		actor.NameVariable+"="+w.sub.Agent, actor.RoleVariable+"="+w.sub.Role)
	if o, err = (shell.Command{Line: line, Dir: dir, Env: env, Stdin: bytes.NewReader(prompt), Limit: w.Limit, OutputFile: w.OutputFile}).Run(w.ctx); err != nil {
		return o, nil, nil, err
	}
	m, wp, err = w.sub.FindWP(w.s)
	return o, m, wp, err
}

func (w *worker) actAs(who actor.Actor) {
	w.sub.Agent = string(who.Name)
	w.sub.Role = string(who.Role)
}

func (w *worker) failure(who string, o shell.Outcome) error {
	return fmt.Errorf("the %s %s; its output is in %s", who, o.Failure, w.OutputFile)
}

func (w *worker) implement(last Job) error {
	w.actAs(w.implementer)
	started, err := w.start()
	if err != nil {
		return err
	}
	addition := ""
	if last.Outcome == refused {
		addition = "\n## Your last hand-in was refused\n\n" + last.Detail + "\n"
	}
	o, m, wp, err := w.call(w.Implementer, started.Workspace, started.Token, started.Prompt, addition)
	if err != nil {
		return err
	}
	switch st := m.Of(wp); {
	case w.implementer.IsShutOut(st): // it was taken over meanwhile, and what is in the lane is the new holder's
		return ruling.MayWrite(m, wp, w.implementer, false)
	case st.State.UnderReview(), st.State.Satisfies():
	case st.State != status.InProgress:
		return fmt.Errorf("the implementer moved it to %s: %s", st.State, cmp.Or(st.BlockedBy, "it gave no reason"))
	case o.Failure != "":
		return w.failure("implementer", o)
	default:
		if err := w.handIn(wp); err != nil {
			w.Outcome, w.Detail = refused, err.Error()
			return nil //nolint:nilerr // the implementer gets another round
		}
	}
	w.Outcome = handedIn
	return nil
}

// start prepares the workspace. The implementer is given each conflict that this meets, once.
func (w *worker) start() (*workflow.Started, error) {
	var given []git.OID
	for {
		started, err := workflow.Implement(w.ctx, w.s, workflow.ImplementRequest{Subject: w.sub, NotBulkEdit: w.NotBulkEdit})
		if !fault.Is(err, fault.MergeConflict) {
			return started, err
		}
		conflict := fault.From(err)
		m, wp, err := w.sub.FindWP(w.s)
		if err != nil {
			return nil, err
		}
		branch, err := lanes.BranchOf(m, wp)
		if err != nil {
			return nil, err
		}
		if slices.Contains(given, branch.Tip) { // it has committed no resolution
			return nil, conflict
		}
		given = append(given, branch.Tip)
		outcome, _, _, err := w.call(w.Implementer, conflict.Workspace, binding.For(m, wp).Token, conflict.Prompt, "")
		if err != nil {
			return nil, err
		}
		if outcome.Failure != "" {
			return nil, w.failure("implementer", outcome)
		}
	}
}

// handIn takes the implementer at its word that the work is finished: it commits what was left, and marks the subtasks.
func (w *worker) handIn(wp *plan.WP) error {
	_, err := workflow.Commit(w.s, workflow.CommitRequest{Subject: w.sub, Message: cmp.Or(text.Line(wp.Title), string(wp.Code))})
	if err == nil {
		_, err = workflow.Mark(w.s, workflow.MarkRequest{Subject: w.sub, Subtasks: wp.Subtasks})
	}
	if err == nil {
		_, err = workflow.Move(w.ctx, w.s, workflow.MoveRequest{Subject: w.sub, To: string(status.ForReview)})
	}
	return err
}

func (w *worker) review() error {
	w.actAs(w.reviewer)
	begun, err := workflow.Review(w.ctx, w.s, workflow.ReviewRequest{Subject: w.sub})
	if err != nil {
		return err
	}
	o, m, wp, err := w.call(w.Reviewer, begun.Workspace, begun.Token, begun.Prompt, "")
	if err != nil {
		return err
	}
	if err := w.noteReviewersCommits(m, wp, begun.Commit); err != nil {
		return err
	}
	verdict := workflow.ReviewRequest{Subject: w.sub, Commit: string(begun.Commit)}
	switch st := m.Of(wp); {
	case st.State.Satisfies():
		w.Outcome = approved
		return nil
	case st.JustRejected():
		w.Outcome, w.Detail = rejected, st.Rejection.Note
		return nil
	case st.EventID != begun.Event:
		return fmt.Errorf("it was moved to %s during the review", st.State)
	case o.ExitCode == 0:
		w.Outcome, verdict.Approve = approved, true
	case o.ExitCode == 1:
		w.Outcome, w.Detail = rejected, cmp.Or(o.Output, "The reviewer rejected it, and printed nothing.")
		verdict.Reject, verdict.Note = true, w.Detail
	default:
		return w.failure("reviewer", o)
	}
	_, err = workflow.Review(w.ctx, w.s, verdict)
	return err
}

// noteReviewersCommits makes the reviewer one of the work's authors if the work has
// moved on during its review. The commit hook does so too, but can be skipped.
func (w *worker) noteReviewersCommits(m *store.Mission, wp *plan.WP, shown git.OID) error {
	change, err := workspace.Current(w.s, m, wp)
	if err != nil || change.Tip == shown {
		return err
	}
	st := m.Of(wp)
	holderWentOn := st.HandIn != nil && st.HandIn.By == st.Agent && git.OID(st.HandIn.Commit) == change.Tip
	if holderWentOn {
		return nil
	}
	return ruling.Wrote(m, wp, w.reviewer)
}
