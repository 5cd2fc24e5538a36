package merge

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// addPlan commits the mission's folder onto the head where that lacks it: on a
// pull request's base, or on a target that was chosen after planning.
func (g *merger) addPlan() error {
	repo, dir := g.s.Repo, plan.Dir(g.m.Slug)
	edits := map[string]git.Entry{}
	onTarget, err := repo.Entry(g.m.Tip, dir)
	switch {
	case err != nil:
		return err
	case !onTarget.IsTree():
		err = g.planFromCheckout(edits)
	case g.head != g.m.Tip:
		err = g.planFromTarget(edits)
	}
	if err != nil || len(edits) == 0 {
		return err
	}
	_, err = g.memo(order{Approved: g.m.Tip, Onto: g.head}, func() (step, error) {
		tree, err := repo.EditTree(g.head, edits)
		if old, _ := repo.Tree(g.head); err != nil || tree == old { // EditTree has read it
			return step{Result: g.head}, err
		}
		commit, err := repo.CommitTree(tree, workspace.WithTrailers("Plan "+text.Line(g.m.Plan.Name), g.m, nil), git.Person{}, g.head)
		return step{Result: commit}, err
	})
	return err
}

func (g *merger) planFromCheckout(edits map[string]git.Entry) error {
	names, err := g.m.Folder.Walk("")
	names = slices.DeleteFunc(names, func(name string) bool {
		return name != plan.MetaFile && g.s.Repo.Ignores(g.m.Root(), path.Join(plan.Dir(g.m.Slug), name))
	})
	for _, name := range slices.AppendSeq(names, maps.Keys(g.m.Plan.Sources)) {
		data, err := g.m.Source(name)
		if err == nil && data != nil {
			edits[path.Join(plan.Dir(g.m.Slug), name)], err = g.s.Repo.WriteBlob(data)
		}
		if err != nil {
			return err
		}
	}
	return err
}

// planFromTarget takes what the target did to the mission's folder since it
// forked from the head, and the project's own files if the head has none.
func (g *merger) planFromTarget(edits map[string]git.Entry) error {
	forks, err := g.s.Repo.MergeBases(g.head, g.m.Tip)
	if err != nil {
		return err
	}
	changes, err := g.s.Repo.Diff(append(forks, "")[0], g.m.Tip)
	for _, c := range changes {
		there, err := g.s.Repo.Entry(g.head, c.Path)
		if err != nil {
			return err
		}
		slug, name, _ := plan.InMission(c.Path)
		if slug == g.m.Slug && (name != plan.LogFile || there.ID == "") || there.ID == "" && slices.Contains(project.OwnFiles(), c.Path) {
			edits[c.Path] = c.New
		}
	}
	return err
}

// confirm fails with errMoved unless the mission still calls for exactly these items.
func (g *merger) confirm(tx *store.Tx, items []*item) error {
	now, problems, err := g.choose(tx.Mission)
	if err != nil {
		return err
	}
	same := slices.EqualFunc(items, now, func(a, b *item) bool {
		return a.wp.ID == b.wp.ID && a.wp.Code == b.wp.Code && cmp.Or(a.change, &workspace.Change{}).Tip == cmp.Or(b.change, &workspace.Change{}).Tip
	})
	if !same || len(problems) > 0 || tx.Tip != g.m.Tip || tx.Plan.Target != g.m.Plan.Target {
		return errMoved
	}
	for _, it := range items {
		if it.adopted {
			ruling.TieApproval(tx, tx.Plan.WP(it.wp.Code), it.change)
		}
	}
	return nil
}

// commitLog adds the commit that carries the log to the head.
func (g *merger) commitLog(tx *store.Tx, subject string) (git.OID, error) {
	tree, err := tx.WithLog(g.head)
	if err != nil {
		return "", err
	}
	return g.s.Repo.CommitTree(tree, workspace.WithTrailers(subject, g.m, nil), git.Person{}, g.head)
}

// land moves the target, under the mission's lock so that no verdict can slip
// in. That one ref update is the transaction: its commit holds the code and the
// done events, and every reader takes the events from there until the mission's
// ref has them too.
func (g *merger) land(items []*item) (err error) {
	g.j.Landing = "" // that of an earlier run says nothing about this one
	m, err := g.s.Update(g.m, g.actor, func(tx *store.Tx) error {
		if err := g.confirm(tx, items); err != nil {
			return err
		}
		g.recordResolutions(tx, items)
		g.recordAutomatic(tx, items)
		g.j.Landed = nil
		for _, it := range items {
			it.landing.Record(tx)
			g.j.Landed = append(g.j.Landed, it.wp.Code)
		}
		if g.j.Landing, err = g.commitLog(tx, "Land "+text.List(g.j.Landed)+" of "+text.Line(g.m.Plan.Name)); err != nil {
			return err
		}
		if err := g.j.save(); err != nil {
			return err
		}
		if err = workspace.Advance(g.s, tx.Mission, g.j.Landing); errors.Is(err, git.ErrRaced) {
			return errMoved
		}
		return err
	})
	if fault.Is(err, fault.TargetCheckoutDirty) {
		return fault.From(err).Try("git kitty merge --resume")
	}
	if err != nil {
		if landed, _ := g.hasLanded(); !landed { // if that cannot be told, the failure stands
			return err
		}
		g.s.Note(fault.Warn(fault.From(err).Code, "the merge has landed, but: %v", err))
		return nil
	}
	g.m = m
	return nil
}

func (g *merger) hasLanded() (bool, error) {
	tip, err := g.s.Repo.Branch(g.m.Plan.Target)
	if err != nil {
		return false, err
	}
	return g.s.Repo.Contains(tip, g.j.Landing)
}

// finish does all that follows the landing. Each part can be done again.
func (g *merger) finish(r *Result) (err error) {
	g.m, err = g.s.Update(g.m, g.actor, func(tx *store.Tx) error {
		if g.j.Landing != "" {
			tx.Import()
		}
		return nil
	})
	if err != nil {
		return err
	}
	r.Commit = g.m.Tip
	landed, err := g.hasLanded()
	if err != nil {
		return err
	}
	if landed {
		g.report(r, g.j.Landed)
	} else {
		g.j.forgetLandedResolutions()
	}
	keep := workspace.Keep{Worktrees: g.j.KeepWorktrees, Branches: g.j.KeepBranches}
	if r.Removed, err = workspace.TidyExcept(g.s, g.m, keep); err != nil {
		return err
	}
	if err := g.j.discard(g.s); err != nil {
		return err
	}
	if len(r.Merged) > 0 {
		r.Next = cmp.Or(situation.NextCommand(g.m, nil, g.asker), g.m.Command("retrospect", "create"))
	}
	if !g.j.Push {
		return nil
	}
	return g.pushTarget(r)
}

func (g *merger) report(r *Result, merged []status.Code) {
	r.Merged = merged
	for _, code := range merged {
		r.noteApproval(code, g.m.Board.Of(code))
	}
	g.reportResolutions(r)
	r.Automatic = g.j.Automatic
	if g.j.Tested != "" {
		r.TestOutput = g.testOutput()
	}
}

// noteApproval lists work whose approval was not an ordinary one.
func (r *Result) noteApproval(code status.Code, st *status.Standing) {
	if st.SelfApproved() {
		r.SelfApproved = append(r.SelfApproved, code)
	}
	if st.Approval != nil && st.Approval.Forced {
		r.Forced = append(r.Forced, code)
	}
}
