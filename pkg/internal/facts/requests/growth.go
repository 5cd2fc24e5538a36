package requests

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Growth is what others have made of a request since submit last pushed it.
type Growth struct {
	// Base is what its tip is now built on. Its change goes from there.
	Base git.OID
	// FollowUps is their own commits: neither merges, nor rebased copies of ours. One of ours that they have amended is theirs.
	FollowUps []*git.Commit
}

// GrowthOf works that out from the commits alone, so that it also serves a request that has been merged.
// beneath is commits that the request may have been built on, and that lack its work.
func GrowthOf(repo *git.Repo, r record.Request, beneath ...git.OID) (Growth, error) {
	head, pushed, onto := git.OID(r.Head), git.OID(r.Pushed), git.OID(r.Onto)
	growth := Growth{Base: onto}
	if head == pushed || !repo.Has(head) || !repo.Has(pushed) {
		return growth, nil
	}
	ours, err := repo.Commits(pushed, onto)
	if err != nil {
		return growth, err
	}
	added, err := repo.Commits(head, append(beneath, pushed, onto)...)
	if err != nil {
		return growth, err
	}
	if growth.Base, err = baseOf(repo, added, ours, onto); err != nil {
		return growth, err
	}
	for _, commit := range added {
		isOurs := slices.ContainsFunc(ours, func(own *git.Commit) bool { return history.IsFaithfulCopy(repo, commit, own) })
		isBeneath, err := repo.Contains(growth.Base, commit.ID)
		if err != nil {
			return growth, err
		}
		if len(commit.Parents) == 1 && !isOurs && !isBeneath {
			growth.FollowUps = append(growth.FollowUps, commit)
		}
	}
	return growth, nil
}

// baseOf returns the latest commit that has been put beneath ours: by a merge, or by a rebase.
func baseOf(repo *git.Repo, added, ours []*git.Commit, base git.OID) (git.OID, error) {
	for _, commit := range added {
		var candidate git.OID
		switch {
		case len(commit.Parents) == 2:
			candidate = commit.Parents[1]
		case len(commit.Parents) == 1 && len(ours) > 0 && history.IsCopy(commit, ours[0]):
			candidate = commit.Parents[0]
		default:
			continue
		}
		isLater, err := repo.Contains(candidate, base)
		if err != nil {
			return "", err
		}
		hasWork := false
		if len(ours) > 0 {
			if hasWork, err = repo.Contains(candidate, ours[0].ID); err != nil {
				return "", err
			}
		}
		if isLater && !hasWork {
			base = candidate
		}
	}
	return base, nil
}

// IsApproved reports whether a work package's approval covers a follow-up commit, or a rebuilt copy of it.
func IsApproved(m *store.Mission, wp *plan.WP, followUp *git.Commit) bool {
	approval, repo := m.Of(wp).Approval, m.Store().Repo
	if approval == nil || !repo.Has(git.OID(approval.Commit)) || !repo.Has(git.OID(approval.Base)) {
		return false
	}
	approved, _ := repo.Commits(git.OID(approval.Commit), git.OID(approval.Base)) // history that cannot be read proves nothing
	return slices.ContainsFunc(approved, func(c *git.Commit) bool { return history.IsFaithfulCopy(repo, c, followUp) })
}
