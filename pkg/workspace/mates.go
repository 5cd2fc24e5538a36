package workspace

import (
	"cmp"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// startedMates returns the other work packages of a lane that were started and
// not canceled, earliest first.
func startedMates(m *store.Mission, wp *plan.WP) []*plan.WP {
	mates := slices.DeleteFunc(m.Plan.InLane(wp.Lane), func(mate *plan.WP) bool { return mate == wp || m.Of(mate).StartedAt == "" })
	slices.SortStableFunc(mates, func(a, b *plan.WP) int { return cmp.Compare(m.Of(a).StartedAt, m.Of(b).StartedAt) })
	return mates
}

// predecessors returns those that had the lane before wp, earliest first.
func predecessors(m *store.Mission, wp *plan.WP) []*plan.WP {
	began := m.Of(wp).StartedAt
	return slices.DeleteFunc(startedMates(m, wp), func(mate *plan.WP) bool {
		at := m.Of(mate).StartedAt
		return !m.Of(mate).State.Satisfies() || began != "" && (at > began || at == began && mate.Code.Compare(wp.Code) > 0)
	})
}

// Successor returns the work package that took the lane after wp, or nil. While
// there is none, the lane's tip is wp's.
func Successor(s *store.Store, m *store.Mission, wp *plan.WP) *plan.WP {
	if ws, err := Resolve(s, m, wp); err == nil && ws.Inherited || !m.Of(wp).State.Satisfies() {
		return nil
	}
	for _, mate := range m.Plan.InLane(wp.Lane) {
		st := m.Of(mate)
		if mate != wp && (st.State == status.Claimed || st.StartedAt != "" && slices.Contains(predecessors(m, mate), wp)) {
			return mate
		}
	}
	return nil
}
