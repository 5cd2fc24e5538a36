package merge

import (
	"errors"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/internal/messages"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// publication is a tested commit on its way to the target.
type publication struct {
	*target
	// head is that commit, and then each mission's log on top of it.
	head git.OID
	// isStillWanted, if set, is asked last of all.
	isStillWanted func() bool
}

// errReadyToPush lets the missions' locks go, and stores nothing.
var errReadyToPush = errors.New("the landing is ready to be pushed")

// Publish moves the target to a commit that holds the items. It does so under the lock of
// each of their missions, so that no verdict can slip in. That one ref update is the
// transaction: its commit holds the code and the events, and every reader takes the
// events from there until the missions' refs have them too. A task's events
// wait in package pendinglog instead.
//
// With --push the commit is made under those locks, and moved to after them, because the
// user's pre-push hook may need them. The events then reach the refs from the target.
func (t *target) Publish(commit git.OID, items []*item, isStillWanted func() bool) error {
	j := t.j
	j.Landing, j.Landed = "", nil // those of an earlier run say nothing about this one
	for _, it := range items {
		j.Landed = append(j.Landed, it.wp.Code)
	}
	p := &publication{target: t, head: commit, isStillWanted: isStillWanted}
	err := p.underLocks(byMission(items))
	if errors.Is(err, errReadyToPush) {
		err = p.move(landed.WithTargetAt(t.m, t.local))
	}
	if err == nil {
		t.noteNewTests(commit, items)
		return nil
	}
	if fault.Is(err, fault.TargetCheckoutDirty) {
		return fault.From(err).Try(t.tryAgain())
	}
	if landed, _ := t.hasLanded(); !landed { // if that cannot be told, the failure stands
		return err
	}
	t.s.Note(fault.Warn(fault.From(err).Code, "the merge has landed, but: %v", err))
	return nil
}

// byMission groups items, in the order in which their missions' locks are taken.
func byMission(items []*item) [][]*item {
	sorted := slices.Clone(items)
	slices.SortStableFunc(sorted, func(a, b *item) int { return strings.Compare(a.by.m.ID, b.by.m.ID) })
	var groups [][]*item
	for i, it := range sorted {
		if i == 0 || it.by.m.ID != sorted[i-1].by.m.ID {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], it)
	}
	return groups
}

// underLocks records the first mission's items, and goes on to the rest while it holds that mission's lock.
func (p *publication) underLocks(missions [][]*item) error {
	items := missions[0]
	first := items[0].by
	_, err := first.s.Update(first.m, first.actor, func(tx *store.Tx) error {
		if err := p.record(tx, items); err != nil {
			return err
		}
		if len(missions) > 1 {
			return p.underLocks(missions[1:])
		}
		if p.Push {
			return errReadyToPush
		}
		return p.move(tx.Mission)
	})
	return err
}

// record adds the events of one mission's items, and the commit that carries its log.
func (p *publication) record(tx *store.Tx, items []*item) (err error) {
	if tx.Tip != p.local {
		return errMoved
	}
	var confirmed []*merger
	var codes []status.Code
	for _, it := range items {
		codes = append(codes, it.wp.Code)
		if slices.Contains(confirmed, it.by) {
			continue
		}
		confirmed = append(confirmed, it.by)
		if err := it.by.confirm(tx, items); err != nil {
			return err
		}
	}
	first := items[0].by
	tieApprovals(tx, items)
	first.recordResolutions(tx, items)
	recordAutomatic(tx, items)
	verb := "Land "
	if first.Strategy == reverting {
		verb = "Reopen "
		if err := first.reopen(tx, items, p.head); err != nil {
			return err
		}
	} else {
		recordLandings(tx, items)
	}
	if tx.Plan.Task {
		return putLogAside(tx, p.head)
	}
	p.head, err = commitLog(tx, p.head, verb+text.List(codes)+" of "+text.Line(tx.Plan.Name))
	return err
}

func recordLandings(tx *store.Tx, items []*item) {
	for _, it := range items {
		tx.Actor = it.by.actor
		it.landing.Record(tx)
	}
}

// confirm fails with errMoved unless the mission still calls for the request's part of the items.
func (g *merger) confirm(tx *store.Tx, items []*item) error {
	now, problems, err := g.Select(landed.WithTargetAt(tx.Mission, g.m.Tip))
	if err != nil {
		return err
	}
	if tx.Plan.Target != g.m.Plan.Target {
		return errMoved
	}
	if !g.KeepGoing {
		if len(problems) > 0 || !slices.EqualFunc(g.chosen, now, (*item).isSame) {
			return errMoved
		}
		return nil
	}
	for _, it := range items {
		if it.by != g {
			continue
		}
		i := slices.IndexFunc(now, it.isSame)
		if i < 0 || problemOf(problems, it.wp) != nil || !slices.Equal(plan.Codes(now[i].needs), plan.Codes(it.needs)) {
			return errMoved
		}
	}
	return nil
}

// problemOf returns what keeps a work package from landing, if anything. A problem that names none is everybody's.
func problemOf(problems []fault.Problem, wp *plan.WP) *fault.Problem {
	for i, problem := range problems {
		if problem.WP == "" || problem.WP == string(wp.Code) {
			return &problems[i]
		}
	}
	return nil
}

func tieApprovals(tx *store.Tx, items []*item) {
	for _, it := range items {
		if it.adopted {
			ruling.TieApproval(tx, tx.Plan.WP(it.wp.Code), it.change)
		}
	}
}

// commitLog returns a commit on top of another that carries the mission's log. A task gets none.
func commitLog(tx *store.Tx, onto git.OID, summary string) (git.OID, error) {
	if tx.Plan.Task {
		return onto, nil
	}
	tree, err := tx.WithLog(onto)
	if err != nil {
		return "", err
	}
	return tx.Store().Repo.CommitTree(tree, workspace.WithTrailers(messages.For(tx.Mission).Chore(summary), tx.Mission, nil), git.Person{}, onto)
}

// move is the transaction. With --push the remote goes first, so that losing a race there changes nothing here.
func (p *publication) move(m *store.Mission) error {
	if p.isStillWanted != nil && !p.isStillWanted() {
		return errMoved
	}
	p.j.Landing = p.head
	if err := p.j.save(); err != nil {
		return err
	}
	if p.Push {
		if err := p.pushFirst(p.head); err != nil {
			return err
		}
	}
	err := workspace.Advance(p.s, m, p.head)
	switch {
	case err != nil && p.pushed && !fault.Is(err, fault.Interrupted):
		p.s.Note(fault.Warn(fault.TargetNotSynchronized, "the work has landed on %s, but %s here could not follow, so pull it: %v", p.upstreamName, m.Plan.Target, err))
		return nil
	case errors.Is(err, git.ErrRaced):
		return errMoved
	}
	return err
}

func (g *merger) hasLanded() (bool, error) {
	tip, err := g.s.Repo.Branch(g.m.Plan.Target)
	if err != nil {
		return false, err
	}
	return g.s.Repo.Contains(tip, g.j.Landing)
}
