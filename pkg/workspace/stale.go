package workspace

import (
	"math"
	"time"

	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// The values of Staleness.Status.
const (
	Fresh         = "fresh"
	Idle          = "stale"
	NotApplicable = "not_applicable"
)

// Staleness says whether work in progress has gone quiet.
type Staleness struct {
	Status     string   `json:"status" jsonschema:"fresh, stale or not_applicable"`
	Reason     *string  `json:"reason"`
	Minutes    *float64 `json:"minutes_since_commit"`
	LastCommit *string  `json:"last_commit_time"`
	// IdleMinutes is for how long its holder has neither committed nor recorded anything.
	// Spec Kitty's schema allows only the keys above.
	IdleMinutes *float64 `json:"-"`
}

// Staleness says whether a claim could be taken over. Planning work shares its
// checkout with everything else, so commits there say nothing about it.
func (ws *Workspace) Staleness(s *store.Store, m *store.Mission, wp *plan.WP, limit time.Duration) (Staleness, error) {
	if wp.Mode == plan.Planning {
		return Staleness{Status: NotApplicable, Reason: new("planning_artifact_repo_root_shared_workspace")}, nil
	}
	result := Staleness{Status: Fresh}
	st := m.Of(wp)
	inHand := st.State == status.Claimed || st.State == status.InProgress
	bindsNobody := !st.Exclusive && ws.Worktree == nil // Spec Kitty's claim, of which nothing is here
	if !inHand || bindsNobody {
		return result, nil
	}
	last, err := lanes.LastCommit(m, wp, ws.Tip)
	if err != nil {
		return result, err
	}
	if !last.IsZero() {
		result.Minutes = inMinutes(max(s.Now().Sub(last), 0))
		result.LastCommit = new(last.UTC().Format(time.RFC3339))
	}
	idle := lanes.Idle(m, wp, last)
	result.IdleMinutes = inMinutes(idle)
	if moves.IsStale(idle, limit) {
		result.Status = Idle
	}
	return result, nil
}

func inMinutes(d time.Duration) *float64 { return new(math.Round(d.Minutes()*10) / 10) }

// LastCommit returns when the work package last committed, or zero if it never has.
func (ws *Workspace) LastCommit(_ *store.Store, m *store.Mission, wp *plan.WP) (time.Time, error) {
	return lanes.LastCommit(m, wp, ws.Tip)
}
