package workflow

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/conflicts"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// ConflictsRequest asks where open work will not merge.
type ConflictsRequest struct {
	binding.Selector
	All bool `json:"all,omitempty" jsonschema:"list the conflicts of every mission, as when none is named"`
}

// Forecast lists conflicts.
type Forecast struct {
	Conflicts []Conflict `json:"conflicts"`
	// Next catches up the first work that conflicts with its target, if any does.
	Next string `json:"next_command"`
	fault.Notes
}

// Conflict is between two work packages or, if Work has one entry, between that and its target.
type Conflict struct {
	Work   []About  `json:"work"`
	Target string   `json:"target_branch"`
	Paths  []string `json:"paths"`

	// tasks is those missions of Work that are tasks.
	tasks []string
}

// Conflicts tries the committed tips of open work against each other, across missions,
// and against their targets. It lists those that the selected mission takes part in.
func Conflicts(s *store.Store, req ConflictsRequest) (*Forecast, error) {
	if req.All || !req.NamesMission(s) {
		return allConflicts(s)
	}
	m, err := req.FindMission(s)
	if err != nil {
		return nil, err
	}
	if err := m.NeedTarget(); err != nil {
		return nil, err
	}
	found, err := conflicts.Around(m)
	found = slices.DeleteFunc(found, func(c conflicts.Conflict) bool {
		return !slices.ContainsFunc(c.Work, func(party conflicts.Party) bool { return party.Mission == m.Slug })
	})
	return forecastOf(found), err
}

func allConflicts(s *store.Store) (*Forecast, error) {
	missions, err := openMissions(s)
	if err != nil {
		return nil, err
	}
	found, err := conflicts.Among(s, missions)
	return forecastOf(found), err
}

func forecastOf(found []conflicts.Conflict) *Forecast {
	r := &Forecast{Conflicts: describeConflicts(found)}
	for _, c := range r.Conflicts {
		isWithTarget := len(c.Work) == 1
		if isWithTarget {
			r.Next = c.spelled(c.Work[0]).Command("catch-up")
			break
		}
	}
	return r
}

func (c Conflict) spelled(side About) spell.Work {
	return spell.Work{Mission: side.Mission, Code: side.WP, IsTask: slices.Contains(c.tasks, side.Mission)}
}

func describeConflicts(found []conflicts.Conflict) []Conflict {
	var described []Conflict
	for _, c := range found {
		conflict := Conflict{Target: c.Target, Paths: c.Paths, tasks: c.Tasks}
		for _, party := range c.Work {
			conflict.Work = append(conflict.Work, About(party))
		}
		described = append(described, conflict)
	}
	return described
}

// Other names the side of a conflict that is not the given work, as seen from that work's mission.
// For no work at all, it names the first side in full.
func (c Conflict) Other(own About) string {
	for _, other := range c.Work {
		switch {
		case other == own:
		case other.Mission == own.Mission:
			return string(other.WP)
		default:
			return c.spelled(other).Name()
		}
	}
	return c.Target
}
