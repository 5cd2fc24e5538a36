package workspace

import (
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Lost reports whether a work package is done but its code is in neither the
// target branch nor its upstream, as after a reset.
func Lost(s *store.Store, m *store.Mission, wp *plan.WP) (bool, error) {
	st := m.Of(wp)
	if st.State != status.Done || wp.IsPlanning() || m.Tip == "" {
		return false, nil
	}
	landed := git.OID(st.Landing.Commit)
	if landed == "" {
		return inheritedUnlanded(s, m, wp)
	}
	if in, err := m.HasLanded(landed); in || err != nil {
		return false, err
	}
	upstream, err := s.Repo.Upstream(m.Plan.Target)
	if err != nil {
		return false, err
	}
	in, err := s.Repo.Contains(upstream.Tip, landed)
	return !in && !s.Repo.Shallow(), err // a shallow clone cannot tell
}

// inheritedUnlanded covers the older Spec Kitty, whose done meant reviewed. Such
// work is still on its branch if the target has none of its code.
func inheritedUnlanded(s *store.Store, m *store.Mission, wp *plan.WP) (bool, error) {
	ws, err := Resolve(s, m, wp)
	if err != nil || !ws.Inherited || m.Of(wp).Exclusive {
		return false, err
	}
	change, err := ChangeAt(s, m, wp, ws.Tip)
	if err != nil {
		return false, err
	}
	for _, c := range change.Files {
		if now, err := s.Repo.Entry(m.Tip, c.Path); err != nil || now == c.Old {
			return err == nil, err
		}
	}
	return false, nil
}

// Spent reports whether a commit of a lane holds nothing but what has landed.
func Spent(s *store.Store, m *store.Mission, users []*plan.WP, commit git.OID) (bool, error) {
	landed := []git.OID{m.Tip}
	for _, wp := range users {
		if st := m.Of(wp); st.State == status.Done && st.Landing.Commit != "" {
			landed = append(landed, git.OID(st.Reviewed().Commit))
		}
	}
	return anyContains(s.Repo, landed, commit)
}
