package workflow

import (
	"fmt"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// openMission is what is needed of a mission after its reader has moved on.
type openMission struct {
	id, slug string
	plan     *plan.Plan
	board    *status.Board
}

// openMissionsAnywhere also has those of the repository's other projects.
func openMissionsAnywhere(s *store.Store) ([]*openMission, error) {
	var all []*openMission
	for _, project := range s.WithOthers() {
		open, err := openMissions(project)
		if err != nil {
			return nil, err
		}
		all = append(all, open...)
	}
	return all, nil
}

func openMissions(s *store.Store) ([]*openMission, error) {
	all, err := store.All(s, func(_ *store.Store, _ store.Name, m *store.Mission, err error) *openMission {
		if err != nil || !m.Finalized || m.Outdated || !m.Open() {
			return nil
		}
		return &openMission{m.ID, m.Slug, m.Plan, m.Board}
	})
	return slices.DeleteFunc(all, func(m *openMission) bool { return m == nil }), err
}

// warnOfOtherMissions notes where unfinished work of other missions owns the same paths.
func warnOfOtherMissions(s *store.Store, missionID string, ours []plan.Holding, isFile func(string) bool) error {
	const mostReported = 20
	missions, err := openMissionsAnywhere(s)
	found := 0
	for _, other := range missions {
		if other.id == missionID {
			continue
		}
		for _, theirs := range other.plan.Holdings(other.board, nil) {
			for _, held := range ours {
				o, clash := held.Overlap(theirs, isFile)
				if !clash {
					continue
				}
				if found++; found > mostReported {
					s.Note(fault.Warn(fault.CrossMissionOverlap, "there are more overlaps with other missions; git kitty own who names a path's owners"))
					return nil
				}
				verb := "own"
				if o.Sharer != nil {
					verb = "may change"
				}
				rival := fmt.Sprintf("%s of the mission %s", o.B.Code, other.slug)
				if other.plan.Task {
					rival = "the task " + other.slug
				}
				s.Note(fault.Warn(fault.CrossMissionOverlap, "%s and %s both %s %s, and may conflict when they land", o.A.Code, rival, verb, o.Path))
			}
		}
	}
	return err
}
