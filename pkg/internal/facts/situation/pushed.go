package situation

import (
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/speckitty"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// PushedSince warns if work that began under Spec Kitty has gone on from a commit on the remote's
// copy of its lane. Somebody who has not switched yet pushes there, and no log of ours hears of it.
func PushedSince(m *store.Mission, wp *plan.WP) []fault.Warning {
	st, repo := m.Of(wp), m.Store().Repo
	if !st.Inherited || wp.IsPlanning() || lanes.Successor(m, wp) != nil {
		return nil
	}
	branch := lanes.BranchName(m, wp.Lane)
	fetched, _ := speckitty.Fetched(repo, m.Plan.Target, branch) // this is advice, and so never fails
	reviewed := git.OID(st.Reviewed().Commit)
	isCovered, _ := repo.Contains(reviewed, fetched)
	if fetched == "" || isCovered {
		return nil
	}
	for _, version := range append([]string{string(reviewed)}, st.SameAs...) {
		hasGoneOn, _ := repo.Contains(fetched, git.OID(version))
		if hasGoneOn && git.OID(version) != fetched {
			return []fault.Warning{fault.Warn(fault.LaneDiverged,
				"the remote's %s has commits after those of %s that were handed in, and they will not land; if they should, merge %s into the lane and hand it in again",
				branch, wp.Code, fetched.Short())}
		}
	}
	return nil
}
