package replicate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// A lane's tip is labelled before it is exchanged: it gets a kept ref that is
// named <commit>-<claim>, after the claim under which it was made. So whatever
// was once on a lane is safe, and every clone can tell a tip whose claim has
// lost, or whose work was canceled, from one that it should follow.

func (y *syncer) theirLanes() string { return y.remote.Tracking + "heads/" }

// holder returns the work package that claimed a lane last.
func holder(m *store.Mission, lane plan.Lane) *plan.WP {
	return slices.MaxFunc(m.Plan.InLane(lane), func(a, b *plan.WP) int { return cmp.Compare(m.Of(a).ClaimedAt, m.Of(b).ClaimedAt) })
}

func (y *syncer) labels(m *store.Mission, commit git.OID) (map[string]git.OID, error) {
	return y.s.Repo.Refs(store.KeepRefs + m.ID + "/" + string(commit) + "-")
}

// empty reports whether a tip holds nothing that the target lacks.
func (y *syncer) empty(m *store.Mission, tip git.OID) bool {
	in, _ := y.s.Repo.Contains(m.Tip, tip) // in doubt it is kept
	return in || tip == ""
}

func (y *syncer) label(m *store.Mission) error {
	for _, lane := range m.Plan.Lanes() {
		st := m.Of(holder(m, lane.ID))
		tip, err := y.s.Repo.Branch(workspace.LaneBranch(m, lane.ID))
		if err != nil {
			return err
		}
		if st.Claim == "" || st.State.Final() || y.empty(m, tip) {
			continue
		}
		if have, err := y.labels(m, tip); len(have) > 0 || err != nil {
			continue
		}
		name := store.KeepRefs + m.ID + "/" + string(tip) + "-" + text.RefPart(st.Claim)
		y.s.Repo.ClearRefLock(name)
		if err := y.s.Repo.SetRef(name, tip); err != nil {
			return err
		}
	}
	return nil
}

// dead reports whether a tip was made under a claim that lost, or for work that was canceled or that a rival plan dropped.
func (y *syncer) dead(m *store.Mission, tip git.OID) (bool, error) {
	labels, err := y.labels(m, tip)
	if err != nil || len(labels) == 0 {
		return false, err
	}
	events, err := m.Events()
	void := status.Voided(events)
	return !slices.ContainsFunc(events, func(e *status.Event) bool {
		if labels[text.RefPart(e.ID)] == "" || void[e.ID] {
			return false
		}
		wp := m.Plan.ByID(e.WP)
		return wp != nil && m.Of(wp).State != status.Canceled
	}), err
}

// lane is one lane's exchange. ours and theirs are "" where there is no branch.
type lane struct {
	*syncer
	*Exchange
	m            *store.Mission
	wp           *plan.WP
	ws           *workspace.Workspace
	ours, theirs git.OID
}

func (y *syncer) exchangeLanes(m *store.Mission, x *Exchange) error {
	tidy := false
	for _, info := range m.Plan.Lanes() {
		l := &lane{syncer: y, Exchange: x, m: m, wp: holder(m, info.ID)}
		if err := l.exchange(); err != nil {
			return err
		}
		tidy = tidy || l.ours != "" && l.finished()
	}
	if !tidy || m.Tip == "" {
		return nil
	}
	removed, err := workspace.Tidy(y.s, m)
	for _, branch := range removed {
		add(&x.Removed, branch)
	}
	return err
}

func add(list *[]string, branch string) {
	if !slices.Contains(*list, branch) {
		*list = append(*list, branch)
	}
}

func (l *lane) finished() bool {
	return !slices.ContainsFunc(l.m.Plan.InLane(l.wp.Lane), func(wp *plan.WP) bool { return !l.m.Of(wp).State.Final() })
}

func (l *lane) exchange() (err error) {
	branch := workspace.LaneBranch(l.m, l.wp.Lane)
	l.ours, err = l.s.Repo.Branch(branch)
	theirs, theirErr := l.s.Repo.Ref(l.theirLanes() + branch)
	if l.theirs, err = theirs, cmp.Or(err, theirErr); err != nil || l.ours+l.theirs == "" {
		return err
	}
	release, err := workspace.LockLane(l.s, l.m, l.wp)
	if err != nil {
		return err
	}
	defer release()
	if l.m, err = l.s.Read(l.m.Name()); err != nil || len(l.m.Plan.InLane(l.wp.Lane)) == 0 {
		return err
	}
	l.wp = holder(l.m, l.wp.Lane)
	if l.ws, err = workspace.Resolve(l.s, l.m, l.wp); err != nil || l.ws.Inherited {
		return err
	}
	l.ours = l.ws.Tip
	theirsDead, err := l.dead(l.m, l.theirs)
	if err == nil {
		err = l.dropDead(theirsDead)
	}
	if err != nil {
		return err
	}
	if spent, err := workspace.Spent(l.s, l.m, l.m.Plan.InLane(l.wp.Lane), l.theirs); err != nil || l.finished() {
		return cmp.Or(err, l.pushIf(theirsDead || spent, ""))
	}
	if oursDead, err := l.dead(l.m, l.ours); oursDead || err != nil { // its worktree could not be moved
		return err
	}
	if theirsDead && l.empty(l.m, l.ours) {
		return l.pushIf(true, "")
	}
	return l.meet(theirsDead)
}

// dropDead takes our lane off work that no longer holds, which is kept on a branch of its own.
func (l *lane) dropDead(theirsDead bool) error {
	dead, err := l.dead(l.m, l.ours)
	if st := l.m.Of(l.wp); err != nil || !dead && (st.State != status.Canceled || l.empty(l.m, l.ours)) || l.m.Tip == "" {
		return err
	} else if st.State == status.Canceled {
		err = workspace.SetAside(l.s, l.m, l.wp)
	} else {
		onto := l.theirs
		if start := cmp.Or(st.Start, &status.Git{}); theirsDead || onto == "" {
			if onto = git.OID(start.Commit); !l.s.Repo.Has(onto) {
				onto = l.m.Tip
			}
		}
		err = workspace.Yield(l.s, l.m, l.wp, l.ws, onto)
	}
	if err == nil {
		l.ws, err = workspace.Resolve(l.s, l.m, l.wp)
		l.ours = l.ws.Tip
	}
	return err
}

// meet brings the two branches together, if one has all that matters of the other.
func (l *lane) meet(theirsDead bool) error {
	isEmpty := func(tip git.OID) (bool, error) { return l.empty(l.m, tip), nil }
	sides, err := comparison{syncer: l.syncer, branch: l.ws.Branch, isEmpty: isEmpty}.between(l.ours, l.theirs)
	if err != nil {
		return err
	}
	sides.theirsDead = theirsDead
	switch sides.decide() {
	case agree:
		l.agreed[l.ws.Branch] = l.ours
	case send:
		l.agreed[l.ws.Branch] = l.ours
		return l.pushIf(true, l.ours)
	case follow:
		return l.follow(sides)
	case diverged:
		l.leftOut = true
		l.s.Note(fault.Warn(fault.LaneDiverged, "%s has different commits here and on %s, and both are left as they are; to join them, run: %s",
			l.ws.Branch, l.remote.Name, l.ws.Git("merge", strings.TrimPrefix(l.theirLanes(), "refs/")+l.ws.Branch)))
	}
	return nil
}

// follow moves our lane to their tip. What that drops is kept and named.
func (l *lane) follow(sides meeting) error {
	if sides.followingDrops() {
		if _, err := l.s.Update(l.m, "", func(tx *store.Tx) error { return tx.Keep(l.ours) }); err != nil {
			return err
		}
	}
	moved, err := workspace.Follow(l.s, l.m, l.wp, l.ws, l.theirs)
	if !moved {
		l.leftOut = true
		l.s.Note(fault.Warn(fault.LaneDiverged, "%s is behind %s, and is left as it is because %s is in use; commit there, and sync again", l.ws.Branch, l.remote.Name, l.ws.Path))
		return err
	}
	if sides.followingDrops() {
		l.warnOfDropped(l.ws.Branch, l.ours)
	}
	add(&l.Fetched, l.ws.Branch)
	return l.s.Repo.SetRef(l.agreedRef(l.ws.Branch), l.theirs)
}

// pushIf plans to give the remote's branch a new tip, or with "" to delete it. What that drops is kept.
func (l *lane) pushIf(wanted bool, tip git.OID) error {
	if !wanted || tip == l.theirs {
		return nil
	}
	l.updates = append(l.updates, git.Update{Ref: git.BranchRef(l.ws.Branch), Commit: tip, Replaces: l.theirs})
	if tip == "" {
		add(&l.Removed, l.ws.Branch)
	} else {
		add(&l.Pushed, l.ws.Branch)
	}
	if forward, err := l.s.Repo.Contains(tip, l.theirs); forward || err != nil || l.empty(l.m, l.theirs) {
		return err
	}
	_, err := l.s.Update(l.m, "", func(tx *store.Tx) error { return tx.Keep(l.theirs) })
	return err
}
