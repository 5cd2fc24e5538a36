package merge

import (
	"cmp"
	"errors"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/guard"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/reconcile"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// item is a work package that the merge will mark done.
type item struct {
	wp *plan.WP
	// change is what was approved. It is nil if there is nothing to apply: the
	// work is in the target already, or is carried by a later item.
	change *workspace.Change
	// adopted is set if the approval named no commit, so the branch's tip stands in.
	adopted bool
	landing reconcile.Landing
}

// chooser runs the gates. It changes nothing.
type chooser struct {
	s        *store.Store
	m        *store.Mission
	landed   map[*plan.WP]bool
	problems []fault.Problem
}

// choose returns what would land, in order, and all that stands in the way.
func (g *merger) choose(m *store.Mission) ([]*item, []fault.Problem, error) {
	s, o := g.s, g.j.options
	found, err := reconcile.Find(s, m)
	if err != nil {
		return nil, nil, err
	}
	onlyHere, err := g.landedOnlyHere(m, found)
	if err != nil {
		return nil, nil, err
	}
	c := &chooser{s: s, m: m, landed: map[*plan.WP]bool{}}
	var items []*item
	for _, wp := range m.Plan.Order() {
		if l := reconcile.LandingOf(found, wp); l != nil && !onlyHere[wp] {
			c.landed[wp], items = true, append(items, &item{wp: wp, landing: *l})
			continue
		}
		st := m.Of(wp)
		lost, err := workspace.Lost(s, m, wp)
		if err != nil {
			return nil, nil, err
		}
		lost = lost || onlyHere[wp]
		wanted := len(o.Only) == 0 && st.State != status.Canceled || slices.Contains(o.Only, wp.ID) ||
			wp.IsPlanning() && slices.ContainsFunc(m.Plan.WPs, func(other *plan.WP) bool { return slices.Contains(o.Only, other.ID) && m.Plan.Upstream(other)[wp] })
		switch {
		case st.State == status.Done && (!lost || st.LandedUnapproved()):
			c.landed[wp] = !lost
		case !wanted:
		case !st.State.Satisfies():
			c.refuse(fault.New(fault.MissionNotReady, "%s is %s, not approved", wp.Code, st.State).Try(cmp.Or(workflow.NextStep(m, wp), m.Command("status"))), wp)
		default:
			it, err := c.approved(wp)
			if _, refused := errors.AsType[*fault.Error](err); refused && !fault.Is(err, fault.GitFailed) {
				c.refuse(err, wp)
			} else if err != nil {
				return nil, nil, err
			}
			items = append(items, it)
		}
	}
	for _, it := range items {
		c.checkNeeds(it, items)
	}
	if !o.PR && len(items) > 0 {
		if err := c.checkUpstream(); err != nil {
			return nil, nil, err
		}
	}
	return items, c.problems, nil
}

func (c *chooser) refuse(err error, wp *plan.WP) {
	p := fault.AsProblem(err)
	p.WP = string(wp.Code)
	c.problems = append(c.problems, p)
}

// refusal joins the problems, and names every work package among them.
func refusal(problems []fault.Problem) error {
	e := fault.Join(problems)
	for _, p := range problems {
		if p.WP != "" && !slices.Contains(e.WPs, p.WP) {
			e.WPs = append(e.WPs, p.WP)
		}
	}
	return e
}

// approved returns the item for approved work, with an error if it may not land.
func (c *chooser) approved(wp *plan.WP) (*item, error) {
	s, m := c.s, c.m
	st := m.Of(wp)
	it := &item{wp: wp, landing: reconcile.Landing{Mission: m.Slug, WP: wp.Code, Proof: reconcile.ByReview, Approved: true}}
	now, err := workspace.Current(s, m, wp)
	if err = cmp.Or(workflow.CheckMode(m, wp), err); err != nil {
		return it, err
	}
	approval := cmp.Or(st.Approval, &status.Revision{})
	if approval.Commit == "" {
		return it, c.adopt(it, now)
	}
	if it.change, err = workspace.Recorded(s, wp, approval); err != nil {
		return it, err
	}
	// Planning work is on the target, where a rebase gives the same change other commits.
	if now.Tip != it.change.Tip && (!wp.IsPlanning() || !slices.Equal(now.Files, it.change.Files)) {
		return it, workspace.Stale(m, wp, now.Tip, it.change.Tip)
	}
	return it, guard.Check(s, m, wp, it.change)
}

// adopt takes the tip of a branch that Spec Kitty approved as a whole.
func (c *chooser) adopt(it *item, now *workspace.Change) error {
	m, wp := c.m, it.wp
	switch {
	case wp.IsPlanning(), workspace.Successor(c.s, m, wp) != nil:
		return nil
	case now.Tip == "":
		return fault.New(fault.NoWork, "%s is approved, but has no branch and no recorded commit; if its code is in %s already, say so", wp.Code, m.Plan.Target).
			Try(m.Command("move", string(wp.Code), "--to", "done", "--force", "--note", "landed earlier"))
	case m.Of(wp).Exclusive && m.Of(wp).Start != nil: // we approved it, by force, when it had nothing
		return workspace.Stale(m, wp, now.Tip, "")
	}
	it.change, it.adopted = now, true
	c.s.Note(fault.Warn(fault.ApprovalAdopted, "the approval of %s names no commit, so its branch lands as it is, at %s", wp.Code, now.Tip.Short()))
	return guard.Check(c.s, m, wp, now)
}

func (c *chooser) checkNeeds(it *item, items []*item) {
	if c.landed[it.wp] {
		return
	}
	needs := c.m.Plan.Needs(it.wp)
	if carrier := workspace.Successor(c.s, c.m, it.wp); it.change == nil && carrier != nil {
		needs = append(needs, carrier)
	} else {
		needs = append(needs, workspace.Carried(c.m, it.wp)...)
	}
	for _, dep := range needs {
		chosen := slices.ContainsFunc(items, func(other *item) bool { return other.wp == dep })
		reported := slices.ContainsFunc(c.problems, func(p fault.Problem) bool { return p.WP == string(dep.Code) })
		switch {
		case c.m.Of(dep).State == status.Canceled:
			c.refuse(fault.New(fault.MissionNotReady, "%s depends on %s, which is canceled; cancel it too, or remove the dependency and finalize, and it lands without %[2]s's code",
				it.wp.Code, dep.Code).Try(c.m.Command("topology")), it.wp)
		case !c.landed[dep] && !chosen && !reported:
			c.refuse(fault.New(fault.MissionNotReady, "%s cannot land without %s, which has not landed and is not chosen", it.wp.Code, dep.Code).
				Try(c.m.Command("merge", "--wp", string(dep.Code), "--wp", string(it.wp.Code))), it.wp)
		}
	}
}

// checkUpstream refuses a target that lacks commits of its upstream. It never fetches.
func (c *chooser) checkUpstream() error {
	target := c.m.Plan.Target
	upstream, err := c.s.Repo.Upstream(target)
	if err != nil || upstream.Tip == "" {
		return err
	}
	bases, err := c.s.Repo.MergeBases(c.m.Tip, upstream.Tip)
	if err != nil || slices.Contains(bases, upstream.Tip) {
		return err
	}
	how, fix := "has diverged from", c.m.Command("merge", "--pr")
	if w := c.s.Checkout(target); w != nil {
		fix = text.Command("git", "-C", w.Path, "merge", "--no-edit", upstream.Name)
	}
	if slices.Contains(bases, c.m.Tip) {
		if how = "is behind"; c.s.Checkout(target) == nil {
			fix = text.Command("git", "fetch", ".", upstream.Name+":"+git.BranchRef(target))
		}
	}
	c.problems = append(c.problems, fault.AsProblem(fault.New(fault.TargetNotSynchronized,
		"%s %s %s; bring it up to date (git pull) and merge again, or leave it alone and build a pull request with: %s", target, how, upstream.Name, c.m.Command("merge", "--pr")).Try(fix)))
	return nil
}
