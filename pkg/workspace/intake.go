package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/merging"
	"github.com/git-kitty/git-kitty/pkg/internal/messages"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/speckitty"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// intake merges other work into a lane. It builds commits apart, and moves the
// lane only at the end, or when a conflict needs the worktree.
type intake struct {
	*lane
	ctx   context.Context
	rules *merging.Merger
	// head is the lane's tip with what has been merged so far, and start the record of what it holds.
	head  git.OID
	start status.Git
	// merged and automatic are what has gone into head since note last ran.
	merged    []string
	automatic []record.Automatic
	// note puts that on the record. It runs before the lane moves, so that no kill leaves a commit unexplained.
	note func() error
}

func (l *lane) newIntake(ctx context.Context, head git.OID) *intake {
	start := *cmp.Or(l.m.Of(l.wp).Start, &status.Git{})
	start.Inputs = slices.Clone(start.Inputs)
	return &intake{lane: l, ctx: ctx, rules: merging.New(l.m), head: head, start: start}
}

// takeInputs merges what the lane lacks of some inputs, each of which follows those that it builds on.
func (t *intake) takeInputs(all []input) error {
	// A revised input has settled its conflicts with the revisions beneath it, so the last comes first.
	for _, in := range slices.Backward(all) {
		if err := t.takeRevision(all, in); err != nil {
			return err
		}
	}
	for _, in := range all {
		if err := t.takeNew(all, in); err != nil {
			return err
		}
	}
	return nil
}

// takeRevision merges what has changed in an input, if the lane has an earlier version of it.
func (t *intake) takeRevision(all []input, in input) error {
	held, err := t.heldVersion(all, in)
	if err != nil || len(held) == 0 || held[0].commit == in.commit {
		return err
	}
	if !t.s.Repo.Has(in.commit) {
		return missing(in.name, in.commit)
	}
	common, err := t.s.Repo.MergeBases(t.head, in.commit)
	if err != nil {
		return err
	}
	base, err := foldAll(t.m, append(asInputs(common), held...))
	if err != nil {
		return err
	}
	mergeBase, err := t.withoutTargetThatItLacks(base.result, held[0], in)
	if err != nil {
		return err
	}
	return t.take(in, mergeBase)
}

// withoutTargetThatItLacks takes out of a base what an input's held version had of the target and its revision
// lacks, as when its lane was reset. The revision would otherwise seem to delete that.
func (t *intake) withoutTargetThatItLacks(base git.OID, held, revision input) (git.OID, error) {
	if !t.s.Repo.Has(held.base) {
		return base, nil
	}
	builtOn, err := anchors(t.s, t.m, t.wp, []git.OID{held.base})
	if err != nil {
		return "", err
	}
	common, isAll, err := commonWith(t.s.Repo, builtOn, revision.commit)
	if err != nil || isAll || len(common) == 0 {
		return base, err
	}
	had, err := foldAll(t.m, builtOn)
	if err != nil {
		return "", err
	}
	has, err := foldAll(t.m, common)
	if err != nil {
		return "", err
	}
	merged, err := t.rules.Merge(git.Sides{Base: had.result, Ours: has.result, Theirs: base})
	if err != nil {
		return "", err
	}
	return t.rules.Plain(merged)
}

// takeNew merges an input that the lane does not have at all.
func (t *intake) takeNew(all []input, in input) error {
	asLanded, err := t.s.Repo.Contains(t.head, in.landed)
	if err != nil || asLanded {
		return err
	}
	if !t.s.Repo.Has(in.commit) {
		return missing(in.name, in.commit)
	}
	held, err := t.heldVersion(all, in)
	if err != nil {
		return err
	}
	covered, err := newFold(t.m, t.head).covers(in)
	if err != nil {
		return err
	}
	hasCopies := len(held) > 0 && !in.undone
	if covered || hasCopies {
		t.recordInput(in)
		return nil
	}
	if err := t.takeHistoryOf(in); err != nil {
		return err
	}
	f := newFold(t.m, t.head)
	covered, err = f.covers(in)
	if err != nil {
		return err
	}
	if covered {
		t.recordInput(in)
		return nil
	}
	base, err := f.baseOf(in)
	if err != nil {
		return err
	}
	return t.take(in, base)
}

// takeHistoryOf merges what an input has of the target, even if the target has dropped that since.
// The input's commits come with it, and a lane that had a commit without its content would seem to undo it.
func (t *intake) takeHistoryOf(in input) error {
	forks, err := t.s.Repo.MergeBases(in.commit, t.m.Tip)
	if err != nil {
		return err
	}
	var dropped []git.OID
	if t.s.Repo.Has(in.base) {
		dropped, err = droppedFromTarget(t.m, []git.OID{in.base}, forks)
		if err != nil {
			return err
		}
	}
	slices.Reverse(dropped) // the latest brings the others
	for _, commit := range slices.Concat(forks, dropped) {
		if err := t.takeTarget(commit); err != nil {
			return err
		}
	}
	return nil
}

// heldVersion returns the version of an input that was brought into the lane, unless that has it as it landed.
func (t *intake) heldVersion(all []input, in input) ([]input, error) {
	asLanded, err := t.s.Repo.Contains(t.head, in.landed)
	i := slices.IndexFunc(t.start.Inputs, func(r status.Input) bool { return r.WP == in.wp })
	if err != nil || asLanded || i < 0 {
		return nil, err
	}
	return versionIn(t.m, []git.OID{t.head}, all, t.start.Inputs[i])
}

// take merges an input on the base that has been worked out for it.
func (t *intake) take(in input, base git.OID) error {
	t.recordInput(in)
	in.base = base
	isAhead, err := t.s.Repo.Contains(in.commit, t.head)
	if err != nil {
		return err
	}
	if isAhead {
		t.moveHead(in.commit, in.name)
		return nil
	}
	return t.merge(in)
}

func (t *intake) recordInput(in input) {
	i := slices.IndexFunc(t.start.Inputs, func(r status.Input) bool { return r.WP == in.wp })
	if i < 0 {
		t.start.Inputs = append(t.start.Inputs, in.record())
		return
	}
	t.start.Inputs[i] = in.record()
}

// takeTarget merges a commit of the target, if the lane lacks it.
func (t *intake) takeTarget(commit git.OID) error {
	has, err := t.s.Repo.Contains(t.head, commit)
	if err != nil || has {
		return err
	}
	base, err := forkFrom(t.m, t.wp, t.head, commit)
	if err != nil {
		return err
	}
	target := t.m.Plan.Target
	if base == t.head {
		t.moveHead(commit, target)
	} else if err := t.merge(input{name: target, commit: commit, base: base}); err != nil {
		return err
	}
	hasGrown, err := t.s.Repo.Contains(commit, git.OID(t.start.Onto))
	if hasGrown {
		t.start.Onto = string(commit)
	}
	return err
}

// merge makes a merge commit. If that takes a decision, it leaves the merge in the worktree, and fails.
func (t *intake) merge(in input) error {
	writer := messages.For(t.m)
	message := writer.Signed(writer.Merge(in.name, string(t.wp.Code), t.wp))
	base, err := t.yieldingBookkeeping(in)
	if err != nil {
		return err
	}
	sides := git.Sides{Base: base, Ours: t.head, Theirs: in.commit, OurName: string(t.wp.Code), TheirName: in.name}
	if t.Worktree != nil && t.Worktree.Populated() {
		sides.In = t.Worktree
	}
	result, err := t.rules.Merge(sides)
	if err != nil {
		return err
	}
	needsWorktree := len(result.Conflicts) > 0
	if needsWorktree {
		if err := t.lay(result, in, message); err != nil {
			return err
		}
	}
	commit, err := t.s.Repo.CommitTree(result.Tree, message, git.Person{}, t.head, in.commit)
	if err != nil {
		return err
	}
	t.moveHead(commit, in.name)
	if len(result.Automatic) > 0 {
		t.automatic = append(t.automatic, record.NewAutomatic(string(commit), result.Automatic))
	}
	if !needsWorktree {
		return nil
	}
	if err := t.putOnRecord(); err != nil {
		return err
	}
	t.Tip = commit
	return t.Worktree.ConcludeMerge(commit)
}

// yieldingBookkeeping returns the base for a merge, with the lane's copies of Spec Kitty's bookkeeping in it. The other side's then win.
func (t *intake) yieldingBookkeeping(in input) (git.OID, error) {
	copies, err := speckitty.CopiesBetween(t.s.Repo, t.m.Plan, t.m.Board, in.base, t.head)
	if err != nil || len(copies) == 0 {
		return in.base, err
	}
	return t.s.Repo.Take(in.base, t.head, copies)
}

// lay puts a merge with conflicts in the worktree. It fails unless commands settle all of them.
func (t *intake) lay(result *merging.Result, in input, message string) error {
	err := t.RequireClean()
	if fault.Is(err, fault.WorktreeDirty) {
		dirty := fault.From(err)
		dirty.Message = fmt.Sprintf("%s and %s have both changed %s, and settling that takes a clean worktree, but %s", t.wp.Code, in.name, text.List(result.Paths()), dirty.Message)
		return dirty
	}
	if err != nil {
		return err
	}
	if err := t.requireRoom(result.Tree); err != nil { // for the ignored files
		return err
	}
	if err := t.advance(); err != nil {
		return err
	}
	if err := t.rules.Lay(t.ctx, t.Worktree, result, in.commit, message); err != nil {
		return err
	}
	if len(result.Conflicts) == 0 {
		return nil
	}
	if len(result.Automatic) > 0 { // the commit that will have them is its author's to make
		t.automatic = append(t.automatic, record.NewAutomatic("", result.Automatic))
	}
	if err := t.putOnRecord(); err != nil {
		return err
	}
	return t.conflictError(fmt.Sprintf("%s conflicts with %s in %s", t.wp.Code, in.name, text.List(result.Paths())), result.Paths())
}

func (t *intake) moveHead(commit git.OID, name string) {
	t.head = commit
	if !slices.Contains(t.merged, name) {
		t.merged = append(t.merged, name)
	}
}

func (t *intake) putOnRecord() error {
	err := t.note()
	t.merged, t.automatic = nil, nil
	return err
}

// advance moves the lane to the head.
func (t *intake) advance() error {
	if err := t.requireRoom(t.head); err != nil {
		return err
	}
	if err := t.putOnRecord(); err != nil {
		return err
	}
	return t.checkOut(t.head)
}

// requireRoom fails, before anything is on the record, if uncommitted work is in the way of a tree.
func (t *intake) requireRoom(tree git.OID) error {
	if t.theirs {
		return notOurs(t.Worktree)
	}
	if t.Worktree == nil || !t.Worktree.Populated() || t.Tip == tree {
		return nil
	}
	isAhead, err := t.s.Repo.Contains(t.head, t.Tip)
	if err != nil || !isAhead { // what any other move would drop has been saved
		return err
	}
	if err := t.Worktree.Recover(); err != nil {
		return err
	}
	if err := t.dropWhatSetupLeft(tree); err != nil {
		return err
	}
	if paths := collisions(t.s, t.Worktree, t.Tip, tree); len(paths) > 0 {
		return t.DirtyError(paths)
	}
	return nil
}

// dropWhatSetupLeft takes the set-up's own changes out of a tree's way. It then runs again.
func (t *intake) dropWhatSetupLeft(tree git.OID) error {
	if len(t.Worktree.Excused()) == 0 {
		return nil
	}
	changes, err := t.s.Repo.Diff(t.Tip, tree)
	if err != nil {
		return err
	}
	hasDropped, err := t.Worktree.DropExcused(git.Paths(changes))
	if err != nil || !hasDropped {
		return err
	}
	return files.Remove(t.Worktree.GitDir, setupFile)
}

func asInputs(commits []git.OID) []input {
	all := make([]input, len(commits))
	for i, commit := range commits {
		all[i] = input{commit: commit}
	}
	return all
}
