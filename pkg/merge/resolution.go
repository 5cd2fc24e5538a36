package merge

import (
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Resolution is what somebody made of a conflict. No approval covers it.
type Resolution record.Resolution

// resolver judges what a person has left in the merge worktree.
type resolver struct {
	*merger
	*stop
	it *item
	// base to theirs is the change that conflicted, and tree what has been made of it.
	base, theirs, tree git.OID
}

// takeResolution turns what a person left in the merge worktree into the stopped step's result.
func (g *merger) takeResolution(items []*item) error {
	c, w := g.j.Conflict, g.j.worktree
	if c == nil {
		return nil
	}
	head, err := w.Head()
	if err != nil {
		return err
	}
	i := slices.IndexFunc(items, c.isOf)
	wasAborted := head == c.Onto && len(w.MergeHeads()) == 0
	if i < 0 || wasAborted { // the step starts again
		if err := g.j.rescue(g.s); err != nil {
			return err
		}
		return g.checkOut(c.Onto)
	}
	r := &resolver{merger: g, stop: c, it: items[i]}
	g.head = c.Onto
	if r.tree, err = g.resolvedTree(c); err != nil {
		return err
	}
	if r.base, r.theirs, err = g.sides(r.it); err != nil {
		return err
	}
	if err := r.refuseOtherEdits(); err != nil {
		return err
	}
	if err := r.refuseEmpty(); err != nil {
		return err
	}
	return r.accept()
}

// refuseOtherEdits fails if anything but the conflicts was changed, staged or not. It saves all that is there first.
func (r *resolver) refuseOtherEdits() error {
	w := r.j.worktree
	proposal, err := r.proposal()
	if err != nil {
		return err
	}
	staged, err := r.stagedEdits(proposal)
	if err != nil {
		return err
	}
	edited, untracked, err := w.Unstaged()
	if err != nil {
		return err
	}
	others := slices.Compact(slices.Sorted(slices.Values(slices.Concat(staged, edited, untracked))))
	if len(others) == 0 {
		return nil
	}
	saved, err := r.j.keepAll(r.s)
	if err != nil {
		return err
	}
	inWorktree := func(args ...string) string {
		return text.Command(slices.Concat([]string{"git", "-C", w.Path, "--literal-pathspecs"}, args)...)
	}
	var undo []string
	if len(untracked) > 0 { // restore removes only what git has heard of
		undo = append(undo, inWorktree(append([]string{"add", "--"}, untracked...)...))
	}
	undo = append(undo, inWorktree(append([]string{"restore", "--source=" + proposal.Short(), "--staged", "--worktree", "--"}, others...)...), "git kitty merge --resume")
	return fault.New(fault.MergeUnverified,
		"only the conflicts of %s are for resolving here, but %s changed too; nothing has landed\nAll that is in %s is kept as commit %s. Undo those edits and resume, or reject %[1]s and make them in its lane",
		r.Code, text.List(others), w.Path, saved.Short()).
		With(fault.Details{WP: string(r.Code), Paths: others, Workspace: w.Path}).Try(strings.Join(undo, " && "))
}

// proposal returns what git made of the paths that did not conflict.
func (r *resolver) proposal() (git.OID, error) {
	if r.s.Repo.Has(r.Proposal) {
		return r.Proposal, nil
	}
	merged, err := r.s.Repo.Merge(r.base, r.Onto, r.theirs) // the first release did not note it
	return merged.Tree, err
}

// stagedEdits returns the paths in which the resolution departs from git's proposal, and may not.
func (r *resolver) stagedEdits(proposal git.OID) ([]string, error) {
	changes, err := r.s.Repo.Diff(proposal, r.tree)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, change := range changes {
		// git proposes to move a new file into a folder that was renamed. It may stay where it was approved.
		staysPut := change.Old.ID == "" && slices.Contains(r.it.change.Files, change)
		if !slices.Contains(r.Paths, change.Path) && !staysPut {
			paths = append(paths, change.Path)
		}
	}
	return paths, nil
}

// refuseEmpty fails if nothing of the work is left, since it would be done without having landed.
func (r *resolver) refuseEmpty() error {
	target, err := r.s.Repo.Tree(r.Onto)
	if err != nil || r.tree != target {
		return err
	}
	if r.merger.Strategy == reverting {
		return fault.New(fault.ResolutionDropsChange, "this resolution takes nothing of %s out; resolve %s in %s again, or drop the revert", r.Code, text.List(r.Paths), r.j.worktree.Path).
			With(fault.Details{WP: string(r.Code), Paths: r.Paths, Workspace: r.j.worktree.Path}).Try("git kitty merge --abort")
	}
	return fault.New(fault.ResolutionDropsChange,
		"this resolution leaves nothing of %s; nothing has landed\nResolve %s in %s again (git checkout --merge brings a conflict back), or if the work is no longer wanted, cancel it; then resume",
		r.Code, text.List(r.Paths), r.j.worktree.Path).
		With(fault.Details{WP: string(r.Code), Paths: r.Paths, Workspace: r.j.worktree.Path}).
		Try(r.m.Command("move", string(r.Code), "--to", "canceled", "--note", "a conflict was resolved without it"))
}

// accept commits the resolution, and puts it in the journal.
func (r *resolver) accept() error {
	resolution := Resolution{WP: r.Code, With: r.m.Plan.Target, Paths: r.Paths, By: r.actor, Approved: string(r.Approved)}
	if err := r.findOneSided(&resolution); err != nil {
		return err
	}
	tree, err := r.joinLogs(r.it, r.tree)
	if err != nil {
		return err
	}
	r.j.Resolved = append(r.j.Resolved, resolution) // the commit's trailers name it
	result, err := r.commit(r.it, tree)
	if err == nil { // if the target has moved, the worktree will not hold it for long
		err = r.j.keep(r.s, result)
	}
	if err != nil {
		r.j.Resolved = r.j.Resolved[:len(r.j.Resolved)-1]
		return err
	}
	if r.j.Resolutions == nil {
		r.j.Resolutions = map[git.OID]step{}
	}
	done := step{order: r.order, Result: result, Automatic: r.Automatic}
	r.j.Resolutions[r.Approved] = done
	r.j.Steps = append(r.j.Steps, done)
	return r.checkOut(result)
}

// findOneSided notes the paths in which the resolution has left out one side's lines.
func (r *resolver) findOneSided(resolution *Resolution) error {
	for _, path := range r.Paths {
		lostTarget, lostWork, err := r.lostSides(path)
		if err != nil {
			return err
		}
		if lostWork {
			resolution.Dropped = append(resolution.Dropped, path)
		}
		if lostTarget {
			resolution.Undone = append(resolution.Undone, path)
		}
	}
	return nil
}

func (r *resolver) lostSides(path string) (target, work bool, err error) {
	var versions []git.Entry
	for _, commit := range []git.OID{r.base, r.Onto, r.theirs, r.tree} {
		file, err := history.FileAt(r.s.Repo, commit, path)
		if err != nil {
			return false, false, err
		}
		versions = append(versions, file)
	}
	return history.Sides{Base: versions[0], Ours: versions[1], Theirs: versions[2]}.Lost(r.s.Repo, versions[3])
}

// resolutionsOf returns the resolutions that are in an item's result.
func (g *merger) resolutionsOf(it *item) []*Resolution {
	var found []*Resolution
	for i := range g.j.Resolved {
		resolution := &g.j.Resolved[i]
		namesNoCommit := resolution.Approved == "" && resolution.WP == it.wp.Code // the first release's
		if it.change != nil && (resolution.Approved == string(it.change.Tip) || namesNoCommit) {
			found = append(found, resolution)
		}
	}
	return found
}

// recordResolutions puts every conflict that stopped the merge on the record, and with each that lands, its commit.
func (g *merger) recordResolutions(tx *store.Tx, items []*item) {
	g.j.forgetLandedResolutions()
	for _, it := range items {
		for _, resolution := range g.resolutionsOf(it) {
			resolution.Commit = string(it.landing.Commit)
		}
	}
	for _, resolution := range g.j.Resolved {
		tx.Add(record.MergeConflicted.New(record.Resolution(resolution)))
	}
}

// forgetLandedResolutions undoes what an attempt to land has noted of them.
func (j *journal) forgetLandedResolutions() {
	for i := range j.Resolved {
		j.Resolved[i].Commit = ""
	}
}

// reportResolutions adds those that have landed to a result, and warns of each that took one side.
func (g *merger) reportResolutions(r *Result) {
	for _, resolution := range g.j.Resolved {
		if resolution.Commit == "" {
			continue
		}
		r.Resolutions = append(r.Resolutions, resolution)
		if len(resolution.Dropped) > 0 {
			g.s.Note(fault.Warn(fault.ResolutionOneSided, "the resolution by %s leaves out what %s did in some lines of %s; see what was approved with: git show %.10s",
				resolution.By, resolution.WP, text.List(resolution.Dropped), resolution.Approved))
		}
		if len(resolution.Undone) > 0 {
			g.s.Note(fault.Warn(fault.ResolutionOneSided, "the resolution by %s takes the side of %s in %s, and so undoes other work that %s had there",
				resolution.By, resolution.WP, text.List(resolution.Undone), resolution.With))
		}
	}
}
