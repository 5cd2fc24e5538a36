package requests

import (
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/stack"
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/stacking"
	"github.com/git-kitty/git-kitty/pkg/internal/trailer"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Work is a work package of some mission. A task is built on other missions' work.
type Work struct {
	M  *store.Mission
	WP *plan.WP
}

// State returns where it stands.
func (w Work) State() status.State { return w.M.Of(w.WP).State }

// Request returns nil if it has none.
func (w Work) Request() *Request { return Of(w.M).For(w.WP) }

// Needs returns all the code that it is built on, landed or not, lowest first. A task that was dropped is not needed.
func (w Work) Needs() ([]Work, error) {
	var all []Work
	earlier, err := stack.Beneath(w.M)
	for _, task := range earlier {
		below := Work{M: task, WP: task.Plan.WPs[0]}
		if below.State() != status.Canceled {
			all = append(all, below)
		}
	}
	upstream := w.M.Plan.Upstream(w.WP)
	for _, other := range w.M.Plan.Order() {
		if upstream[other] && other != w.WP && !other.IsPlanning() {
			all = append(all, Work{M: w.M, WP: other})
		}
	}
	return all, err
}

// Beneath is stacking.Beneath, also for a task.
func (w Work) Beneath() ([]Work, error) {
	var nearest []Work
	for _, other := range stacking.Beneath(w.M.Plan, w.M.Board, w.WP) {
		nearest = append(nearest, Work{M: w.M, WP: other})
	}
	if !w.M.Plan.Task {
		return nearest, nil
	}
	needs, err := w.Needs()
	for _, task := range slices.Backward(needs) {
		if task.State() != status.Done {
			return []Work{task}, err
		}
	}
	return nil, err
}

// RequestFrom returns the request that has a branch, among those of the work's mission and of the tasks beneath it, or nil.
func (w Work) RequestFrom(branch string) *Request {
	earlier, _ := stack.Beneath(w.M) // a task that cannot be read has no request that we know of
	for _, m := range append(earlier, w.M) {
		for _, r := range Of(m) {
			if r.Branch == branch {
				return r
			}
		}
	}
	return nil
}

// IsStranded reports whether the work's request was merged into the branch of another, which has landed without it.
func (w Work) IsStranded() bool {
	r := w.Request()
	if !r.IsLive() || r.State != forge.Merged {
		return false
	}
	lower := w.RequestFrom(r.Base)
	return lower != nil && lower.Landed
}

// Delivery says what submit has to do about it, as far as the log can tell.
func (w Work) Delivery(r *Request) (agenda.Delivery, error) {
	st := w.M.Of(w.WP)
	switch {
	case st.State.Final(), w.WP.IsPlanning():
		return agenda.NotDue, nil
	case r.IsLive() && r.State == forge.Closed && landing.IsHandedIn(st.State):
		return agenda.RequestClosed, nil
	case r.IsLive() && r.State == forge.Merged && !w.IsStranded():
		return agenda.Sent, nil
	case !landing.IsHandedIn(st.State):
		return agenda.NotDue, nil
	}
	beneath, err := w.Beneath()
	if err != nil {
		return agenda.NotDue, err
	}
	if !r.IsOpen() {
		return firstDelivery(beneath)
	}
	reviewed := st.Reviewed().Commit
	isCurrent := reviewed == r.Work || reviewed == r.Head
	hasLostItsBase := len(beneath) == 0 && IsStacked(r.Base)
	if isCurrent && !hasLostItsBase {
		return agenda.Sent, nil
	}
	return agenda.Due, nil
}

// firstDelivery is due once the work has something to be based on.
func firstDelivery(beneath []Work) (agenda.Delivery, error) {
	switch len(beneath) {
	case 0:
		return agenda.Due, nil
	case 1:
		r := beneath[0].Request()
		if r.IsOpen() && r.FromFork { // that branch cannot be a base
			return agenda.NotDue, nil
		}
		if r.IsOpen() {
			return agenda.Due, nil
		}
		lower, err := beneath[0].Delivery(r)
		if lower == agenda.Due {
			return agenda.Due, err
		}
		return agenda.NotDue, err
	}
	return agenda.NotDue, nil
}

// IsStacked reports whether a request's base is another request's branch.
func IsStacked(base string) bool { return strings.HasPrefix(base, places.PullRequestBranches) }

// DocumentsDelivery is Delivery for a mission's documents.
func (s Set) DocumentsDelivery(m *store.Mission) (agenda.Delivery, error) {
	if !m.HasOwnBranch() || BeingWritten(m) != nil {
		return agenda.NotDue, nil
	}
	_, tip := m.Home()
	hasNews, err := s.HasNews(m, tip)
	r := s.For(nil)
	switch {
	case err != nil || !hasNews:
		return agenda.NotDue, err
	case !r.IsLive():
		return agenda.Due, nil
	case r.State == forge.Closed:
		return agenda.RequestClosed, nil
	}
	isThere, err := m.Store().Repo.Contains(git.OID(r.Head), tip)
	if isThere {
		return agenda.Sent, err
	}
	return agenda.Due, err
}

// BeingWritten returns planning work that has commits among the documents and is not handed in, or nil.
func BeingWritten(m *store.Mission) *plan.WP {
	_, tip := m.Home()
	for _, wp := range m.Plan.WPs {
		st := m.Of(wp)
		if !wp.IsPlanning() || st.Start == nil || st.State.Final() || landing.IsHandedIn(st.State) {
			continue
		}
		commits, _ := m.Store().Repo.Commits(tip, git.OID(st.Start.Commit)) // what cannot be read holds nothing up
		if slices.ContainsFunc(commits, func(c *git.Commit) bool { return c.Trailer(trailer.WPID) == string(wp.ID) }) {
			return wp
		}
	}
	return nil
}
