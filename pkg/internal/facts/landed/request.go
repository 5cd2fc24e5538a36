package landed

import (
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// requestsWith returns the branches that merge --pr has built from the approval that a work package has now.
func requestsWith(m *store.Mission, wp *plan.WP) []record.PullRequest {
	st := m.Of(wp)
	if st.State != status.Approved {
		return nil
	}
	var requests []record.PullRequest
	for _, built := range record.PullRequestBuilt.In(m) {
		if built.At > st.Approval.At && built.Value.Approved[wp.ID] == st.Approval.Commit {
			requests = append(requests, built.Value)
		}
	}
	return requests
}

// CameAndWent reports whether a verdict shows that a pull request with the work
// was merged and then reverted before the log heard of either. The approval has
// been used then, just as if it had.
func CameAndWent(m *store.Mission, wp *plan.WP, v landing.Verdict) (bool, error) {
	if v.State != landing.Reverted {
		return false, nil
	}
	repo := m.Store().Repo
	for _, request := range requestsWith(m, wp) {
		cameEarlier, err := repo.Contains(git.OID(request.Onto), git.OID(v.Commit))
		if err != nil {
			return false, err
		}
		if !cameEarlier && repo.Has(git.OID(request.Onto)) {
			return true, nil
		}
	}
	return false, nil
}
