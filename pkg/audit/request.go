package audit

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/requests"
	"github.com/git-kitty/git-kitty/pkg/reconcile"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// claimMergedRequest claims what a forge has made of approved work's pull request. It goes by
// content, so that it holds for a squash or a rebase that the log has not heard of yet.
func (sp *span) claimMergedRequest(sh *share) error {
	approval := sh.m.Of(sh.wp).Approval
	if approval == nil {
		return nil
	}
	all := requests.Of(sh.m)
	if sh.wp.IsPlanning() && all.For(nil) != nil {
		return sp.claimDocuments(sh)
	}
	for _, pr := range reconcile.PullRequests(sh.m) {
		if pr.Approved[sh.wp.ID] != approval.Commit {
			continue
		}
		if err := sp.claimSameChange(sh, pr.Base, pr.Commit); err != nil {
			return err
		}
	}
	r := all.For(sh.wp)
	if r == nil {
		return nil
	}
	if err := sp.claimSameChange(sh, git.OID(approval.Base), git.OID(approval.Commit)); err != nil || !r.Landed {
		return err
	}

	// Whoever has merged it has taken its follow-up commits too.
	growth, err := requests.GrowthOf(sp.s.Repo, r.Request)
	if err != nil {
		return err
	}
	if err := sp.claim(sh, git.OID(r.Head), []git.OID{growth.Base}, func(*commit) bool { return true }, true); err != nil {
		return err
	}
	return sp.claimSameChange(sh, growth.Base, git.OID(r.Head))
}

// claimSameChange claims one commit, or a row of copies of the change's own, that comes to exactly that change.
func (sp *span) claimSameChange(sh *share, base, tip git.OID) error {
	repo := sp.s.Repo
	if !repo.Has(base) || !repo.Has(tip) {
		return nil
	}
	own, err := repo.Commits(tip, base)
	if err != nil {
		return err
	}
	for _, first := range sp.ordered {
		if first.share != nil || len(first.Parents) != 1 || first.bookkeeping(sp.s.Project) {
			continue
		}
		expected, err := sp.scratch.Merge(base, first.Parents[0], tip)
		if err != nil {
			return err
		}
		if len(expected.Conflicts) > 0 {
			continue
		}
		row, err := sp.rowLeadingTo(expected.Tree, first, own)
		if err != nil {
			return err
		}
		for _, c := range row {
			c.share, c.covered = sh, true
		}
	}
	return nil
}

// rowLeadingTo returns the commits from first to one that has a tree's code, or nil if there is none.
func (sp *span) rowLeadingTo(tree git.OID, first *commit, own []*git.Commit) ([]*commit, error) {
	isCopy := func(c *commit) bool {
		return slices.ContainsFunc(own, func(original *git.Commit) bool { return history.IsCopy(c.Commit, original) })
	}
	var row []*commit
	for next := first; next != nil; next = sp.unclaimedChild(next) {
		row = append(row, next)
		differences, err := sp.scratch.Diff(tree, next.ID)
		if err != nil {
			return nil, err
		}
		isSquashOrCopy := next == first || isCopy(next)
		if isSquashOrCopy && (&commit{changes: differences}).bookkeeping(sp.s.Project) {
			return row, nil
		}
		if !isCopy(next) {
			break
		}
	}
	return nil, nil
}

func (sp *span) unclaimedChild(parent *commit) *commit {
	for _, c := range sp.ordered {
		if c.share == nil && slices.Equal(c.Parents, []git.OID{parent.ID}) {
			return c
		}
	}
	return nil
}

// claimDocuments claims a commit that brings a mission's folder together with approved planning work, and nothing else.
func (sp *span) claimDocuments(sh *share) error {
	approved := map[string]git.Entry{}
	var ownPaths []string
	for _, wp := range sh.m.Plan.Order() {
		approval := sh.m.Of(wp).Approval
		if !wp.IsPlanning() || approval == nil {
			continue
		}
		change, err := workspace.Recorded(sp.s, wp, approval)
		if fault.Is(err, fault.CommitMissing) {
			continue
		}
		if err != nil {
			return err
		}
		for _, file := range change.Files {
			approved[file.Path] = file.New
		}
		if wp == sh.wp {
			ownPaths = git.Paths(change.Files)
		}
	}
	isApproved := func(change git.Change) bool {
		entry, listed := approved[change.Path]
		return listed && entry == change.New
	}
	for _, c := range sp.ordered {
		rest := &commit{changes: slices.DeleteFunc(slices.Clone(c.changes), isApproved), contested: c.contested}
		if c.share == nil && history.NewPaths(ownPaths).ChangedBy(c.changes) && rest.bookkeeping(sp.s.Project) {
			c.share, c.covered = sh, true
		}
	}
	return nil
}

// unapprovedFollowUps returns the commits that others pushed to a merged request after its approval.
func (sh *share) unapprovedFollowUps() []git.OID {
	r := requests.Of(sh.m).For(sh.wp)
	if r == nil || !r.Landed {
		return nil
	}
	var found []git.OID
	for _, c := range r.FollowUpCommits(sh.m.Store().Repo) {
		if !requests.IsApproved(sh.m, sh.wp, c) {
			found = append(found, c.ID)
		}
	}
	return found
}
