package workflow

import (
	"fmt"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/owners"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// openMissions returns those with unfinished work, in every project of the repository.
// Unlike the list that the hooks use, it has the missions of Spec Kitty that have no ref yet.
func openMissions(s *store.Store) ([]*store.Mission, error) {
	var open []*store.Mission
	for _, project := range s.WithOthers() {
		all, err := store.All(project, func(_ *store.Store, _ store.Name, m *store.Mission, err error) *store.Mission {
			if err != nil || !m.Finalized || m.Outdated || !m.Open() {
				return nil
			}
			return m.In(project)
		})
		if err != nil {
			return nil, err
		}
		open = append(open, all...)
	}
	return slices.DeleteFunc(open, func(m *store.Mission) bool { return m == nil }), nil
}

// warnOfOtherMissions notes where unfinished work of other missions owns the same paths. The plan need not be pinned yet.
func warnOfOtherMissions(s *store.Store, name store.Name, p *plan.Plan, ours []plan.Holding, isFile func(string) bool) error {
	const mostReported = 20
	missions, err := openMissions(s)
	if err != nil {
		return err
	}
	planned := &store.Mission{ID: name.ID, Slug: name.Slug, State: store.State{Plan: p}}
	found := 0
	for _, other := range owners.Rivals(planned.In(s), missions) {
		for _, theirs := range other.Plan.Holdings(other.Board, nil) {
			for _, held := range ours {
				o, clash := held.Overlap(theirs, isFile)
				if !clash {
					continue
				}
				found++
				if found > mostReported {
					s.Note(fault.Warn(fault.CrossMissionOverlap, "there are more overlaps with other missions; git kitty own who names a path's owners"))
					return nil
				}
				verb := "own"
				if o.Sharer != nil {
					verb = "may change"
				}
				rival := fmt.Sprintf("%s of the mission %s", o.B.Code, other.Slug)
				if other.Plan.Task {
					rival = "the task " + other.Slug
				}
				s.Note(fault.Warn(fault.CrossMissionOverlap, "%s and %s both %s %s, and may conflict when they land", o.A.Code, rival, verb, o.Path))
			}
		}
	}
	return nil
}
