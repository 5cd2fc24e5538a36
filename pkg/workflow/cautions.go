package workflow

import (
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/conflicts"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// cautions returns what stands between a work package and a smooth landing. It is advice, and so never fails.
func cautions(m *store.Mission, wp *plan.WP) []fault.Warning {
	_, warnings := situation.ChangedDependencies(m, wp)
	warnings = append(warnings, situation.PushedSince(m, wp)...)
	own := About{Mission: m.Slug, WP: wp.Code}
	for _, c := range describeConflicts(conflicts.Of(conflictsAround(m), conflicts.Party(own))) {
		advice := "whichever lands second will have to catch up"
		if len(c.Work) == 1 {
			advice = "to resolve it in the lane, run: " + spell.CatchUp(m, wp)
		}
		warnings = append(warnings, fault.Warn(fault.ConflictAhead, "%s conflicts with %s in %s; %s", wp.Code, c.Other(own), text.List(c.Paths), advice))
	}
	return warnings
}

// conflictsAround is for a command that has other work to do, and so only warns if there is no forecast.
func conflictsAround(m *store.Mission) []conflicts.Conflict {
	found, err := conflicts.Around(m)
	if err != nil {
		m.Store().Note(noForecast(err))
	}
	return found
}

func noForecast(err error) fault.Warning {
	return fault.Warn(fault.From(err).Code, "conflicts cannot be forecast: %v", err)
}
