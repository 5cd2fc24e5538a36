package workspace

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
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
			return nil, nil, NotCheckedOut(s, ws.Branch, "planning work is done there")
		}
		ws.warnIfSparse(m, wp)
		return ws, cmp.Or(m.Of(wp).Start, &status.Git{Commit: string(ws.Tip), Onto: string(ws.Tip)}), nil
	}
	l := &lane{Workspace: ws, s: s, m: m, wp: wp}
	start, err := l.prepare(ctx)
	if err == nil {
		err = Setup(ctx, s, m, ws.Worktree, string(wp.Code))
	}
	if fault.Is(err, fault.MergeConflict) { // whoever resolves it needs the submodules and the ignored files
		return ws, start, cmp.Or(furnish(s, m, ws.Worktree), err)
	}
	noteFailure(s, wp, err)
	if err != nil {
		l.removeHalfMade()
		return ws, start, err
	}
	s.WarnIfUnguarded(ws.Worktree)
	return ws, start, nil
}

// warnIfSparse says so if the user's checkout, where planning work is done, leaves out some of its files.
func (ws *Workspace) warnIfSparse(m *store.Mission, wp *plan.WP) {
	if !ws.Worktree.Sparse() {
		return
	}
	tracked, _ := ws.Worktree.Tracked() // it is only for a warning
	scope := m.Plan.Scope(wp, m.Board, nil)
	var folders []string
	for _, file := range tracked {
		if scope.Allows(file) && !files.Exists(filepath.Join(ws.Path, file)) {
			folders = append(folders, path.Dir(file))
		}
	}
	if len(folders) == 0 {
		return
	}
	slices.Sort(folders)
	add := ws.Git(slices.Concat([]string{"sparse-checkout", "add"}, slices.Compact(folders))...)
	m.Store().Note(fault.Warn(fault.WorkspaceUnusable, "%s is a sparse checkout, and lacks files of %s; to get them, run: %s", ws.Path, wp.Code, add))
}

// removeHalfMade removes a worktree that has just been made, and could not be made ready. Its branch stays.
func (l *lane) removeHalfMade() {
	if l.Worktree == nil || !l.Worktree.Fresh {
		return
	}
	if err := Remove(l.s, l.Worktree); err != nil {
		l.s.Note(fault.Warn(fault.WorkspaceKept, "%s is kept: %v", l.Path, err))
	}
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

func (l *lane) prepare(ctx context.Context) (*status.Git, error) {
	if err := l.requireFree(); err != nil {
		return nil, err
	}
	from, err := l.startingPoint()
	if err != nil {
		return nil, err
	}
	all, err := inputs(l.s, l.m, l.wp)
	if err != nil {
		return nil, err
	}
	t := l.newIntake(ctx, from)
	t.note = func() error { return l.recordAutomatic(t.automatic) }
	if err := t.takeInputs(all); err != nil {
		return nil, err
	}
	if err := t.advance(); err != nil {
		return nil, err
	}
	if t.start.Onto == "" {
		bases, err := l.s.Repo.MergeBases(t.head, l.m.Tip)
		if err != nil {
			return nil, err
		}
		t.start.Commit, t.start.Onto = string(t.head), string(append(bases, l.m.Tip)[0])
	}
	return &t.start, nil
}

// requireFree fails unless we may merge into the lane. A branch that was deleted under its worktree is put back.
func (l *lane) requireFree() error {
	if w := l.Worktree; w != nil && w.Main {
		return fault.New(fault.WorkspaceUnusable, "the lane's branch %s is checked out in the main checkout, which is yours", l.Branch).
			Try(l.Git("switch", l.m.Plan.Target))
	}
	if err := l.Usable(); err != nil {
		return err
	}
	if err := l.unfinishedMerge(); err != nil {
		return err
	}
	if l.Tip == "" && l.Worktree != nil {
		return l.recreateBranch("")
	}
	return nil
}

func (l *lane) recordAutomatic(merges []record.Automatic) error {
	if len(merges) == 0 {
		return nil
	}
	_, err := l.s.Update(l.m, l.m.Of(l.wp).Agent, func(tx *store.Tx) error {
		for _, merge := range merges {
			e := record.MergedByRule.New(merge)
			e.Code, e.WP = l.wp.Code, l.wp.ID
			tx.Add(e)
		}
		return nil
	})
	return err
}

// startingPoint returns the commit to build on: the lane's tip if that is this
// work package's own or was left by Spec Kitty, and otherwise the target's.
func (l *lane) startingPoint() (git.OID, error) {
	st := l.m.Of(l.wp)
	if l.Tip == "" {
		return l.startWithoutBranch()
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

// startWithoutBranch is startingPoint for a lane that is new, was deleted, or is in another clone.
func (l *lane) startWithoutBranch() (git.OID, error) {
	st := l.m.Of(l.wp)
	wasHandedIn := st.StartedAt != "" && st.HandIn != nil && st.HandIn.Commit != ""
	if !wasHandedIn {
		fetched, err := l.tipOrFetched(l.m, l.wp)
		return cmp.Or(fetched, l.m.Tip), err
	}
	handedIn := git.OID(st.HandIn.Commit)
	if !l.s.Repo.Has(handedIn) {
		return "", missing(string(l.wp.Code), handedIn)
	}
	return handedIn, nil
}

// Stale is the error for a lane whose tip is not the commit that was reviewed.
func Stale(m *store.Mission, wp *plan.WP, tip, reviewed git.OID) error {
	return moves.Stale(wp.Code, string(tip), string(reviewed)).Try(m.Command("review", string(wp.Code)))
}

// unfinishedMerge fails if the lane's worktree is in the middle of a merge.
func (l *lane) unfinishedMerge() error {
	w := l.Worktree
	if w == nil {
		return nil
	}
	if err := w.Recover(); err != nil {
		return err
	}
	if len(w.MergeHeads()) == 0 {
		return nil
	}
	if l.hasStagedTheRecordedCommit() {
		l.Tip = git.OID(l.m.Of(l.wp).Reviewed().Commit)
		return w.ConcludeMerge(l.Tip)
	}
	other := l.boundToAnother()
	isAbandoned := other != nil && l.m.Of(other).State.Final()
	if isAbandoned && !l.spare(l.s) {
		return l.dropMerge()
	}
	if other != nil {
		return fault.New(fault.LaneBusy, "%s cannot start: %s has the same lane, and its merge in %s is unfinished", l.wp.Code, other.Code, l.Path).
			With(fault.Details{WP: string(l.wp.Code), WPs: []string{string(other.Code)}, Workspace: l.Path}).Try(l.Git("status"))
	}
	paths, err := w.Unmerged()
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		return l.conflictError(string(l.wp.Code)+" is in the middle of a merge", nil)
	}
	return l.conflictError(string(l.wp.Code)+" is in the middle of a merge that conflicts in "+text.List(paths), paths)
}

// dropMerge saves what has been made of an unfinished merge, and puts the worktree back at the lane's tip.
func (l *lane) dropMerge() error {
	if err := l.save(); err != nil {
		return err
	}
	return Reset(l.s, l.Worktree, l.Tip)
}

// hasStagedTheRecordedCommit reports whether a catch-up was killed with its merge on the record, and not yet concluded.
func (l *lane) hasStagedTheRecordedCommit() bool {
	st := l.m.Of(l.wp)
	if !slices.Contains(st.SameAs, string(l.Tip)) {
		return false
	}
	staged, err := l.Worktree.Staged(git.OID(st.Reviewed().Commit))
	return err == nil && len(staged) == 0
}

func (l *lane) boundToAnother() *plan.WP {
	bound, _ := binding.Bound(l.Worktree) // a damaged binding is nobody's
	if bound == nil || bound.WP == l.wp.ID {
		return nil
	}
	return l.m.Plan.ByID(bound.WP)
}

func (l *lane) conflictError(what string, paths []string) error {
	return fault.New(fault.MergeConflict, "%s; resolve it in %s, and commit there", what, l.Path).
		With(fault.Details{WP: string(l.wp.Code), Paths: paths, Workspace: l.Path}).Try(l.Git("status"))
}
