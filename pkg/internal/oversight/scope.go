package oversight

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/internal/runs"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// scope is what a request is about: a work package, a mission, or with neither, every run.
type scope struct {
	missionID string
	wp        status.ID
	// name is for people.
	name string
}

// findScope takes nothing from the worktree unless a work package is named, so that a
// bare command means the same in every terminal. A bare code is looked up among some turns.
func findScope(s *store.Store, sel binding.Selector, turns []runs.Turn) (scope, error) {
	if sel == (binding.Selector{}) {
		return scope{}, nil
	}
	if !sel.NamesMission(s) {
		sel.Mission = onlyMissionWith(turns, sel.WP)
	}
	m, wp, err := sel.Find(s)
	if err != nil {
		return scope{}, err
	}
	namesWork := sel.WP != "" || sel.Context != ""
	if wp == nil || !namesWork {
		return scope{missionID: m.ID, name: m.Slug}, nil
	}
	return scope{missionID: m.ID, wp: wp.ID, name: spell.Name(m, wp)}, nil
}

// onlyMissionWith returns the mission in which a code has had a turn, or "" unless there is just one.
func onlyMissionWith(turns []runs.Turn, typed string) string {
	code, _ := status.ParseCode(typed)
	found := ""
	for _, turn := range turns {
		switch {
		case code == "" || turn.WP != code:
		case found == "":
			found = turn.Mission.Slug
		case found != turn.Mission.Slug:
			return ""
		}
	}
	return found
}

func (c scope) covers(turn runs.Turn) bool {
	return (c.missionID == "" || c.missionID == turn.Mission.ID) && (c.wp == "" || c.wp == turn.WPID)
}

// among returns the runs that have it.
func (c scope) among(all []runs.Run) []runs.Run {
	return slices.DeleteFunc(slices.Clone(all), func(run runs.Run) bool { return c.missionID != "" && !run.Has(c.missionID) })
}

// current returns the turns of the runs that are alive or, if none is, of the latest.
func current(turns []runs.Turn, alive []runs.Run) []runs.Turn {
	if len(turns) == 0 {
		return nil
	}
	wanted := []string{turns[len(turns)-1].Run}
	if len(alive) > 0 {
		wanted = nil
	}
	for _, run := range alive {
		wanted = append(wanted, run.ID)
	}
	return slices.DeleteFunc(slices.Clone(turns), func(turn runs.Turn) bool { return !slices.Contains(wanted, turn.Run) })
}

// Agent is one turn of one of run's agents.
type Agent struct {
	Mission string `json:"mission_slug"`
	// WP is nil while the mission is being planned.
	WP         *status.Code `json:"wp_id"`
	Role       string       `json:"role" jsonschema:"implement, review or plan"`
	Round      int          `json:"round"`
	Name       status.Actor `json:"agent"`
	Preset     string       `json:"preset"`
	OutputFile string       `json:"output_file"`
}

func describe(registry runs.Registry, turn runs.Turn) Agent {
	a := Agent{
		Mission:    turn.Mission.Slug,
		Role:       turn.Role,
		Round:      turn.Round,
		Name:       turn.Agent,
		Preset:     turn.Preset,
		OutputFile: registry.OutputFile(turn),
	}
	if turn.WP != "" {
		a.WP = &turn.WP
	}
	return a
}
