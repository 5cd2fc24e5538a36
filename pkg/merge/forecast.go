package merge

import (
	"cmp"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/merging"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// Conflict is where a work package's change will not merge.
type Conflict struct {
	WP status.Code `json:"wp_id"`
	// With is the target branch, or the code of a work package that lands earlier.
	With  string   `json:"with"`
	Paths []string `json:"paths"`
}

// forecast merges every lane as it stands, approved or not, in memory. The
// merges are libgit2's, which does not follow a renamed folder, and a merge driver or
// a command of merge.resolve is taken to succeed. The real merge may differ there.
func forecast(s *store.Store, req Request) (*Result, error) {
	scratch, err := s.Scratch()
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	defer func() { s.Note(scratch.Noted()...) }()
	g := &merger{s: store.New(scratch), site: &site{j: &journal{}}}
	if g.m, err = req.FindMission(g.s); err != nil {
		return nil, err
	}
	if g.options, err = g.configure(req); err != nil {
		return nil, err
	}
	items, problems, err := g.Select(g.m)
	if err != nil {
		return nil, err
	}
	if j, err := findJournal(g.s, plainSite); j != nil && !g.KeepGoing && isStopped(s) {
		problems = append(problems, fault.AsProblem(cmp.Or(err, j.inProgress())))
	}
	r := &Result{Mission: g.m.Slug, Target: g.m.Plan.Target, Strategy: g.Strategy, DryRun: true, NotReady: problems}
	if g.head = g.m.Tip; req.PR {
		u, err := g.upstream()
		if err != nil {
			return nil, err
		}
		g.head = cmp.Or(u.Tip, g.head)
	}
	g.chosen = items
	f := forecaster{merger: g, rules: merging.New(g.m), result: r, changedBy: map[string]status.Code{}}
	for _, wp := range g.m.Plan.Order() {
		i := slices.IndexFunc(items, func(it *item) bool { return it.wp == wp })
		if i < 0 && (g.m.Of(wp).State.Final() || len(g.Only) > 0 && !slices.Contains(g.Only, wp.ID)) {
			continue
		}
		r.Order = append(r.Order, wp.Code)
		r.noteApproval(wp.Code, g.m.Of(wp))
		if !wp.IsPlanning() && (i < 0 || items[i].change != nil) {
			conflicts, err := f.add(wp)
			if err != nil {
				return nil, err
			}
			r.Conflicts = append(r.Conflicts, conflicts...)
		}
	}
	if r.Ready = len(problems) == 0; !r.Ready {
		r.Next = problems[0].Hint
	} else if len(r.Order) > 0 {
		r.Next = g.command(g.options)
	}
	return r, nil
}

type forecaster struct {
	*merger
	rules  *merging.Merger
	result *Result
	// changedBy gives the last work package to have changed each path.
	changedBy map[string]status.Code
}

func (f forecaster) add(wp *plan.WP) ([]Conflict, error) {
	change, err := workspace.Current(f.s, f.m, wp)
	if fault.Is(err, fault.CommitMissing) {
		f.s.Note(fault.Warn(fault.CommitMissing, "%v; the forecast leaves it out", err))
		return nil, nil
	}
	if err != nil || len(change.Files) == 0 {
		return nil, err
	}
	it := &item{by: f.merger, wp: wp, change: change, landsWith: f.chosen}
	base, theirs, err := f.sides(it)
	if err != nil {
		return nil, err
	}
	merged, err := f.rules.Merge(git.Sides{Base: base, Ours: f.head, Theirs: theirs})
	if err != nil {
		return nil, err
	}
	if len(merged.Conflicts) > 0 {
		if _, err := reuseResolution(f.rules, merged, it); err != nil {
			return nil, err
		}
	}
	f.result.Automatic = append(f.result.Automatic, automaticOf(wp.Code, merged.Automatic)...)
	paths, err := f.rules.NeedPerson(merged)
	if err != nil {
		return nil, err
	}
	var conflicts []Conflict
	for _, path := range paths {
		with := cmp.Or(string(f.changedBy[path]), f.m.Plan.Target)
		i := slices.IndexFunc(conflicts, func(c Conflict) bool { return c.With == with })
		if i < 0 {
			i, conflicts = len(conflicts), append(conflicts, Conflict{WP: wp.Code, With: with})
		}
		conflicts[i].Paths = append(conflicts[i].Paths, path)
	}
	for _, c := range change.Files {
		if !slices.Contains(paths, c.Path) {
			f.changedBy[c.Path] = wp.Code
		}
	}
	f.head, err = f.rules.Plain(merged)
	return conflicts, err
}
