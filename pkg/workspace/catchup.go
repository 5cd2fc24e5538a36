package workspace

import (
	"context"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// CatchUp merges the approved commits of a work package's inputs into its lane, and then
// the target. Before the lane moves, note is given what it is about to hold. The caller
// holds the lane's lock.
//
// On a conflict the worktree is left in that merge, and the error is a fault.MergeConflict.
func CatchUp(ctx context.Context, m *store.Mission, wp *plan.WP, note func(moves.Intake) error) error {
	s := m.Store()
	ws, err := Resolve(s, m, wp)
	if err != nil {
		return err
	}
	l := &lane{Workspace: ws, s: s, m: m, wp: wp}
	if err := l.requireFree(); err != nil {
		return err
	}
	tip, err := tipOf(m, wp, ws)
	if err != nil {
		return err
	}
	if tip == "" {
		return fault.New(fault.NoWork, "%s has no lane in this clone", wp.Code).With(fault.Details{WP: string(wp.Code)}).Try("git kitty sync")
	}
	if !s.Repo.Has(tip) {
		return missing(string(wp.Code), tip)
	}
	t := l.newIntake(ctx, tip)
	noted := moves.Intake{Git: status.Git{Commit: string(tip), Onto: t.start.Onto, Inputs: slices.Clone(t.start.Inputs)}}
	t.note = func() error {
		next, err := t.since(noted)
		if err != nil || next == nil {
			return err
		}
		noted = *next
		return note(noted)
	}
	if err := t.catchUp(); err != nil {
		return err
	}
	return Setup(ctx, s, m, ws.Worktree, string(wp.Code))
}

// catchUp takes the inputs first, since one that was revised may have settled a conflict with the target.
func (t *intake) catchUp() error {
	all, err := unlandedInputs(t.m, t.wp)
	if err != nil {
		return err
	}
	if err := t.takeInputs(all); err != nil {
		return err
	}
	if err := t.takeTarget(t.m.Tip); err != nil {
		return err
	}
	return t.advance()
}

// since describes what has been taken in after an earlier note, or returns nil if nothing has.
func (t *intake) since(earlier moves.Intake) (*moves.Intake, error) {
	hasMoved := string(t.head) != earlier.Git.Commit
	if !hasMoved && len(t.automatic) == 0 && slices.Equal(t.start.Inputs, earlier.Git.Inputs) {
		return nil, nil
	}
	next := &moves.Intake{
		Git:       status.Git{Commit: string(t.head), Onto: t.start.Onto, Inputs: slices.Clone(t.start.Inputs)},
		Merged:    t.merged,
		Automatic: t.automatic,
	}
	if !hasMoved {
		return next, nil
	}
	change, err := ChangeAt(t.s, t.m, t.wp, t.head)
	if err != nil {
		return nil, err
	}
	next.Git.From, next.Git.Base = earlier.Git.Commit, string(change.Base)
	return next, nil
}

// unlandedInputs returns those that the target would not bring.
func unlandedInputs(m *store.Mission, wp *plan.WP) ([]input, error) {
	all, err := inputs(m.Store(), m, wp)
	if err != nil {
		return nil, err
	}
	var unlanded []input
	for _, in := range all {
		hasLanded, err := m.Store().Repo.Contains(m.Tip, in.landed)
		if err != nil {
			return nil, err
		}
		if !hasLanded {
			unlanded = append(unlanded, in)
		}
	}
	return unlanded, nil
}

// IsBehind reports whether a commit of code work lacks the target's tip, or the approved commit of an input.
func IsBehind(m *store.Mission, wp *plan.WP, tip git.OID) (bool, error) {
	all, err := unlandedInputs(m, wp)
	if err != nil {
		return false, err
	}
	for _, in := range append(all, input{commit: m.Tip}) {
		has, err := m.Store().Repo.Contains(tip, in.commit)
		if err != nil || !has {
			return true, err
		}
	}
	return false, nil
}
