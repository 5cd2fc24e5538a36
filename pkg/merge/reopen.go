package merge

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/merging"
	"github.com/git-kitty/git-kitty/pkg/internal/messages"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// again is reverted work's change, as a new commit on top of the revert. Its old commits
// would not do: git takes them for merged, so a merge of the target would undo them in the lane.
type again struct {
	*item
	base, commit git.OID
	// beneath is the other reverted work that base has.
	beneath []*again
}

// reopen puts reverted work in progress. head is the commit from which all of it is gone.
func (g *merger) reopen(tx *store.Tx, items []*item, head git.OID) error {
	var earlier []*again
	for _, it := range slices.Backward(items) {
		work, err := g.reapply(it, earlier, head)
		if err != nil {
			return err
		}
		earlier = append(earlier, work)
		if err := g.recordReopening(tx, work, head); err != nil {
			return err
		}
	}
	return nil
}

// reapply builds the work on the reverted work that it depends on. If it does
// not fit there, it is built on all that was reverted after it, where it always does.
func (g *merger) reapply(it *item, earlier []*again, head git.OID) (*again, error) {
	upstream := g.m.Plan.Upstream(it.wp)
	needed := slices.DeleteFunc(slices.Clone(earlier), func(other *again) bool { return !upstream[other.wp] })
	work, err := g.reapplyOn(it, needed, head)
	if err != nil || work != nil {
		return work, err
	}
	revert, err := g.s.Repo.Commit(it.landing.Commit)
	if err != nil {
		return nil, err
	}
	return g.commitAgain(&again{item: it, beneath: earlier}, head, revert.ID, revert.Parents[0])
}

// reapplyOn returns nil if that conflicts.
func (g *merger) reapplyOn(it *item, beneath []*again, head git.OID) (*again, error) {
	work := &again{item: it, beneath: beneath}
	rules := merging.New(g.m)
	without, with := head, head
	for _, step := range append(slices.Clone(beneath), work) {
		revert, err := g.s.Repo.Commit(step.landing.Commit)
		if err != nil {
			return nil, err
		}
		merged, err := rules.Merge(git.Sides{Base: revert.ID, Ours: with, Theirs: revert.Parents[0]})
		hasMoreBeneath := slices.ContainsFunc(step.beneath, func(other *again) bool { return !slices.Contains(beneath, other) })
		if err != nil || len(merged.Conflicts) > 0 || hasMoreBeneath {
			return nil, err
		}
		without, with = with, merged.Tree
	}
	return g.commitAgain(work, head, without, with)
}

// commitAgain makes the work's commit, and below it a merge of what it is built on, if that takes one.
func (g *merger) commitAgain(work *again, head, without, with git.OID) (_ *again, err error) {
	writer := messages.For(g.m)
	repo := g.s.Repo
	var parents []git.OID
	for _, other := range work.beneath {
		isBeneathAnother := slices.ContainsFunc(work.beneath, func(later *again) bool { return slices.Contains(later.beneath, other) })
		if !isBeneathAnother {
			parents = append(parents, other.commit)
		}
	}
	switch len(parents) {
	case 0:
		work.base = head
	case 1:
		work.base = parents[0]
	default:
		if work.base, err = repo.CommitTree(without, writer.Signed(writer.Merge("its dependencies", string(work.wp.Code), work.wp)), git.Person{}, parents...); err != nil {
			return nil, err
		}
	}
	landing, err := repo.Commit(git.OID(work.reverts.Commit))
	if err != nil {
		return nil, err
	}
	author := landing.Author
	if approved, err := repo.Commit(git.OID(g.m.Of(work.wp).Reviewed().Commit)); err == nil { // a plain clone may lack it
		author = approved.Author
	}
	work.commit, err = repo.CommitTree(with, writer.Signed(writer.Work(work.wp)), author, work.base)
	return work, err
}

func (g *merger) recordReopening(tx *store.Tx, work *again, head git.OID) error {
	wp := tx.Plan.ByID(work.wp.ID)
	revert := record.Revert{Commit: string(work.landing.Commit), Landed: work.reverts.Commit}
	if slices.Contains(landing.Strategies(), string(work.reverts.Proof)) {
		revert.From = work.reverts.From
	}
	e := record.Reverted.New(revert)
	e.Code, e.WP = wp.Code, wp.ID
	tx.Add(e)

	start := &status.Git{Onto: string(head)}
	for _, other := range work.beneath {
		start.Inputs = append(start.Inputs, status.Input{WP: other.wp.ID, Commit: string(other.commit), Base: string(other.base)})
	}
	facts := moves.Facts{
		Change:   moves.Change{Base: string(work.base), Commit: string(work.commit)},
		Prepared: moves.Preparation{Start: start},
	}
	var err error
	if facts.FreeLane, err = laneForReopened(tx.Mission, wp); err != nil {
		return err
	}
	request := moves.Request{Verb: moves.Revert, WP: wp, Actor: actor.Actor{Name: g.actor}, Note: "It was reverted: " + g.Note}
	decision, err := moves.Decide(tx.Plan, tx.Board, agenda.Policy{}, facts, request)
	if err != nil {
		return err
	}
	return ruling.Record(tx, wp, decision)
}

// laneForReopened returns "" if the work has its lane to itself, and no old branch is in the way.
func laneForReopened(m *store.Mission, wp *plan.WP) (plan.Lane, error) {
	branch, err := lanes.BranchOf(m, wp)
	isAlone := len(m.Plan.InLane(wp.Lane)) == 1 && len(lanes.MovedOut(m, wp.Lane)) == 0
	if err != nil || (isAlone && branch.Tip == "") {
		return "", err
	}
	return lanes.Free(m, wp)
}

// finishRevert gives the reopened work its lane. Each part can be done again.
func (g *merger) finishRevert(r *Result, reverted []status.Code) (err error) {
	g.m, err = g.s.Update(g.m, g.actor, func(tx *store.Tx) error {
		ruling.ImportLanding(tx)
		return nil
	})
	if err != nil {
		return err
	}
	r.Commit = g.m.Tip
	var kept []git.Update
	for _, wp := range g.m.Plan.Order() {
		if !slices.Contains(reverted, wp.Code) {
			continue
		}
		r.Reverted = append(r.Reverted, wp.Code)
		if g.m.Of(wp).State != status.InProgress { // it has only landed upstream, and a warning says to pull
			continue
		}
		if err := g.makeBranch(wp); err != nil {
			return err
		}
		g.restoreWorktree(wp)
		commit := g.m.Of(wp).Reviewed().Commit
		kept = append(kept, git.Update{Ref: store.KeepRefs + g.m.ID + "/" + commit, Commit: git.OID(commit)})
	}
	if g.Push && len(kept) > 0 {
		g.pushLanes(kept)
	}
	return nil
}

// restoreWorktree gives work its worktree again, if it had one in this clone. implement does too, so a failure is only a warning.
func (g *merger) restoreWorktree(wp *plan.WP) {
	if !binding.Issued(g.s, g.m, wp) {
		return
	}
	if err := workspace.Restore(g.s.Repo.Context(), g.s, g.m, wp); err != nil {
		g.s.Note(fault.Warn(fault.From(err).Code, "%s has no worktree yet: %v", wp.Code, err))
	}
}

// pushLanes sends the commits that the pushed log names, since their holders may be in other clones.
func (g *merger) pushLanes(kept []git.Update) {
	u, err := g.remote()
	var refused map[string]string
	if err == nil {
		refused, err = g.s.Repo.Push(u.Remote, kept...)
	}
	if err != nil || len(refused) > 0 {
		g.s.Note(fault.Warn(fault.PushRejected, "the reopened work's commits are only in this clone; to send them, run: git kitty sync"))
	}
}

func (g *merger) makeBranch(wp *plan.WP) error {
	release, err := workspace.LockLane(g.s, g.m, wp)
	if err != nil {
		return err
	}
	defer release()
	branch, err := lanes.BranchOf(g.m, wp)
	if err != nil || branch.Tip != "" {
		return err
	}
	return g.s.Repo.SetRef(git.BranchRef(branch.Name), git.OID(g.m.Of(wp).Reviewed().Commit))
}
