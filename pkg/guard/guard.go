// Package guard enforces ownership: on what is staged, for the commit hook, and
// on a work package's whole change, for hand-in, approval and merge.
package guard

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/speckitty"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// judge holds one work package to its manifest.
type judge struct {
	s       *store.Store
	m       *store.Mission
	wp      *plan.WP
	ws      *workspace.Workspace
	enforce string
	scopes  []plan.Scope
}

func newJudge(s *store.Store, m *store.Mission, wp *plan.WP, alsoFor []*plan.WP) (*judge, error) {
	policy, err := s.Policy(m.Plan.Target)
	if err != nil {
		return nil, err
	}
	ws, err := workspace.Resolve(s, m, wp)
	if err != nil {
		return nil, err
	}
	j := &judge{s: s, m: m, wp: wp, ws: ws, enforce: policy.Ownership.Enforce}
	if ws.Inherited && j.enforce == project.EnforceBlock {
		j.enforce = project.EnforceWarn // its manifest was inferred after the work began
	}
	for _, owner := range slices.Concat([]*plan.WP{wp}, workspace.Carried(m, wp), alsoFor) {
		j.scopes = append(j.scopes, m.Plan.Scope(owner, m.Board, policy.Ownership.Shared))
	}
	return j, nil
}

// outside returns the paths that the work package may not change.
func (j *judge) outside(changes []git.Change, excused []string) []string {
	return slices.DeleteFunc(git.Paths(changes), func(path string) bool {
		return j.enforce == project.EnforceOff || slices.Contains(excused, path) ||
			slices.ContainsFunc(j.scopes, func(s plan.Scope) bool { return s.Allows(path) })
	})
}

// verdict refuses or warns, as the policy says. undo is the command that takes the paths back out.
func (j *judge) verdict(paths []string, undo string) error {
	if len(paths) == 0 {
		return nil
	}
	message := explain(j.m, j.wp, paths)
	if j.enforce == project.EnforceWarn {
		j.s.Note(fault.Warn(fault.OwnershipViolation, "%s", message))
		return nil
	}
	return fault.New(fault.OwnershipViolation, "%s", message).
		With(fault.Details{WP: string(j.wp.Code), Paths: paths, Workspace: j.ws.Path}).Try(undo)
}

// restore returns the command that puts paths back as they are in a commit.
func (j *judge) restore(source git.OID, paths []string, flags ...string) string {
	args := slices.Concat([]string{"--literal-pathspecs", "restore", "--source=" + source.Short()}, flags, []string{"--"}, paths)
	return j.ws.Git(args...)
}

// Check holds a work package's whole change to its manifest.
func Check(s *store.Store, m *store.Mission, wp *plan.WP, change *workspace.Change) error {
	j, err := newJudge(s, m, wp, nil)
	if err != nil {
		return err
	}
	j.noteTrespass(change.Files)
	paths := j.outside(change.Files, change.Contested)
	paths = slices.DeleteFunc(paths, func(path string) bool { return speckitty.IsRecord(m.Plan, m.Board, path) })
	undo := j.restore(change.Base, paths, "--staged", "--worktree") + " && " + j.ws.Git("commit", "-m", "Undo changes outside "+string(wp.Code))
	return j.verdict(paths, undo)
}
