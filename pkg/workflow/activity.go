package workflow

import (
	"time"

	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/runs"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Activity is a turn of one of run's agents.
type Activity struct {
	Role    string `json:"role" jsonschema:"implement or review"`
	Round   int    `json:"round"`
	Running bool   `json:"running"`
	// Line is the latest that it has printed, and At when that was.
	Line string `json:"latest_line"`
	At   string `json:"latest_at"`
	// Silent is set if it is running, and has printed nothing for workspace.stale_minutes.
	Silent     bool   `json:"silent"`
	OutputFile string `json:"output_file"`
}

func activityOf(m *store.Mission, wp *plan.WP, staleAfter time.Duration) *Activity {
	registry := runs.Registry{CommonDir: m.Store().Repo.CommonDir}
	turn := registry.Latest(m.ID, wp.ID)
	if turn == nil {
		return nil
	}
	return &Activity{
		Role:       turn.Role,
		Round:      turn.Round,
		Running:    registry.IsRunning(*turn),
		Line:       registry.LastLine(*turn),
		At:         status.Stamp(registry.LastOutput(*turn)),
		Silent:     lanes.IsSilent(m, wp, staleAfter),
		OutputFile: registry.OutputFile(*turn),
	}
}
