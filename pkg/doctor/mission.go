package doctor

import (
	"cmp"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/documents"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/reconcile"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

func (d *doctor) missions() (found []Finding, _ error) {
	names, err := d.s.Names()
	for _, name := range names {
		m, err := d.s.Read(name)
		var more []Finding
		if err == nil {
			more, err = d.mission(m)
		}
		found = append(found, more...)
		if err != nil {
			found = append(found, finding(err, nil))
		}
	}
	return found, err
}

func (d *doctor) mission(m *store.Mission) (found []Finding, _ error) {
	for _, damage := range m.Damage {
		f := Finding{Problem: damage}
		f.Hint = m.Command("log")
		hasPlaceToMend := documents.Belong(m) || d.s.Checkout(m.Plan.Target) != nil
		if damage.Line > 0 && hasPlaceToMend {
			f.Fixable = true
			f.Hint = fixCommand
			f.fix = func() error { return d.mendLog(m) }
		}
		found = append(found, f)
	}
	if err := m.Workable(); err != nil || m.Tip == "" {
		isUnderWay := m.Ref() != "" && m.Open() && m.Finalized
		if m.Outdated || isUnderWay {
			found = append(found, finding(cmp.Or(err, m.NeedTarget()), nil))
		}
		return found, nil
	}
	landings, err := reconcile.Find(d.s, m)
	for _, l := range landings {
		found = append(found, finding(fault.New(fault.LandingUnrecorded, "%s of %s has landed, and the log does not say so: %s", l.WP, m.Slug, l.Evidence()), func() error {
			_, err := reconcile.Run(d.s, reconcile.Request{Selector: binding.Selector{Mission: m.Slug}, Agent: "git-kitty-doctor"})
			return err
		}))
	}
	if err != nil {
		return found, err
	}
	rivals, err := situation.RivalGrants(m)
	if err != nil {
		return found, err
	}
	for _, rival := range rivals {
		found = append(found, finding(rival, nil))
	}
	now, err := situation.Of(m)
	if err != nil {
		return found, err
	}
	for _, wp := range m.Plan.WPs {
		if problem := situation.LeftTarget(m, now, wp); problem != nil {
			found = append(found, finding(problem, nil))
		}
		ws, err := workspace.Resolve(d.s, m, wp)
		if err != nil {
			return found, err
		}
		found = append(found, d.workspace(m, wp, ws)...)
		if !wp.IsPlanning() && !m.Of(wp).State.Satisfies() && !m.Of(wp).State.Final() {
			found = withObstacle(found, ws.Obstacle(m, wp))
		}
	}
	return found, nil
}

// workspace finds what is missing of one that this clone has worked in.
func (d *doctor) workspace(m *store.Mission, wp *plan.WP, ws *workspace.Workspace) []Finding {
	st := m.Of(wp)
	needsLane := !wp.IsPlanning() && st.Start != nil && !st.State.Final()
	if !needsLane {
		return nil
	}
	wasWorkedOnHere := ws.Worktree != nil || binding.Issued(d.s, m, wp)
	hasPassedLaneOn := lanes.Successor(m, wp) != nil
	if !wasWorkedOnHere || hasPassedLaneOn {
		return nil
	}
	if ws.Worktree != nil && !workspace.Ours(d.s, ws.Worktree) { // a person's own is never bound
		return nil
	}
	var e *fault.Error
	recorded := d.s.FindWorktree(func(w *git.Worktree) bool { return w.Branch == ws.Branch }) != nil
	switch bound, _ := binding.Bound(ws.Worktree); {
	case ws.Worktree == nil && !recorded && st.State != status.InProgress && ws.Tip != "": // a reviewer's clone need have none
		return nil
	case ws.Tip == "":
		e = fault.New(fault.BranchMissing, "the branch %s of %s is gone", ws.Branch, wp.Code)
	case ws.Worktree == nil, !ws.Worktree.Populated():
		e = fault.New(fault.WorktreeMissing, "the worktree %s of %s is gone", ws.Path, wp.Code)
	case ws.Usable() != nil && !ws.Worktree.Rebasing:
		return []Finding{finding(ws.Usable(), nil)}
	case bound == nil:
		e = fault.New(fault.ContextInvalid, "the worktree %s no longer knows that it is for %s", ws.Path, wp.Code)
	default:
		return nil
	}
	return []Finding{finding(e.With(fault.Details{WP: string(wp.Code)}), func() error { return workspace.Restore(d.ctx, d.s, m, wp) })}
}
