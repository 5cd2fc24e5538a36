package runner

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/messages"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

func (w *worker) implement() error {
	m, wp, err := w.find()
	if err != nil {
		return err
	}
	rejection := returnByQueue(m.Of(wp))
	started, hasResolved, err := w.prepare(rejection, rejection != nil || hasComeToNothing(m, wp))
	if err != nil || w.isOver() {
		return err
	}
	// The prompt about a conflict has said why the work came back, and a conflict that has gone needs nobody.
	isMended := rejection != nil && (hasResolved || w.hasOnlyConflicted)
	if !isMended {
		work := assignment{dir: started.Workspace, token: started.Token, promptFile: started.Prompt, isLane: !wp.IsPlanning(), addition: w.setback()}
		if err := w.callImplementer(work); err != nil || w.isOver() {
			return err
		}
	}
	return w.handIn()
}

// returnByQueue returns the rejection of work that could not land, and has not been handed in since.
func returnByQueue(st *status.Standing) *status.Revision {
	if st.Rejection == nil || st.Rejection.By != actor.Queue {
		return nil
	}
	if st.HandIn != nil && st.HandIn.At > st.Rejection.At {
		return nil
	}
	return st.Rejection
}

// hasComeToNothing reports whether earlier turns have left a lane without any change. What held them up may have been mended on the target since.
func hasComeToNothing(m *store.Mission, wp *plan.WP) bool {
	if wp.IsPlanning() || m.Of(wp).StartedAt == "" {
		return false
	}
	change, err := workspace.Current(m.Store(), m, wp)
	return err == nil && len(change.Files) == 0 // implement reports the error
}

// prepare makes the workspace ready, and if it needs the target, brings that in.
// The implementer is given each conflict that this meets.
func (w *worker) prepare(rejection *status.Revision, needsTarget bool) (started *workflow.Started, hasResolved bool, err error) {
	var given []git.OID
	for {
		started, err = workflow.Implement(w.ctx, w.s, workflow.ImplementRequest{Subject: w.subject(), NotBulkEdit: w.run.NotBulkEdit})
		if err == nil && needsTarget {
			err = w.catchUp()
		}
		if fault.Is(err, fault.LaneBusy) || fault.Is(err, fault.DependencyNotReady) { // the board has changed since it was read
			w.end(taken, err.Error())
			return nil, false, nil
		}
		if !fault.Is(err, fault.MergeConflict) {
			return started, len(given) > 0, err
		}
		conflict := fault.From(err)
		m, wp, err := w.find()
		if err != nil {
			return nil, false, err
		}
		branch, err := lanes.BranchOf(m, wp)
		if err != nil {
			return nil, false, err
		}
		if slices.Contains(given, branch.Tip) {
			w.end(refused, "the merge was aborted, and has been begun again: "+conflict.Message)
			return nil, false, nil
		}
		given = append(given, branch.Tip)
		work := assignment{dir: conflict.Workspace, token: binding.For(m, wp).Token, promptFile: conflict.Prompt, isLane: true, addition: w.setback()}
		if rejection != nil && !w.hasOnlyConflicted {
			work.addition += "\n## Why it came back\n\n" + rejection.Note + "\n"
		}
		if err := w.callImplementer(work); err != nil || w.isOver() {
			return nil, false, err
		}
	}
}

// catchUp leaves it to the agent if an earlier turn has left files uncommitted.
func (w *worker) catchUp() error {
	_, err := workflow.CatchUp(w.ctx, w.s, workflow.CatchUpRequest{Subject: w.subject()})
	if fault.Is(err, fault.WorktreeDirty) {
		w.hasOnlyConflicted = false
		return nil
	}
	return err
}

// callImplementer ends the job, unless the agent has finished its turn and left the rest to us.
func (w *worker) callImplementer(a assignment) error {
	began := time.Now()
	if err := w.call(a); err != nil {
		return err
	}
	m, wp, err := w.find()
	if err != nil {
		return err
	}
	switch st := m.Of(wp); {
	case w.agent.IsShutOut(st): // what is in the lane is the new holder's
		return ruling.MayWrite(m, wp, w.agent.Actor, false)
	case st.State.UnderReview(), st.State.Satisfies():
		w.end(handedIn, "")
	case st.State == status.Blocked:
		w.end(parked, st.BlockedBy)
	case st.State == status.Canceled:
		w.end(stopped, "it was canceled")
	case st.State == status.Planned:
		return errors.New("its claim was released while the implementer was at work")
	default:
		w.endIfCutShort(m)
	}
	if w.isOver() {
		return nil
	}
	ws, err := workspace.Resolve(w.s, m, wp)
	if err != nil || wp.IsPlanning() || ws.Worktree == nil {
		return err
	}
	if err := ws.Usable(); err != nil {
		return err
	}
	if err := w.refuseRepositories(ws); err != nil || w.isOver() {
		return err
	}
	return w.concludeMerge(m, wp, ws, began)
}

// refuseRepositories ends the job if the agent has left a clone in the workspace, which git would commit as a submodule that nobody can get.
func (w *worker) refuseRepositories(ws *workspace.Workspace) error {
	_, untracked, err := ws.Worktree.Unstaged()
	repositories := slices.DeleteFunc(untracked, func(name string) bool { return !strings.HasSuffix(name, "/") })
	repositories = slices.DeleteFunc(repositories, func(name string) bool { return slices.Contains(ws.Worktree.Excused(), path.Clean(name)) })
	if len(repositories) > 0 {
		w.end(refused, text.List(repositories)+" is a git repository of its own; remove it or its .git, or add it with git submodule add")
	}
	return err
}

// handIn takes the implementer at its word that the work is finished. A refusal gets another round.
func (w *worker) handIn() error {
	m, wp, err := w.find()
	if err != nil {
		return err
	}
	err = w.commitAndMove(m, wp)
	switch {
	case err == nil:
		w.Outcome = handedIn
	case w.ctx.Err() != nil:
		return err
	case errors.Is(err, git.ErrMessageRefused) && w.last.isOurFault:
		return fmt.Errorf("%w\nSet commit.template in %s to a wording that it takes", err, project.ConfigFile)
	case errors.Is(err, git.ErrMessageRefused):
		w.isOurFault = true
		w.end(refused, err.Error()+"\n\nThat message was not yours, and the work is not at fault. Commit it yourself, with one that the hook takes.")
	case fault.Is(err, fault.NoWork) && hasMergedItself(m, wp):
		return fault.New(fault.NoWork, "the implementer has put its commits in %s by itself, with no review and no tests", m.Plan.Target).
			Try(text.Command("git", "log", "--stat", m.Of(wp).Start.Commit+".."+m.Plan.Target))
	case fault.Is(err, fault.NoWork) && w.lastWords() != "":
		return w.changedNothing()
	default:
		w.end(refused, err.Error())
	}
	return nil
}

// commitAndMove commits what was left, marks the subtasks, and hands the work in.
func (w *worker) commitAndMove(m *store.Mission, wp *plan.WP) error {
	request := workflow.CommitRequest{Subject: w.subject(), Message: messages.For(m).Work(wp)}
	committed, err := workflow.Commit(w.s, request)
	if errors.Is(err, git.ErrReformatted) {
		committed, err = workflow.Commit(w.s, request)
	}
	if err != nil {
		return err
	}
	if len(wp.Subtasks) > 0 {
		if _, err := workflow.Mark(w.s, workflow.MarkRequest{Subject: w.subject(), Subtasks: wp.Subtasks}); err != nil {
			return err
		}
	}
	rejection := m.Of(wp).Rejection
	isUnchanged := rejection != nil && git.OID(rejection.Commit) == committed.Commit
	if isUnchanged && w.lastWords() != "" {
		w.Detail = saidOnly + w.lastWords()
	}
	_, err = workflow.Move(w.ctx, w.s, workflow.MoveRequest{Subject: w.subject(), To: string(status.ForReview), Note: w.Detail})
	return err
}

// hasMergedItself reports whether the target has a commit that was made in the work's worktree since it began.
func hasMergedItself(m *store.Mission, wp *plan.WP) bool {
	ws, err := workspace.Resolve(m.Store(), m, wp)
	start := m.Of(wp).Start
	if err != nil || wp.IsPlanning() || ws.Worktree == nil || start == nil || string(ws.Tip) == start.Commit {
		return false
	}
	isInTarget, _ := m.HasLanded(ws.Tip) // what cannot be told is taken for no change
	return isInTarget && slices.Contains(ws.Worktree.MadeHere(), ws.Tip)
}

const saidOnly = "The implementer changed nothing, and said: "

// changedNothing takes last words for a question once the rounds are used up, so that a person can answer them.
func (w *worker) changedNothing() error {
	said := saidOnly + w.lastWords()
	if !w.isLastRound {
		w.end(refused, said+"\n\nNobody reads that. Do the work or, if a person must answer first, block it with your question as the note.")
		return nil
	}
	w.end(parked, said)
	_, err := workflow.Move(w.ctx, w.s, workflow.MoveRequest{Subject: w.subject(), To: string(status.Blocked), Note: said})
	return err
}
