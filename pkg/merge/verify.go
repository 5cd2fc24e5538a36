package merge

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/merging"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// verify checks a merged tree against its inputs, by tree diffs: the change is
// in it, and nothing else changed. Where git had to judge, a rename on one side
// may have carried the other's edit along, so the test is less exact.
func (g *merger) verify(it *item, base, theirs, tree git.OID, exact bool) error {
	var diffs [3]map[string]git.Entry
	for i, pair := range [][2]git.OID{{base, theirs}, {base, g.head}, {g.head, tree}} {
		changes, err := g.s.Repo.Diff(pair[0], pair[1])
		if err != nil {
			return err
		}
		diffs[i] = map[string]git.Entry{}
		for _, c := range changes {
			diffs[i][c.Path] = c.New
		}
	}
	wanted, target, got := diffs[0], diffs[1], diffs[2]
	var wrong []string
	for file, want := range wanted {
		_, contended := target[file]
		if entry, changed := got[file]; !contended && (!changed || exact && entry != want) {
			wrong = append(wrong, file)
		}
	}
	for file := range got {
		_, asked := wanted[file]
		if _, contended := target[file]; !asked && (exact || !contended) {
			wrong = append(wrong, file)
		}
	}
	if len(wrong) == 0 {
		return nil
	}
	slices.Sort(wrong)
	return fault.New(fault.MergeUnverified, "merging %s gave something other than its approved change in %s; nothing has landed", it.name(g.m), text.List(wrong)).
		With(fault.Details{WP: string(it.wp.Code), Paths: wrong, Workspace: g.j.worktree.Path}).Try("git kitty merge --abort")
}

// checkDrivers looks for files in which a merge driver has left the change out without a conflict, as merge=ours does.
func (g *merger) checkDrivers(it *item, base, theirs git.OID, merged *merging.Result) error {
	repo, tree := g.s.Repo, merged.Tree
	wanted, err := history.Between(g.s.Project, base, theirs)
	if err != nil {
		return err
	}
	got, err := repo.Diff(g.head, tree)
	if err != nil {
		return err
	}
	changed := history.NewPaths(git.Paths(got))
	var dropped []string
	for _, file := range wanted.Files {
		byRule := slices.ContainsFunc(merged.Automatic, func(f record.RuledFile) bool { return f.Path == file.Path })
		if changed[file.Path] || byRule {
			continue
		}
		now, err := history.FileAt(repo, tree, file.Path)
		if err != nil {
			return err
		}
		presence, err := history.Compare(repo, file, now)
		if err != nil {
			return err
		}
		wasRenamed := now.ID == ""
		if presence != history.Present && !wasRenamed {
			dropped = append(dropped, file.Path)
		}
	}
	if len(dropped) == 0 {
		return nil
	}
	code := string(it.wp.Code)
	if len(got) > 0 {
		g.s.Note(fault.Warn(fault.ResolutionOneSided, "a merge driver has left out what %s did in %s", code, text.List(dropped)))
		return nil
	}
	return fault.New(fault.ResolutionDropsChange,
		"a merge driver keeps the target's %s, which leaves nothing of %s; nothing has landed\nHave the work done again on today's %s, or cancel it",
		text.List(dropped), code, g.m.Plan.Target).
		With(fault.Details{WP: code, Paths: dropped}).
		Try(g.m.Command("review", code, "--reject", "--note", "merge "+g.m.Plan.Target+" into the lane, and make the change again"))
}
