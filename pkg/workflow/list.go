package workflow

import (
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// MissionList is every mission of the project.
type MissionList struct {
	Missions []MissionSummary `json:"missions"`
	fault.Notes
}

// MissionSummary is a mission at a glance.
type MissionSummary struct {
	Slug      string               `json:"mission_slug"`
	ID        string               `json:"mission_id"`
	Name      string               `json:"friendly_name"`
	Type      string               `json:"mission_type"`
	Target    string               `json:"target_branch"`
	Finalized bool                 `json:"finalized"`
	Total     int                  `json:"total_wps"`
	ByState   map[status.State]int `json:"by_lane"`
	Progress  float64              `json:"progress_percentage"`
	// Task is set for a mission that git kitty task has made.
	Task bool `json:"task"`
	// Error is set if the mission could not be read.
	Error     string     `json:"error,omitempty"`
	ErrorCode fault.Code `json:"error_code,omitempty"`
}

func summarize(m *store.Mission) MissionSummary {
	sum := MissionSummary{
		Slug: m.Slug, ID: m.ID, Name: m.Plan.Name, Type: m.Plan.Type, Target: m.Plan.Target,
		Finalized: m.Finalized, Task: m.Plan.Task, Total: len(m.Plan.WPs), ByState: map[status.State]int{},
	}
	var states []status.State
	for _, wp := range m.Plan.WPs {
		states = append(states, m.Of(wp).State)
		sum.ByState[m.Of(wp).State]++
	}
	sum.Progress = status.Progress(states)
	return sum
}

func unreadable(name store.Name, err error) MissionSummary {
	return MissionSummary{Slug: name.Slug, ID: name.ID, Error: err.Error(), ErrorCode: fault.From(err).Code}
}

// List summarises all missions, and warns of done work that has left its target.
func List(s *store.Store) (*MissionList, error) {
	type entry struct {
		summary  MissionSummary
		warnings []fault.Warning
	}
	entries, err := store.All(s, func(_ *store.Store, name store.Name, m *store.Mission, err error) entry {
		if err != nil {
			return entry{summary: unreadable(name, err)}
		}
		now, _ := situation.Of(m) // the board says why git cannot be read
		return entry{summary: summarize(m), warnings: leftTarget(m, now)}
	})
	s.NoteOthers()
	list := &MissionList{}
	for _, e := range entries {
		list.Missions = append(list.Missions, e.summary)
		list.Note(e.warnings...)
	}
	return list, err
}

func leftTarget(m *store.Mission, now agenda.Situation) []fault.Warning {
	var warnings []fault.Warning
	for _, wp := range m.Plan.WPs {
		if problem := situation.LeftTarget(m, now, wp); problem != nil {
			warnings = append(warnings, fault.Warn(problem.Code, "%s", problem.Message))
		}
	}
	return warnings
}
