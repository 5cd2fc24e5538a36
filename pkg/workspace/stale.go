package workspace

import (
	"math"
	"time"

	"github.com/git-kitty/git-kitty/pkg/git"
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
}

// Staleness judges a work package by its newest commit. Planning work shares its
// checkout with everything else, so commits there say nothing about it.
func (ws *Workspace) Staleness(s *store.Store, m *store.Mission, wp *plan.WP, limit time.Duration) (Staleness, error) {
	if wp.Mode == plan.Planning {
		return Staleness{Status: NotApplicable, Reason: new("planning_artifact_repo_root_shared_workspace")}, nil
	}
	st := Staleness{Status: Fresh}
	if m.Of(wp).State != status.InProgress || ws.Worktree == nil {
		return st, nil
	}
	last, err := ws.LastCommit(s, m, wp)
	if err != nil || last.IsZero() {
		return st, err
	}
	age := max(s.Now().Sub(last), 0)
	st.Minutes, st.LastCommit = new(math.Round(age.Minutes()*10)/10), new(last.UTC().Format(time.RFC3339))
	if age > limit {
		st.Status = Idle
	}
	return st, nil
}

// LastCommit returns when the work package last committed, or zero if it never has.
func (ws *Workspace) LastCommit(s *store.Store, m *store.Mission, wp *plan.WP) (time.Time, error) {
	start := m.Of(wp).Start
	if wp.IsPlanning() || ws.Tip == "" || start != nil && git.OID(start.Commit) == ws.Tip {
		return time.Time{}, nil
	}
	if start == nil {
		if borrowed, err := s.Repo.Contains(m.Tip, ws.Tip); borrowed || err != nil {
			return time.Time{}, err
		}
	}
	commit, err := s.Repo.Commit(ws.Tip)
	if err != nil {
		return time.Time{}, err
	}
	return commit.Time, nil
}
