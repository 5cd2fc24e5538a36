package workspace

import (
	"cmp"
	"slices"
	"sync"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// versionIn returns the latest version that the tips hold of an input that was once brought in, if they hold any.
func versionIn(m *store.Mission, tips []git.OID, approved []input, broughtIn status.Input) ([]input, error) {
	repo := m.Store().Repo
	var latest input
	if i := slices.IndexFunc(approved, func(in input) bool { return in.wp == broughtIn.WP }); i >= 0 {
		latest = approved[i]
	}
	hasLatest, err := latest.isAncestorOf(repo, tips)
	if err != nil || hasLatest {
		return []input{latest}, err
	}
	earlier, err := supersededVersions(m, broughtIn.WP, latest)
	if err != nil {
		return nil, err
	}
	ancestor, err := firstAncestor(repo, earlier, tips)
	if err != nil || len(ancestor) > 0 {
		return ancestor, err
	}
	for _, version := range slices.Concat([]input{recordedInput(broughtIn, latest)}, earlier) {
		held, err := version.isIn(m, tips)
		if err != nil || held {
			return []input{version}, err
		}
	}
	return nil, nil
}

// reopenedMeanwhile returns what the tips hold of dependencies that were reopened while their first merge
// waited in the lane. Inputs go on the record only once work begins, and by then those had no approval.
func reopenedMeanwhile(m *store.Mission, wp *plan.WP, tips []git.OID) ([]input, error) {
	upstream := sync.OnceValue(func() map[*plan.WP]bool { return m.Plan.Upstream(wp) })
	var held []input
	for _, other := range m.Plan.WPs {
		st := m.Of(other)
		if len(st.Superseded) == 0 || !upstream()[other] || lanes.WasBroughtIn(m, wp, other) {
			continue
		}
		version, err := supersededIn(m, other, tips)
		if err != nil {
			return nil, err
		}
		held = append(held, version...)
	}
	return held, nil
}

// supersededIn returns the latest version of a work package that the tips hold, unless that is the approved one.
func supersededIn(m *store.Mission, wp *plan.WP, tips []git.OID) ([]input, error) {
	repo := m.Store().Repo
	approval := cmp.Or(m.Of(wp).Approval, &status.Revision{})
	hasApproved, err := history.AnyHas(repo, tips, git.OID(approval.Commit))
	if err != nil || hasApproved {
		return nil, err
	}
	versions, err := supersededVersions(m, wp.ID, input{})
	if err != nil {
		return nil, err
	}
	return firstAncestor(repo, versions, tips)
}

// firstAncestor returns the first of the versions whose commit one of the tips has, if there is one.
func firstAncestor(repo *git.Repo, versions []input, tips []git.OID) ([]input, error) {
	for _, version := range versions {
		isHeld, err := version.isAncestorOf(repo, tips)
		if err != nil || isHeld {
			return []input{version}, err
		}
	}
	return nil, nil
}

// recordedInput returns an input as it was brought in. approved is that work package's approved one, if it has any.
func recordedInput(r status.Input, approved input) input {
	in := input{wp: r.WP, commit: git.OID(r.Commit), base: git.OID(r.Base), landed: approved.landed}
	in.undone = approved.undone && approved.commit == in.commit
	return in
}

// supersededVersions returns what was approved of a work package before, latest first.
// Those in the target's history are left out, since a lane that has their commits may have their revert too.
func supersededVersions(m *store.Mission, id status.ID, latest input) ([]input, error) {
	st := m.Board.Standings[id]
	if st == nil {
		return nil, nil
	}
	var versions []input
	for _, r := range slices.Backward(st.Superseded) {
		inTarget, err := m.Store().Repo.Contains(m.Tip, git.OID(r.Commit))
		if err != nil {
			return nil, err
		}
		if !inTarget {
			versions = append(versions, recordedInput(status.Input{WP: id, Commit: r.Commit, Base: r.Base}, latest))
		}
	}
	return versions, nil
}

// ChangedInput is work that has been changed, and approved again, since a work package was built on it.
type ChangedInput struct {
	WP *plan.WP
	// Held is the commit of it that the work package has, and Approved the one that stands now.
	Held, Approved git.OID
}

// ChangedInputs returns the work that an open work package has in an outdated version.
func ChangedInputs(m *store.Mission, wp *plan.WP) ([]ChangedInput, error) {
	st := m.Of(wp)
	isOpen := st.Start != nil && !st.State.Final()
	if !isOpen {
		return nil, nil
	}
	hasRevisedInput := slices.ContainsFunc(st.Start.Inputs, func(in status.Input) bool { return wasRevised(m, in.WP) })
	if !hasRevisedInput {
		return nil, nil
	}
	s := m.Store()
	ws, err := Resolve(s, m, wp)
	if err != nil {
		return nil, err
	}
	tip, err := tipOf(m, wp, ws)
	if err != nil || !s.Repo.Has(tip) {
		return nil, err
	}
	approved, err := inputs(s, m, wp)
	if err != nil {
		return nil, err
	}
	var changed []ChangedInput
	for _, broughtIn := range st.Start.Inputs {
		if !wasRevised(m, broughtIn.WP) {
			continue
		}
		held, err := versionIn(m, []git.OID{tip}, approved, broughtIn)
		if err != nil {
			return nil, err
		}
		other := m.Plan.ByID(broughtIn.WP)
		isStillNeeded := slices.ContainsFunc(approved, func(in input) bool { return in.wp == other.ID })
		if len(held) == 0 || !isStillNeeded || m.Of(other).StandsFor(string(held[0].commit)) {
			continue
		}
		hasItAsLanded, err := s.Repo.Contains(tip, held[0].landed)
		if err != nil {
			return nil, err
		}
		if !hasItAsLanded {
			changed = append(changed, ChangedInput{WP: other, Held: held[0].commit, Approved: git.OID(m.Of(other).Reviewed().Commit)})
		}
	}
	return changed, nil
}

// wasRevised reports, from the log alone, whether approved work has had an approval of other content before.
func wasRevised(m *store.Mission, id status.ID) bool {
	st := m.Board.Standings[id]
	if st == nil || !st.State.Satisfies() || m.Plan.ByID(id) == nil {
		return false
	}
	return slices.ContainsFunc(st.Superseded, func(r status.Revision) bool { return !st.StandsFor(r.Commit) })
}

// tipOf returns the commit at which code work stands, without the cost of working out its change.
func tipOf(m *store.Mission, wp *plan.WP, ws *Workspace) (git.OID, error) {
	onRecord, err := isAsRecorded(m, wp, ws)
	if onRecord {
		return git.OID(m.Of(wp).Reviewed().Commit), err
	}
	return ws.Tip, err
}
