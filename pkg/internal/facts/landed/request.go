package landed

import (
	"cmp"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/requests"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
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

// BuiltBranch returns the branch that merge --pr last built from the approval that a work package has now, or "".
func BuiltBranch(m *store.Mission, wp *plan.WP) string {
	built := requestsWith(m, wp)
	if len(built) == 0 {
		return ""
	}
	return cmp.Or(built[len(built)-1].Branch, WholeBranch(m))
}

// WholeBranch returns the name of the first branch that merge --pr builds for a mission.
func WholeBranch(m *store.Mission) string {
	return places.PullRequestBranches + text.RefPart(m.Slug) + "-to-" + m.Plan.Target
}

// OnSomebodysWord returns the commit at which a request counts as landed, when a person says that it
// has: the target's latest that changes one of its files. It returns "" if the work had no request, or
// if the target has changed none of them, since the merge has then yet to be fetched.
func OnSomebodysWord(m *store.Mission, wp *plan.WP) (commit git.OID, hadRequest bool, _ error) {
	hadRequest = requests.Of(m).For(wp).IsLive()
	for _, built := range record.PullRequestBuilt.In(m) {
		hadRequest = hadRequest || built.Value.Approved[wp.ID] != ""
	}
	if !hadRequest {
		return "", false, nil
	}
	s := newSurvey(m)
	w, err := s.workAt(wp, m.Of(wp).Reviewed())
	if err != nil || w.change == nil {
		return "", true, err
	}
	touching, err := history.Since(s.repo, m.Tip, w.base, w.change.Paths())
	if err != nil || len(touching) == 0 {
		return "", true, err
	}
	now, err := w.change.In(m.Tip)
	if err != nil || now.None() {
		return "", true, err
	}
	for _, c := range slices.Backward(touching) {
		if len(c.Parents) == 1 { // a merge may be that of a pull, which only this clone has
			return c.ID, true, nil
		}
	}
	return touching[len(touching)-1].ID, true, nil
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
