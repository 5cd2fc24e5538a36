package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// LockLane serialises changes to a lane's branch and worktree.
func LockLane(s *store.Store, m *store.Mission, wp *plan.WP) (release func(), err error) {
	return s.Lock(m.ID + "-" + cmp.Or(string(wp.Lane), "planning"))
}

// Prepare makes a work package's workspace ready, and returns it with a record
// of what is in it. The first time, that is the target's tip plus the approved
// commits of its inputs; afterwards, whatever was approved since is added. The
// caller holds the lane's lock.
//
// If the inputs conflict, the worktree is left in that merge for the user to
// conclude, and the error is a fault.MergeConflict.
func Prepare(ctx context.Context, s *store.Store, m *store.Mission, wp *plan.WP) (*Workspace, *status.Git, error) {
	ws, err := Resolve(s, m, wp)
	if err = cmp.Or(err, m.NeedTarget()); err != nil {
		return nil, nil, err
	}
	if wp.IsPlanning() {
		if ws.Worktree == nil {
			return nil, nil, NotCheckedOut(s, m.Plan.Target, "planning work is done there")
		}
		return ws, cmp.Or(m.Of(wp).Start, &status.Git{Commit: string(m.Tip), Onto: string(m.Tip)}), nil
	}
	l := &lane{Workspace: ws, s: s, m: m, wp: wp}
	start, err := l.prepare()
	if err == nil {
		err = Setup(ctx, s, m, ws.Worktree, string(wp.Code))
	}
	return ws, start, err
}

// NotCheckedOut is the error for a target that no worktree is on.
func NotCheckedOut(s *store.Store, target, why string) error {
	return fault.New(fault.TargetNotCheckedOut, "the target branch %s is not checked out anywhere, and %s", target, why).
		Try(text.Command("git", "-C", s.Root, "switch", target))
}

// lane is a workspace that is being changed on behalf of one work package.
type lane struct {
	*Workspace
	s  *store.Store
	m  *store.Mission
	wp *plan.WP
}

func (l *lane) prepare() (*status.Git, error) {
	if w := l.Worktree; w != nil && w.Main {
		return nil, fault.New(fault.WorkspaceUnusable, "the lane's branch %s is checked out in the main checkout, which is yours", l.Branch).
			Try(l.Git("switch", l.m.Plan.Target))
	}
	if err := cmp.Or(l.Usable(), l.unfinishedMerge()); err != nil {
		return nil, err
	}
	if l.Tip == "" && l.Worktree != nil {
		if err := l.recreateBranch(""); err != nil {
			return nil, err
		}
	}
	from, err := l.startingPoint()
	if err != nil {
		return nil, err
	}
	all, err := inputs(l.s, l.m, l.wp)
	if err != nil {
		return nil, err
	}
	start := *cmp.Or(l.m.Of(l.wp).Start, &status.Git{})
	start.Inputs = slices.Clone(start.Inputs)
	head, stuck, err := l.bringIn(from, all, &start)
	if err == nil {
		err = l.checkOut(head)
	}
	if err == nil && stuck != nil {
		err = l.leaveConflict(*stuck)
	}
	if err != nil {
		return nil, err
	}
	if start.Onto == "" {
		bases, err := l.s.Repo.MergeBases(head, l.m.Tip)
		if err != nil {
			return nil, err
		}
		start.Commit, start.Onto = string(head), string(append(bases, l.m.Tip)[0])
	}
	return &start, nil
}

// startingPoint returns the commit to build on: the lane's tip if that is this
// work package's own or was left by Spec Kitty, and otherwise the target's.
func (l *lane) startingPoint() (git.OID, error) {
	st := l.m.Of(l.wp)
	if l.Tip == "" {
		if r := st.HandIn; r != nil && r.Commit != "" && st.StartedAt != "" { // the branch was deleted, or is in another clone
			if !l.s.Repo.Has(git.OID(r.Commit)) {
				return "", missing(string(l.wp.Code), git.OID(r.Commit))
			}
			return git.OID(r.Commit), nil
		}
		return l.m.Tip, nil
	}
	bound, _ := binding.Bound(l.Worktree) // a damaged binding is about to be replaced
	if st.StartedAt != "" || bound != nil && bound.WP == l.wp.ID || len(Carried(l.m, l.wp)) > 0 {
		return l.Tip, nil
	}
	if landed, err := l.s.Repo.Contains(l.m.Tip, l.Tip); landed || err != nil {
		return l.m.Tip, cmp.Or(err, l.RequireClean())
	}
	before := lanes.Predecessors(l.m, l.wp)
	canceled := slices.ContainsFunc(l.m.Plan.InLane(l.wp.Lane), func(mate *plan.WP) bool { return l.m.Of(mate).State == status.Canceled })
	hasLeftovers := canceled || len(lanes.MovedOut(l.m, l.wp.Lane)) > 0
	if len(before) == 0 && !hasLeftovers {
		return l.Tip, nil
	}
	if len(before) > 0 {
		last := before[len(before)-1]
		approval := cmp.Or(l.m.Of(last).Approval, &status.Revision{})
		if covered, err := l.s.Repo.Contains(git.OID(approval.Commit), l.Tip); covered || err != nil {
			return l.m.Tip, cmp.Or(err, l.RequireClean())
		}
		if l.m.Of(last).State == status.Approved && !hasLeftovers {
			return "", Stale(l.m, last, l.Tip, git.OID(approval.Commit))
		}
	}
	return l.m.Tip, l.save()
}

// Stale is the error for a lane whose tip is not the commit that was reviewed.
func Stale(m *store.Mission, wp *plan.WP, tip, reviewed git.OID) error {
	return moves.Stale(wp.Code, string(tip), string(reviewed)).Try(m.Command("review", string(wp.Code)))
}

// bringIn merges the inputs that a commit lacks, and records them in start. It
// stops at the first that conflicts, and returns that one too.
func (l *lane) bringIn(head git.OID, all []input, start *status.Git) (git.OID, *input, error) {
	for _, in := range all {
		f := newFold(l.s.Repo, head)
		lacks, err := l.lacks(f, &in, start)
		if err != nil {
			return "", nil, err
		}
		if !lacks {
			continue
		}
		if in.base, err = f.baseOf(in); err != nil {
			return "", nil, err
		}
		conflicts, err := f.add(in)
		switch {
		case err != nil:
			return "", nil, err
		case len(conflicts) > 0:
			return head, &in, nil
		case f.exact:
			head = f.result
			continue
		}
		if head, err = l.s.Repo.CommitTree(f.result, l.mergeMessage(in), git.Person{}, head, in.commit); err != nil {
			return "", nil, err
		}
	}
	return head, nil, nil
}

// lacks reports whether an input has to be merged into the lane, whose tip the
// fold holds, and records it in start. If the lane has an earlier version of it,
// that becomes the input's base, so that only what has changed since is merged.
func (l *lane) lacks(f *fold, in *input, start *status.Git) (bool, error) {
	asLanded, err := f.has(in.landed)
	if err != nil || asLanded {
		return false, err
	}
	if !l.s.Repo.Has(in.commit) {
		return false, missing(in.name, in.commit)
	}
	i := slices.IndexFunc(start.Inputs, func(r status.Input) bool { return r.WP == in.wp })
	if i < 0 {
		start.Inputs = append(start.Inputs, in.record())
	} else {
		earlier := recordedInput(start.Inputs[i], *in)
		start.Inputs[i] = in.record()
		hasEarlier, err := earlier.isIn(l.m, f.held)
		if err != nil || (hasEarlier && earlier.commit == in.commit) {
			return false, err
		}
		if hasEarlier {
			in.base = earlier.commit
		}
	}
	covered, err := f.covers(*in)
	return !covered, err
}

func (l *lane) mergeMessage(in input) string {
	return fmt.Sprintf("Merge %s, which %s builds on", in.name, l.wp.Code)
}

func (l *lane) leaveConflict(in input) error {
	if err := l.RequireClean(); err != nil {
		return err
	}
	if _, err := l.Worktree.Apply(in.base, in.commit, in.name); err != nil {
		return err
	}
	return cmp.Or(l.Worktree.AwaitCommit(in.commit, l.mergeMessage(in)), l.unfinishedMerge())
}

func (l *lane) unfinishedMerge() error {
	if l.Worktree == nil || len(l.Worktree.MergeHeads()) == 0 {
		return nil
	}
	paths, err := l.Worktree.Unmerged()
	if err != nil {
		return err
	}
	what := "a merge is unfinished"
	if len(paths) > 0 {
		what = "the work that it builds on conflicts in " + text.List(paths)
	}
	return fault.New(fault.MergeConflict, "%s cannot go on: %s; resolve it in %s, commit there, and implement again", l.wp.Code, what, l.Path).
		With(fault.Details{WP: string(l.wp.Code), Paths: paths, Workspace: l.Path}).
		Try(l.m.Command("implement", string(l.wp.Code), "--agent", string(l.m.Of(l.wp).Agent)))
}
