package replicate

import (
	"maps"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/requests"
	"github.com/git-kitty/git-kitty/pkg/internal/pulls"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

// Request is a pull request, and where its work stands once that has been read.
type Request struct {
	Mission string `json:"mission_slug"`
	// WP is nil, and Lane is empty, for the mission's documents.
	WP   *status.Code `json:"wp_id"`
	Lane status.State `json:"lane,omitempty"`
	workflow.PullRequest
}

// withFreshTarget fetches the target of a mission that is judged against the remote's, if it has news.
func (y *syncer) withFreshTarget(joined *store.Joined) (*store.Mission, error) {
	m := joined.Mission
	target := m.Plan.Target
	if !m.ViaRequests() || y.refreshed[target] || (joined.Received == 0 && !m.Open()) {
		return m, nil
	}
	y.refreshed[target] = true
	upstream, _, err := y.s.RequestsGoTo(target)
	if err != nil {
		return nil, err
	}
	if _, err := y.s.Repo.Refreshed(upstream); fault.Is(err, fault.Interrupted) { // the logs can be exchanged without it
		return nil, err
	}
	return y.s.Read(m.Name())
}

// noteRequests returns the mission as it is after the exchange of its documents.
func (y *syncer) noteRequests(m *store.Mission) (*store.Mission, error) {
	if len(requests.Of(m)) == 0 {
		return m, nil
	}
	m, err := y.s.Read(m.Name())
	if err == nil && pulls.HasAny(m) {
		y.withRequests[m.ID] = m.Name()
	}
	return m, err
}

// readRequests reports whether it has changed anything, even if it then fails.
func (y *syncer) readRequests() (hasRecorded bool, _ error) {
	if len(y.withRequests) == 0 {
		return false, nil
	}
	links, err := pulls.Open(y.s)
	if err != nil {
		return false, err
	}
	defer links.Close()
	for _, id := range slices.Sorted(maps.Keys(y.withRequests)) {
		before, err := y.s.Read(y.withRequests[id])
		if err != nil {
			return hasRecorded, err
		}
		link, err := links.To(before)
		if err != nil {
			return hasRecorded, err
		}
		failure := link.Read(before)
		after, err := y.s.Read(before.Name())
		if err != nil {
			return hasRecorded, err
		}
		hasRecorded = hasRecorded || after.Ref() != before.Ref() || ownTip(after) != ownTip(before)
		if failure != nil {
			return hasRecorded, failure
		}
		y.reportRequests(before, after)
	}
	return hasRecorded, nil
}

func (y *syncer) reportRequests(before, after *store.Mission) {
	were := requests.Of(before)
	if were.For(nil).IsLive() {
		y.requests = append(y.requests, Request{Mission: after.Slug, PullRequest: *workflow.PullRequestOf(after, nil)})
	}
	for _, wp := range after.Plan.WPs {
		if were.For(wp).IsLive() && after.Of(wp).State != status.Canceled {
			y.requests = append(y.requests, Request{Mission: after.Slug, WP: &wp.Code, Lane: after.Of(wp).State, PullRequest: *workflow.PullRequestOf(after, wp)})
		}
	}
}
