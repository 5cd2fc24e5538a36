package conflicts

import (
	"cmp"
	"crypto/sha256"
	"fmt"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// work is an open work package as of one moment.
type work struct {
	m  *store.Mission
	wp *plan.WP
	// key names all that its change and its conflicts with the target rest on.
	key string
}

func (w *work) party() Party { return Party{Mission: w.m.Slug, WP: w.wp.Code} }

// openWork returns a mission's code that has been started, and has neither landed nor been canceled.
func openWork(m *store.Mission) ([]*work, error) {
	hasPlan := m.Finalized && !m.Outdated
	if m.Tip == "" || !hasPlan || !m.Open() {
		return nil, nil
	}
	var open []*work
	for _, wp := range m.Plan.WPs {
		st := m.Of(wp)
		if wp.IsPlanning() || st.StartedAt == "" || st.State.Final() {
			continue
		}
		key, err := keyOf(m, wp)
		if err != nil {
			return nil, err
		}
		open = append(open, &work{m: m, wp: wp, key: key})
	}
	return open, nil
}

func keyOf(m *store.Mission, wp *plan.WP) (string, error) {
	branch, err := lanes.BranchOf(m, wp)
	if err != nil {
		return "", err
	}
	policy, err := m.Store().Policy(m.Plan.Target)
	if err != nil {
		return "", err
	}
	st := m.Of(wp)
	tip := string(branch.Tip)
	sum := sha256.New()
	// A hand-in or a verdict that is about the lane's tip changes nothing, and so is no part of the key.
	if reviewed := st.Reviewed().Commit; reviewed != "" && reviewed != tip {
		fmt.Fprintln(sum, reviewed, st.State, m.Store().Repo.Has(git.OID(reviewed)), lanes.Successor(m, wp) != nil)
	}
	fmt.Fprintln(sum, wp.ID, tip, m.Tip, m.PlanEvent, policy.Extra.Merge.Resolve)
	for _, in := range cmp.Or(st.Start, &status.Git{}).Inputs {
		other := cmp.Or(m.Board.Standings[in.WP], &status.Standing{})
		fmt.Fprintln(sum, in, other.State, other.Reviewed().Commit)
	}
	return fmt.Sprintf("%.12x", sum.Sum(nil)), nil
}
