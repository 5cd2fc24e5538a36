package workflow

import (
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/requests"
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// PullRequest is one as it was last seen, by submit or by sync.
type PullRequest struct {
	// Branch and Base are named as on the remote.
	Branch string `json:"branch"`
	Base   string `json:"base"`
	// Number and URL are nil where no forge has been asked.
	Number *int    `json:"number"`
	URL    *string `json:"url"`
	State  string  `json:"state" jsonschema:"open, merged or closed"`
	Draft  bool    `json:"draft"`
	Commit git.OID `json:"commit"`
	// FollowUps is the commits that others have pushed to it.
	FollowUps []string `json:"follow_up_commits"`
}

// Name returns what people call it.
func (r *PullRequest) Name() string {
	if r.URL != nil {
		return *r.URL
	}
	return r.Branch
}

// PullRequestOf returns a work package's, or for nil that of the mission's documents. It returns nil if there is none.
func PullRequestOf(m *store.Mission, wp *plan.WP) *PullRequest {
	return describeRequest(m, wp, requests.Of(m))
}

func describeRequest(m *store.Mission, wp *plan.WP, all requests.Set) *PullRequest {
	r := all.For(wp)
	if r == nil {
		return builtRequest(m, wp)
	}
	described := &PullRequest{Branch: r.Branch, Base: r.Base, State: string(r.State), Draft: r.Draft, Commit: git.OID(r.Head), FollowUps: r.FollowUps}
	if r.Number != 0 {
		described.Number, described.URL = &r.Number, &r.URL
	}
	isInRemoteTarget := wp != nil && m.Of(wp).State == status.Done && m.ViaRequests()
	if r.IsOpen() && isInRemoteTarget { // a pull has shown that, and no sync yet
		described.State = string(forge.Merged)
	}
	return described
}

// builtRequest describes a branch of merge --pr.
func builtRequest(m *store.Mission, wp *plan.WP) *PullRequest {
	if wp == nil {
		return nil
	}
	branch := landed.BuiltBranch(m, wp)
	if branch == "" {
		return nil
	}
	tip, _ := m.Store().Repo.Branch(branch) // it may have been built in another clone
	return &PullRequest{Branch: branch, Base: m.Plan.Target, State: string(forge.Open), Commit: tip}
}
