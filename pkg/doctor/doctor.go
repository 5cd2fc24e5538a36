// Package doctor finds what people and crashes do to a project, and repairs
// what it can without deleting any work.
package doctor

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/merge"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/upgrade"
)

// Finding is something that is wrong.
type Finding struct {
	fault.Problem
	// Fixable is set if --fix repairs it. Otherwise the hint is the way on.
	Fixable bool `json:"fixable"`

	fix func() error
}

// Report lists what is wrong now, and what was repaired.
type Report struct {
	Findings []Finding `json:"findings"`
	Fixed    []Finding `json:"fixed"`
	// Leftovers is what finished work still keeps on disk, and Freed what --fix has removed of that.
	Leftovers []Leftover `json:"leftovers"`
	Freed     []Leftover `json:"freed"`
	fault.Outcome
	fault.Notes
}

type doctor struct {
	ctx context.Context
	s   *store.Store
}

// Run examines the project, and with fix, repairs it. While anything is wrong, the report is a failure.
func Run(ctx context.Context, s *store.Store, fix bool) (*Report, error) {
	d, r := &doctor{ctx, s}, &Report{}
	// Each check can count on the repairs before it.
	for _, check := range []func() ([]Finding, error){d.halfAnUpgrade, d.gate, d.movedWorktrees, d.interrupted, d.lockFiles, d.tokens, d.halfAMerge, d.roomForLanes, d.missions, d.hooks, d.deadHook, d.unguardedLanes} {
		found, err := check()
		if fix && err == nil && slices.ContainsFunc(found, func(f Finding) bool { return f.Fixable }) {
			r.repair(found)
			found, err = check()
		}
		if err != nil {
			return nil, err
		}
		if r.Findings = append(r.Findings, found...); s.Gate() != nil && len(found) > 0 {
			break
		}
	}
	if s.Gate() == nil {
		s.NoteOthers()
		if err := d.weigh(r, fix); err != nil {
			return nil, err
		}
	}
	if len(r.Findings) > 0 {
		hint := r.Findings[0].Hint
		if !fix && slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Fixable }) {
			hint = fixCommand
		}
		r.Fail(fault.New(fault.DoctorFindings, "the project has %s", text.Count(len(r.Findings), "problem")).Try(hint))
	}
	return r, nil
}

func (r *Report) repair(found []Finding) {
	for _, f := range slices.DeleteFunc(slices.Clone(found), func(f Finding) bool { return !f.Fixable }) {
		if err := f.fix(); err != nil {
			r.Note(fault.Warn(fault.From(err).Code, "a repair failed: %v", err))
		} else {
			r.Fixed = append(r.Fixed, f)
		}
	}
}

const fixCommand = "git kitty doctor --fix"

// finding returns one for an error. fix is nil if it takes a person.
func finding(err error, fix func() error) Finding {
	f := Finding{Problem: fault.AsProblem(err), Fixable: fix != nil, fix: fix}
	if f.Fixable {
		f.Hint = cmp.Or(f.Hint, fixCommand)
	}
	f.Hint = cmp.Or(f.Hint, "git kitty status")
	return f
}

func (d *doctor) halfAnUpgrade() ([]Finding, error) {
	if d.s.Interrupted() == nil {
		return nil, nil
	}
	return []Finding{finding(fault.New(fault.MigrationRequired, "an upgrade is under way, or was interrupted; --fix undoes it"), func() error {
		release, err := d.s.Lock(project.CheckoutLock)
		if err != nil {
			return err
		}
		defer release()
		return upgrade.Recover(d.s.Project)
	})}, nil
}

func (d *doctor) gate() ([]Finding, error) {
	err := d.s.Gate()
	if fault.Is(err, fault.NotAProject) {
		return nil, err
	}
	if err == nil {
		_, err = d.s.Config()
	}
	if err != nil {
		return []Finding{finding(err, nil)}, nil
	}
	return nil, nil
}

func (d *doctor) deadHook() ([]Finding, error) {
	if isDead, problem := d.s.SpecKittysHook(); isDead {
		return []Finding{finding(problem, nil)}, nil
	}
	return nil, nil
}

func (d *doctor) hooks() ([]Finding, error) {
	if d.s.HooksIntact() {
		return nil, nil
	}
	return []Finding{finding(fault.New(fault.HooksMissing, "the hooks are missing or out of date"), func() error {
		_, err := d.s.InstallHooks()
		return err
	})}, nil
}

func (d *doctor) halfAMerge() ([]Finding, error) {
	disposable, err := merge.Abandoned(d.s)
	if err == nil {
		return nil, nil
	}
	if !disposable {
		return []Finding{finding(err, nil)}, nil
	}
	return []Finding{finding(err, func() error {
		_, err := merge.Run(d.ctx, d.s, merge.Request{Abort: true, Agent: "git-kitty-doctor"})
		return err
	})}, nil
}

// movedWorktrees finds ours that came along when the repository was moved or copied.
func (d *doctor) movedWorktrees() (found []Finding, _ error) {
	for _, w := range d.s.Worktrees() {
		if here := d.s.CameAlong(w); here != "" {
			found = append(found, finding(fault.New(fault.WorktreeMoved, "git looks for the worktree %s at %s", here, w.Path), d.s.Relink))
		}
	}
	return found, nil
}
