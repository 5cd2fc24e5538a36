package workspace

import (
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/requests"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Lost reports whether a work package is done but its change is in neither the
// target branch nor its upstream, as after a reset.
func Lost(_ *store.Store, m *store.Mission, wp *plan.WP) (bool, error) {
	if m.Of(wp).State != status.Done {
		return false, nil
	}
	verdict, err := landed.Of(m, wp)
	return verdict.State == landing.Lost, err
}

// Spent reports whether a commit of a lane holds nothing but what has landed.
func Spent(s *store.Store, m *store.Mission, users []*plan.WP, commit git.OID) (bool, error) {
	verdicts, err := landed.OfEach(m, users)
	if err != nil {
		return false, err
	}
	inTarget := []git.OID{m.Tip}
	for _, wp := range users {
		st, verdict := m.Of(wp), verdicts[wp.ID]
		// A reverted change did land, so the target's history has it.
		hasArrived := verdict.Commit != "" && (verdict.State == landing.Landed || verdict.State == landing.Reverted)
		if st.State == status.Done && hasArrived {
			inTarget = append(inTarget, git.OID(st.Reviewed().Commit))
			if r := requests.Of(m).For(wp); r != nil { // that may have had follow-up commits
				inTarget = append(inTarget, r.LandedHeads...)
			}
		}
	}
	return history.AnyHas(s.Repo, inTarget, commit)
}
