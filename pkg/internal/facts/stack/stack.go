// Package stack finds the tasks that a task is built on.
package stack

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Beneath returns the tasks that a mission is built on, directly or not, lowest first.
func Beneath(m *store.Mission) ([]*store.Mission, error) {
	var earlier []*store.Mission
	seen := map[string]bool{m.ID: true} // a log can come from anywhere, and may go in a circle
	for later := m; later.Plan.After != "" && !seen[later.Plan.After]; {
		next, err := Below(later)
		if err != nil {
			return nil, err
		}
		seen[next.ID] = true
		earlier = append(earlier, next)
		later = next
	}
	slices.Reverse(earlier)
	return earlier, nil
}

// Below returns the task that a mission is directly built on, or nil.
func Below(m *store.Mission) (*store.Mission, error) {
	if m.Plan.After == "" {
		return nil, nil
	}
	earlier, err := m.Store().Find(m.Plan.After)
	isMissing := fault.Is(err, fault.MissionNotFound) || (err == nil && !earlier.Plan.Task)
	if isMissing {
		return nil, fault.New(fault.CommitMissing, "%s is built on the task %s, which this clone does not have", m.Slug, m.Plan.After).Try("git kitty sync")
	}
	return earlier, err
}
