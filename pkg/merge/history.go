package merge

import (
	"maps"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/plan"
)

// laneHistory is the commits behind an approved change. A merge commit brings all
// of them, which is right only if they are all the work's own or the target's.
type laneHistory struct {
	// own is the work's commits, without merges, oldest first.
	own []*git.Commit
	// flaw says what else is in the history, or is "".
	flaw string
	// borrows is set if others' commits are among the work's own. Only the
	// paths that land may then be taken from those.
	borrows bool
}

func (g *merger) historyOf(it *item) (*laneHistory, error) {
	repo, change := g.s.Repo, it.change
	commits, err := repo.Commits(change.Tip, change.Base)
	if err != nil {
		return nil, err
	}
	broughtIn, err := lanes.EverBroughtIn(g.m, it.wp)
	if err != nil {
		return nil, err
	}
	h := &laneHistory{}
	for _, commit := range history.WithoutMerges(commits) {
		isOutdatedInput, err := history.AnyHas(repo, broughtIn, commit.ID)
		if err != nil {
			return nil, err
		}
		if isOutdatedInput {
			h.flaw, h.borrows = "has commits that the work it builds on has since replaced", true
			continue
		}
		isSiblings, err := g.isSiblings(it, commit)
		if err != nil {
			return nil, err
		}
		if isSiblings {
			h.flaw, h.borrows = "has commits of another lane", true
			continue
		}
		h.own = append(h.own, commit)
	}
	// After a rebase, it has copies of the work that it builds on, and not that work's commits.
	wasRebased, err := g.lacksCommits(change.Tip, change.Base)
	if err != nil {
		return nil, err
	}
	if wasRebased {
		h.flaw, h.borrows = "has copies of the commits that it builds on", true
	}
	// What it was built on may since have been canceled, squashed or dropped from the target.
	isAdrift, err := g.lacksCommits(g.head, change.Base)
	if isAdrift {
		h.flaw = "was built on commits that are not in " + g.m.Plan.Target
		h.borrows = true // one of its commits may restore their content
	}
	return h, err
}

// lacksCommits reports whether a base has any commit that a tip lacks, other than those that we wrote to hold it.
func (g *merger) lacksCommits(tip, base git.OID) (bool, error) {
	lacked, err := g.s.Repo.Commits(base, tip)
	return slices.ContainsFunc(lacked, func(c *git.Commit) bool { return !c.Synthetic() }), err
}

// isSiblings reports whether a commit came from another lane that was merged in and
// then undone. Nothing that it changes lands, and a lane that does not build on this one has it.
func (g *merger) isSiblings(it *item, commit *git.Commit) (bool, error) {
	changes, err := g.s.Repo.Diff(commit.Parents[0], commit.ID)
	if err != nil {
		return false, err
	}
	if history.NewPaths(git.Paths(it.change.Files)).ChangedBy(changes) {
		return false, nil
	}
	siblings, err := g.siblingTips(it.wp)
	if err != nil {
		return false, err
	}
	return history.AnyHas(g.s.Repo, siblings, commit.ID)
}

// siblingTips returns the commits of every mission's lanes, and those that this
// mission has handed in, but for the work package's own and those of work built on it.
func (g *merger) siblingTips(wp *plan.WP) ([]git.OID, error) {
	prefix := git.BranchRef(places.LaneBranches)
	branches, err := g.s.Repo.Refs(prefix)
	var tips []git.OID
	for _, other := range g.m.Plan.WPs {
		if other.Lane == wp.Lane || lanes.MayBuildOn(g.m, other, wp) {
			delete(branches, strings.TrimPrefix(lanes.BranchName(g.m, other.Lane), places.LaneBranches))
			continue
		}
		tips = append(tips, git.OID(g.m.Of(other).Reviewed().Commit))
	}
	return slices.AppendSeq(tips, maps.Values(branches)), err
}
