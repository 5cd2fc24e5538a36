package lanes

import (
	"time"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/internal/runs"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// LastCommit returns when a work package last committed on its branch, whose tip
// is given, or zero if it never has. Planning work shares its branch with
// everything else, so commits there say nothing about it.
func LastCommit(m *store.Mission, wp *plan.WP, tip git.OID) (time.Time, error) {
	repo, start := m.Store().Repo, m.Of(wp).Start
	if wp.IsPlanning() || tip == "" || (start != nil && git.OID(start.Commit) == tip) {
		return time.Time{}, nil
	}
	commit, err := repo.Commit(tip)
	if err != nil {
		return time.Time{}, err
	}
	began, _ := status.ParseTime(m.Of(wp).StartedAt)
	if start != nil && commit.Time.After(began) {
		return commit.Time, nil
	}
	// The lane may only have been moved to a commit of the target.
	borrowed, err := repo.Contains(m.Tip, tip)
	if err != nil || borrowed {
		return time.Time{}, err
	}
	return commit.Time, nil
}

// Idle returns for how long nothing has been committed to a work package, recorded of it, or printed by an agent that run has given it.
func Idle(m *store.Mission, wp *plan.WP, lastCommit time.Time) time.Duration {
	st := m.Of(wp)
	last, _ := status.ParseTime(st.ActiveAt) // without an event it is zero
	// Any commit has come after the start, whatever its date says.
	onlyStarted := st.ActiveAt == st.StartedAt
	if lastCommit.After(last) || (onlyStarted && !lastCommit.IsZero()) {
		last = lastCommit
	}
	registry := runs.Registry{CommonDir: m.Store().Repo.CommonDir}
	turn := registry.Latest(m.ID, wp.ID)
	if turn != nil && registry.LastOutput(*turn).After(last) {
		last = registry.LastOutput(*turn)
	}
	return max(m.Store().Now().Sub(last), 0)
}

// IsSilent reports whether an agent of run is at work on a work package, and has been idle for too long.
func IsSilent(m *store.Mission, wp *plan.WP, limit time.Duration) bool {
	registry := runs.Registry{CommonDir: m.Store().Repo.CommonDir}
	turn := registry.Latest(m.ID, wp.ID)
	if turn == nil || !registry.IsRunning(*turn) {
		return false
	}
	// What git cannot show is no sign of life.
	branch, _ := BranchOf(m, wp)
	lastCommit, _ := LastCommit(m, wp, branch.Tip)
	return moves.IsStale(Idle(m, wp, lastCommit), limit)
}
