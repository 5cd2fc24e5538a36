package reconcile

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// finder looks for one mission's handed-in work in its target.
type finder struct {
	s     *store.Store
	m     *store.Mission
	found []Landing
	// pending is the work that may have landed, in order, and revisions what would have.
	pending   []*plan.WP
	revisions map[*plan.WP]*status.Revision
}

// Find returns the handed-in work that is in the target but not on record as
// being there, in dependency order. It changes nothing.
func Find(s *store.Store, m *store.Mission) ([]Landing, error) {
	f := &finder{s: s, m: m, revisions: map[*plan.WP]*status.Revision{}}
	order := m.Plan.Order()
	for _, wp := range order {
		if r, err := f.awaited(wp); err != nil {
			return nil, err
		} else if r != nil {
			f.pending, f.revisions[wp] = append(f.pending, wp), r
		}
	}
	if len(f.pending) == 0 {
		return nil, nil
	}
	for _, wp := range f.pending {
		if err := f.look(wp); err != nil {
			return nil, err
		}
	}
	if err := f.lookForPullRequests(); err != nil {
		return nil, err
	}
	f.finishPlanning()
	slices.SortFunc(f.found, func(a, b Landing) int {
		return slices.Index(order, m.Plan.WP(a.WP)) - slices.Index(order, m.Plan.WP(b.WP))
	})
	return f.found, nil
}

// awaited returns the revision whose landing would make a work package done, or nil.
func (f *finder) awaited(wp *plan.WP) (*status.Revision, error) {
	st := f.m.Of(wp)
	if wp.IsPlanning() || st.State == status.Canceled || st.State == status.Done && st.Landing.Commit == "" {
		return nil, nil
	}
	if st.State == status.Done {
		if lost, err := workspace.Lost(f.s, f.m, wp); !lost {
			return nil, err
		}
	}
	r := st.Reviewed()
	if st.State.Satisfies() && r.Commit != "" {
		return r, nil
	}
	ws, err := workspace.Resolve(f.s, f.m, wp)
	switch {
	case err != nil:
		return nil, err
	case r.Commit == "" && st.State == status.Approved && ws.Tip != "": // Spec Kitty approved the branch
		return &status.Revision{Commit: string(ws.Tip)}, nil
	case r.Commit != "" && (st.State.UnderReview() || ws.Tip == "" || ws.Tip == git.OID(r.Commit)):
		return r, nil
	}
	return nil, nil
}

func (f *finder) add(wp *plan.WP, commit git.OID, proof string) {
	if LandingOf(f.found, wp) == nil {
		f.found = append(f.found, Landing{f.m.Slug, wp.Code, commit, proof, f.m.Of(wp).Approval != nil})
	}
}

func (f *finder) look(wp *plan.WP) error {
	tip, base := git.OID(f.revisions[wp].Commit), git.OID(f.revisions[wp].Base)
	if !f.s.Repo.Has(tip) {
		return nil
	}
	if at, err := arrival(f.s.Repo, f.m.Tip, tip); at != "" || err != nil {
		f.add(wp, at, ByAncestry)
		return err
	}
	unlanded, err := f.s.Repo.Commits(tip, f.m.Tip)
	if err != nil {
		return err
	}
	// What it built on and is not in the target by now, as far as is known.
	var beneath []*plan.WP
	var after []git.OID
	upstream := f.m.Plan.Upstream(wp)
	for _, other := range f.pending {
		under := slices.ContainsFunc(unlanded, func(c *git.Commit) bool { return string(c.ID) == f.revisions[other].Commit })
		if l := LandingOf(f.found, other); l != nil && (under || upstream[other]) {
			after = append(after, l.Commit)
		} else if under && other != wp {
			beneath = append(beneath, other)
		}
	}
	for dep := range upstream {
		if l := f.m.Of(dep).Landing; l != nil && l.Commit != "" && f.revisions[dep] == nil {
			after = append(after, git.OID(l.Commit))
		}
	}
	// Its own change proves nothing until they are: a target that never had a
	// file would seem to hold the change that deletes it.
	if len(beneath) == 0 && f.s.Repo.Has(base) {
		if at, err := sameChange(f.s.Repo, f.m.Tip, base, tip, after); at != "" || err != nil {
			f.add(wp, at, BySameChange)
			return err
		}
	}
	return f.lookForWholeBranch(tip, base, append(beneath, wp))
}

// lookForWholeBranch finds a squash of several work packages, in which what one
// did may never appear because the next changed it.
func (f *finder) lookForWholeBranch(tip, base git.OID, wps []*plan.WP) error {
	forks, err := f.s.Repo.MergeBases(f.m.Tip, tip)
	if err != nil || len(forks) != 1 || forks[0] == base && len(wps) == 1 { // that was its own change
		return err
	}
	at, err := sameChange(f.s.Repo, f.m.Tip, forks[0], tip, nil)
	for _, wp := range wps {
		if at != "" {
			f.add(wp, at, BySameChange)
		}
	}
	return err
}

// finishPlanning closes the approved planning work once the last code has landed.
func (f *finder) finishPlanning() {
	unlanded := func(wp *plan.WP) bool {
		return !wp.IsPlanning() && !f.m.Of(wp).State.Final() && LandingOf(f.found, wp) == nil
	}
	if len(f.found) == 0 || slices.ContainsFunc(f.m.Plan.WPs, unlanded) {
		return
	}
	for _, wp := range f.m.Plan.WPs {
		if wp.Mode == plan.Planning && f.m.Of(wp).State == status.Approved {
			f.add(wp, "", ByReview)
		}
	}
}
