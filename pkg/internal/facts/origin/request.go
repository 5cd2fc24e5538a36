package origin

import (
	"bytes"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/requests"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// noteRequest names the work's pull request, and who pushed the code there if it is a follow-up.
// It reports whether the work's approval may cover the code.
func (o *Origin) noteRequest(m *store.Mission, wp *plan.WP, blamed *git.Commit) (isCovered bool) {
	if r := requests.Of(m).For(wp); r != nil {
		o.PullRequest = r.URL
	}
	followUp := o.followUpOf(m, wp, blamed)
	if followUp == nil {
		return true
	}
	o.FollowUp, o.FollowUpBy = true, followUp.Author.Name
	return requests.IsApproved(m, wp, followUp)
}

// followUpOf returns the commit that somebody pushed to a work package's request, and that the code is from, or nil.
func (o *Origin) followUpOf(m *store.Mission, wp *plan.WP, blamed *git.Commit) *git.Commit {
	repo, r := m.Store().Repo, requests.Of(m).For(wp)
	if r == nil {
		return nil
	}
	mayBeSquash := r.MergeCommit == string(blamed.ID) && !slices.ContainsFunc(r.FollowUpCommits(repo), func(c *git.Commit) bool { return history.IsCopy(c, blamed) })
	for _, followUp := range slices.Backward(r.FollowUpCommits(repo)) {
		if history.IsCopy(followUp, blamed) {
			return followUp
		}
		if !mayBeSquash {
			continue
		}
		before, _ := repo.ReadFile(followUp.Parents[0], o.Path) // what cannot be read shows nothing
		after, _ := repo.ReadFile(followUp.ID, o.Path)
		if !bytes.Equal(before, after) && (o.Line == 0 || o.isAddedBy(repo, before, after)) {
			return followUp
		}
	}
	return nil
}
