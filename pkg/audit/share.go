package audit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/speckitty"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/reconcile"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// share is the commits of a range that belong to one work package, parents first.
type share struct {
	m       *store.Mission
	wp      *plan.WP
	commits []*commit
}

// outside returns the paths that the work package changed and may not.
func (sh *share) outside(shared []string) ([]string, error) {
	paths, err := sh.changedPaths()
	var scopes []plan.Scope
	for _, owner := range append(workspace.Carried(sh.m, sh.wp), sh.wp) {
		scopes = append(scopes, sh.m.Plan.Scope(owner, sh.m.Board, shared))
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		return slices.ContainsFunc(scopes, func(s plan.Scope) bool { return s.Allows(path) })
	}), err
}

// changedPaths returns what the work package has changed. For approved commits
// that is the approved change, which is what merge judges: the commits may also
// hold copies of its inputs, or follow a file that the target renamed. In a clone
// that lacks that change, and for all other commits, it is the sum of what they did.
func (sh *share) changedPaths() ([]string, error) {
	approval := cmp.Or(sh.m.Of(sh.wp).Approval, &status.Revision{})
	approved, err := workspace.Recorded(sh.m.Store(), sh.wp, approval)
	if fault.Is(err, fault.CommitMissing) {
		paths := netPaths(sh.commits)
		if resolution := sh.resolution(); resolution != nil {
			paths = slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(resolution.Paths, path) })
		}
		return paths, nil
	}
	if err != nil {
		return nil, err
	}
	uncovered := slices.DeleteFunc(slices.Clone(sh.commits), func(c *commit) bool { return c.covered })
	paths := slices.DeleteFunc(git.Paths(approved.Files), func(path string) bool {
		return speckitty.IsRecord(sh.m.Plan, sh.m.Board, path) || slices.Contains(approved.Contested, path)
	})
	return append(paths, netPaths(uncovered)...), nil
}

// netPaths returns the paths that some commits leave changed. As at hand-in, a slip that a later commit undid does not count.
func netPaths(commits []*commit) []string {
	net := map[string]git.Change{}
	for _, c := range commits {
		for _, change := range c.changes {
			if earlier, seen := net[change.Path]; seen {
				change.Old = earlier.Old
			}
			if !slices.Contains(c.contested, change.Path) {
				net[change.Path] = change
			}
		}
	}
	maps.DeleteFunc(net, func(_ string, change git.Change) bool { return change.Old == change.New })
	return slices.Collect(maps.Keys(net))
}

// resolution returns that of a conflict in one of the share's commits, or nil.
func (sh *share) resolution() *record.Resolution {
	wasBuiltByMerge := slices.ContainsFunc(sh.commits, sh.named)
	if !wasBuiltByMerge {
		return nil
	}
	return landed.ResolutionOf(sh.m, sh.wp)
}

// span is the commits of the range.
type span struct {
	s *store.Store
	// scratch is for merges that are only tried.
	scratch *git.Repo
	base    git.OID
	ordered []*commit
	byID    map[git.OID]*commit
}

// attribute divides a report's range between work packages. The strays are the
// commits that change something and belong to none.
func attribute(s *store.Store, scratch *git.Repo, missions []*store.Mission, r *Report) (shares []*share, strays []*commit, err error) {
	all, err := s.Repo.Commits(r.Head, r.Base)
	if err != nil {
		return nil, nil, err
	}
	r.Commits = len(all)
	sp := &span{s: s, scratch: scratch, base: r.Base, byID: map[git.OID]*commit{}}
	for _, raw := range all {
		c, err := examine(scratch, raw)
		if err != nil {
			return nil, nil, err
		}
		sp.ordered, sp.byID[c.ID] = append(sp.ordered, c), c
	}
	if err := sp.claimFor(missions); err != nil {
		return nil, nil, err
	}
	reverted, err := sp.reverted(missions)
	if err != nil {
		return nil, nil, err
	}
	for _, c := range sp.ordered {
		switch {
		case reverted[c.ID] && !c.covered:
		case c.share != nil && (c.covered || len(c.paths()) > 0):
			c.share.commits = append(c.share.commits, c)
			if len(c.share.commits) == 1 {
				shares = append(shares, c.share)
			}
		case c.touches(s.Project) && !c.bookkeeping(s.Project):
			strays = append(strays, c)
		}
	}
	return shares, strays, nil
}

// reverted returns the reverts that the logs have on record, and the commits by which merge
// had landed that work. Those had an approval, which the revert has withdrawn.
func (sp *span) reverted(missions []*store.Mission) (map[git.OID]bool, error) {
	commits := map[git.OID]bool{}
	for _, m := range missions {
		for _, entry := range record.Reverted.In(m) {
			revert := entry.Value
			commits[git.OID(revert.Commit)] = true
			if revert.From == "" || sp.byID[git.OID(revert.Landed)] == nil {
				continue
			}
			landing, err := sp.s.Repo.Commits(git.OID(revert.Landed), git.OID(revert.From), sp.base)
			if err != nil {
				return nil, err
			}
			for _, c := range landing {
				commits[c.ID] = true
			}
		}
	}
	return commits, nil
}

// claimFor finds the missions' commits. What is approved is claimed first, and
// dependencies before their dependents, whose lanes hold their commits too.
func (sp *span) claimFor(missions []*store.Mission) error {
	var shares []*share
	for _, m := range lowestFirst(missions) {
		for _, wp := range m.Plan.Order() {
			shares = append(shares, &share{m: m, wp: wp})
		}
	}
	for _, claim := range []func(*share) error{sp.claimApproved, sp.claimMergedRequest, sp.claimUnapproved} {
		for _, sh := range shares {
			if err := claim(sh); err != nil {
				return err
			}
		}
	}
	return nil
}

// lowestFirst puts each task after the one that it is built on, and otherwise keeps the order.
func lowestFirst(missions []*store.Mission) []*store.Mission {
	byID := map[string]*store.Mission{}
	for _, m := range missions {
		byID[m.ID] = m
	}
	var ordered []*store.Mission
	seen := map[*store.Mission]bool{}
	var add func(*store.Mission)
	add = func(m *store.Mission) {
		if m == nil || seen[m] {
			return
		}
		seen[m] = true
		if m.Plan.After != "" {
			add(byID[m.Plan.After])
		}
		ordered = append(ordered, m)
	}
	for _, m := range missions {
		add(m)
	}
	return ordered
}

func (sp *span) claimApproved(sh *share) error {
	st := sh.m.Of(sh.wp)
	if st.Approval == nil || st.Approval.Commit == "" {
		return nil
	}
	// What merge made of the approved commit counts if the log names the result.
	built := []git.OID{git.OID(cmp.Or(st.Landing, &status.Revision{}).Commit)}
	for _, pr := range reconcile.PullRequests(sh.m) {
		if pr.Approved[sh.wp.ID] == st.Approval.Commit {
			built = append(built, pr.Commit)
		}
	}
	for _, tip := range built {
		if err := sp.claim(sh, tip, nil, sh.named, true); err != nil {
			return err
		}
	}
	return sp.claimOwn(sh, st.Approval, true)
}

func (sp *span) claimUnapproved(sh *share) error {
	st := sh.m.Of(sh.wp)
	if st.Start == nil {
		return nil
	}
	last := *cmp.Or(st.HandIn, &status.Revision{})
	if err := sp.claimOwn(sh, &last, false); err != nil {
		return err
	}
	ws, err := workspace.Resolve(sp.s, sh.m, sh.wp)
	if err != nil {
		return err
	}
	if lanes.Successor(sh.m, sh.wp) == nil {
		last.Commit = string(ws.Tip)
		if err := sp.claimOwn(sh, &last, false); err != nil {
			return err
		}
	}
	for _, c := range sp.ordered {
		if c.share == nil && sh.named(c) {
			c.share = sh
		}
	}
	return nil
}

// named reports whether a commit's trailer names the work package.
func (sh *share) named(c *commit) bool { return c.Trailer(workspace.WPIDTrailer) == string(sh.wp.ID) }

// claimOwn claims what was written in the work package's workspace, up to a revision.
func (sp *span) claimOwn(sh *share, r *status.Revision, covered bool) error {
	if sh.wp.IsPlanning() { // its commits are among the target's
		return sp.claim(sh, git.OID(r.Commit), nil, sh.named, covered)
	}
	start := cmp.Or(sh.m.Of(sh.wp).Start, &status.Git{})
	return sp.claim(sh, git.OID(r.Commit), []git.OID{git.OID(r.Base), git.OID(start.Onto)}, func(*commit) bool { return true }, covered)
}

// claim gives the share the unclaimed commits that fit, and are in tip and in none of before.
func (sp *span) claim(sh *share, tip git.OID, before []git.OID, fits func(*commit) bool, covered bool) error {
	if !sp.s.Repo.Has(tip) {
		return nil
	}
	reached, err := sp.s.Repo.Commits(tip, append(before, sp.base)...)
	for _, raw := range reached {
		if c := sp.byID[raw.ID]; c != nil && c.share == nil && fits(c) {
			c.share, c.covered = sh, covered
		}
	}
	return err
}
