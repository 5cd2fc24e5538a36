package merge

import (
	"cmp"
	"errors"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/guard"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/requests"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/reconcile"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// item is a work package's change, as something to build onto the target.
type item struct {
	// by is the request that it is part of.
	by *merger
	wp *plan.WP
	// change is what was approved. It is nil if there is nothing to apply: the
	// work is in the target already, or is carried by a later item.
	change *workspace.Change
	// adopted is set if the approval named no commit, so the branch's tip stands in.
	adopted bool
	// reapplied is set for planning work that has left the target, and so must be merged as code is.
	reapplied bool
	landing   reconcile.Landing
	// needs is the work that has not landed, and that it cannot land without.
	needs []*plan.WP
	// landsWith is the items that it is being built with.
	landsWith []*item
	// resolvedIn is the approved commit of the one among them whose resolution it has been given, if any.
	resolvedIn git.OID
	// reverts is the landing that the change undoes, in a revert.
	reverts landing.Verdict
	// automatic is the files that a rule has merged, once the item is built.
	automatic []record.RuledFile
}

func (it *item) work() Work { return Work{Mission: it.by.m.Slug, WP: it.wp.Code} }

// isSame reports whether two items are one work package at one commit.
func (it *item) isSame(other *item) bool {
	nothing := &workspace.Change{}
	sameCommit := cmp.Or(it.change, nothing).Tip == cmp.Or(other.change, nothing).Tip
	return it.wp.ID == other.wp.ID && it.wp.Code == other.wp.Code && sameCommit
}

// chooser runs the gates. It changes nothing.
type chooser struct {
	s   *store.Store
	m   *store.Mission
	now agenda.Situation
	// only is the work that was asked for by name, if any.
	only []status.ID
	// resumed is set if that was some time ago, so that work may have been canceled since.
	resumed bool
	// keepsGoing passes over the work that is not approved.
	keepsGoing bool
	landed     map[*plan.WP]bool
	items      []*item
	problems   []fault.Problem
}

// Select returns what the request would land, in order, and all that stands in the way.
func (g *merger) Select(m *store.Mission) ([]*item, []fault.Problem, error) {
	choose := g.chooseApproved
	if g.Strategy == reverting {
		choose = g.chooseLanded
	}
	items, problems, err := choose(m)
	for _, it := range items {
		it.by = g
	}
	return items, problems, err
}

func (g *merger) chooseApproved(m *store.Mission) ([]*item, []fault.Problem, error) {
	found, err := reconcile.Find(g.s, m)
	if err != nil {
		return nil, nil, err
	}
	onlyHere, err := g.landedOnlyHere(m, found)
	if err != nil {
		return nil, nil, err
	}
	c := &chooser{s: g.s, m: m, only: g.Only, resumed: g.resumed, keepsGoing: g.KeepGoing, landed: map[*plan.WP]bool{}}
	if c.now, err = situation.Of(m); err != nil {
		return nil, nil, err
	}
	for _, wp := range m.Plan.Order() {
		if l := reconcile.LandingOf(found, wp); l != nil && !onlyHere[wp] {
			c.landed[wp] = true
			c.items = append(c.items, &item{wp: wp, landing: *l})
			continue
		}
		if err := c.consider(wp, onlyHere[wp]); err != nil {
			return nil, nil, err
		}
	}
	for _, it := range c.items {
		c.checkNeeds(it)
		if err := c.checkEarlierTask(it); err != nil {
			return nil, nil, err
		}
	}
	if !g.PR && len(c.items) > 0 && m.ViaRequests() { // --all has come past configure
		return c.items, []fault.Problem{fault.AsProblem(spell.SubmitRequired(m))}, nil
	}
	if !g.PR && len(c.items) > 0 {
		c.noteOpenRequests()
		if err := c.checkUpstream(); err != nil {
			return nil, nil, err
		}
	}
	return c.items, c.problems, nil
}

// consider chooses a work package, passes over it, or notes why it cannot land.
// again asks for work that is done, for a pull request whose base lacks it.
func (c *chooser) consider(wp *plan.WP, again bool) error {
	st := c.m.Of(wp)
	isLost := c.now.Facts.Landings[wp.ID].State == landing.Lost
	switch {
	case c.now.IsTakenOut(wp):
		problem := situation.LeftTarget(c.m, c.now, wp)
		if slices.Contains(c.only, wp.ID) {
			c.refuse(problem, wp)
		} else {
			c.s.Note(fault.Warn(problem.Code, "%s", problem.Message))
		}
	case st.State == status.Done && !isLost && !again:
		c.landed[wp] = true
	case !c.wants(wp), c.resumed && st.State == status.Canceled:
	case !st.State.Satisfies() && c.keepsGoing && !slices.Contains(c.only, wp.ID):
	case !st.State.Satisfies():
		c.refuse(fault.New(fault.MissionNotReady, "%s is %s, not approved", wp.Code, st.State).Try(c.wayOn(wp)), wp)
	default:
		it, err := c.approved(wp)
		_, isRefusal := errors.AsType[*fault.Error](err)
		if isRefusal && !fault.Is(err, fault.GitFailed) {
			c.refuse(err, wp)
		} else if err != nil {
			return err
		}
		c.items = append(c.items, it)
	}
	return nil
}

// wants reports whether the request covers a work package. Planning work goes along with what was built on it.
func (c *chooser) wants(wp *plan.WP) bool {
	if len(c.only) == 0 {
		return c.m.Of(wp).State != status.Canceled
	}
	return slices.ContainsFunc(c.m.Plan.WPs, func(named *plan.WP) bool {
		return slices.Contains(c.only, named.ID) && (named == wp || (wp.IsPlanning() && c.m.Plan.Upstream(named)[wp]))
	})
}

// wayOn returns the command that takes unapproved work on.
func (c *chooser) wayOn(wp *plan.WP) string {
	who := situation.Named("", "")
	now := c.now
	now.Facts.MergeStopped = false // that is this merge
	return cmp.Or(spell.Command(c.m, now.Next(who, wp), who), c.m.Command("status"))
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
	if err := workflow.CheckMode(m, wp); err != nil {
		return it, err
	}
	now, err := workspace.Current(s, m, wp)
	if err != nil {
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
	if err := guard.Check(s, m, wp, it.change); err != nil {
		return it, err
	}
	_, warnings := situation.ChangedDependencies(m, wp)
	s.Note(warnings...)
	s.Note(situation.PushedSince(m, wp)...)
	return it, c.noteUndoing(it)
}

// noteUndoing says so if approved work has been in the target and left it, since it is about to come back.
func (c *chooser) noteUndoing(it *item) error {
	verdict, err := landed.Of(c.m, it.wp)
	if err != nil {
		return err
	}
	cameAndWent, err := landed.CameAndWent(c.m, it.wp, verdict)
	if err != nil {
		return err
	}
	it.reapplied = it.wp.IsPlanning() && verdict.State != landing.Landed
	switch {
	case cameAndWent:
		return fault.New(fault.LandingReverted, "the pull request with %s was merged and then reverted, so it needs a new approval; put that on record first", it.wp.Code).
			Try(c.m.Command("reconcile"))
	case verdict.State == landing.Reverted:
		c.s.Note(fault.Warn(fault.LandingReverted, "%s was in %s until %s undid it; it is approved, so it lands again", it.wp.Code, c.m.Plan.Target, git.OID(verdict.RevertedBy).Short()))
	case it.reapplied:
		c.s.Note(fault.Warn(fault.LandingLost, "%s was committed on %s, which no longer has its change; it is approved, so it lands again", it.wp.Code, c.m.Plan.Target))
	}
	return nil
}

// adopt takes the tip of a branch that Spec Kitty approved as a whole.
func (c *chooser) adopt(it *item, now *workspace.Change) error {
	m, wp := c.m, it.wp
	switch {
	case wp.IsPlanning(), lanes.Successor(m, wp) != nil:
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

func (c *chooser) checkNeeds(it *item) {
	if c.landed[it.wp] {
		return
	}
	needs := c.m.Plan.Needs(it.wp)
	if carrier := lanes.Successor(c.m, it.wp); it.change == nil && carrier != nil {
		needs = append(needs, carrier)
	} else {
		needs = append(needs, workspace.Carried(c.m, it.wp)...)
	}
	for _, dep := range c.now.Waits(it.wp) {
		if c.now.IsTakenOut(dep) && !slices.Contains(needs, dep) {
			needs = append(needs, dep)
		}
	}
	for _, dep := range needs {
		if !c.landed[dep] {
			it.needs = append(it.needs, dep)
		}
		chosen := slices.ContainsFunc(c.items, func(other *item) bool { return other.wp == dep })
		reported := slices.ContainsFunc(c.problems, func(p fault.Problem) bool { return p.WP == string(dep.Code) })
		switch {
		case c.m.Of(dep).State == status.Canceled:
			c.refuse(fault.New(fault.MissionNotReady, "%s depends on %s, which is canceled; cancel it too, or remove the dependency and finalize, and it lands without %[2]s's code",
				it.wp.Code, dep.Code).Try(c.m.Command("topology")), it.wp)
		case c.now.IsTakenOut(dep):
			c.refuse(fault.New(fault.MissionNotReady, "%s cannot land without %s, which is no longer in %s and needs a new approval", it.wp.Code, dep.Code, c.m.Plan.Target).
				Try(situation.LeftTarget(c.m, c.now, dep).Hint), it.wp)
		case !c.landed[dep] && !chosen && !reported && !c.keepsGoing:
			c.refuse(fault.New(fault.MissionNotReady, "%s cannot land without %s, which has not landed and is not chosen", it.wp.Code, dep.Code).
				Try(c.m.Command("merge", "--wp", string(dep.Code), "--wp", string(it.wp.Code))), it.wp)
		}
	}
}

// noteOpenRequests warns of work that is about to land here although it is on its way by a pull request.
func (c *chooser) noteOpenRequests() {
	all := requests.Of(c.m)
	for _, it := range c.items {
		name := landed.BuiltBranch(c.m, it.wp)
		if r := all.For(it.wp); r.IsOpen() {
			name = r.Name()
		}
		if name != "" && !c.landed[it.wp] {
			c.s.Note(fault.Warn(fault.RequestOpen, "%s is also on %s; if that pull request is still open, close it", it.wp.Code, name))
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
