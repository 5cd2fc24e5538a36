// Package turns says what a mission's log knows of the agents that run has called.
package turns

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/usage"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Spent returns what has been used on each work package. What planning has used stands under no id.
func Spent(m *store.Mission) map[status.ID]usage.Usage {
	spent := map[status.ID]usage.Usage{}
	for _, ran := range record.AgentRan.In(m) {
		spent[ran.WP] = spent[ran.WP].Plus(ran.Value.Usage)
	}
	return spent
}

// EndedSinceMove reports whether a work package was last moved by an agent of run, whose turn has since ended.
func EndedSinceMove(m *store.Mission, wp *plan.WP) bool {
	st := m.Of(wp)
	for _, ran := range record.AgentRan.In(m) {
		if ran.WP == wp.ID && ran.Actor == st.Actor && ran.At > st.At {
			return true
		}
	}
	return false
}

// GivenUp returns why run has left each work package to a person, for those that have not moved since.
func GivenUp(m *store.Mission) map[status.ID]string {
	reasons := map[status.ID]string{}
	for _, gaveUp := range record.RunGaveUp.In(m) {
		wp := m.Plan.ByID(gaveUp.WP)
		if wp != nil && gaveUp.At > m.Of(wp).At {
			reasons[wp.ID] = gaveUp.Value.Note
		}
	}
	return reasons
}

// HasRun reports whether run has called an agent of this name.
func HasRun(m *store.Mission, name status.Actor) bool {
	return slices.ContainsFunc(record.AgentRan.In(m), func(ran record.Entry[record.Turn]) bool { return ran.Actor == name })
}
