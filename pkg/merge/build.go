package merge

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/failpoint"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// built is a commit with some work on it.
type built struct {
	commit git.OID
	// hasCode is false if none of the work had a change to apply, so that there is nothing to test.
	hasCode bool
}

// Build applies some of the request's items to a commit, in order. A conflict that takes
// a person is a fault.MergeConflict, and in a plain merge's site it is left for them.
func (g *merger) Build(ctx context.Context, onto git.OID, items []*item) (built, error) {
	if err := g.j.open(g.s, onto); err != nil {
		return built{}, err
	}
	if err := g.takeResolution(items); err != nil {
		return built{}, err
	}
	g.head = onto
	if err := g.addPlan(); err != nil {
		return built{}, err
	}
	start := g.head
	for _, it := range items {
		applies, err := g.applies(it)
		if err != nil {
			return built{}, err
		}
		if !applies {
			continue
		}
		it.landsWith, it.resolvedIn = items, ""
		if err := g.step(ctx, it); err != nil {
			return built{}, err
		}
		if !it.wp.IsPlanning() || it.reapplied {
			it.landing.Commit, it.landing.Proof = g.head, g.Strategy
		}
		carried := workspace.Carried(g.m, it.wp)
		for _, other := range items {
			if slices.Contains(carried, other.wp) {
				other.landing.Commit, other.landing.Proof = g.head, g.Strategy
			}
		}
	}
	return built{commit: g.head, hasCode: g.head != start}, nil
}

// applies reports whether an item has a change to apply. Planning work is on the
// target already, so it has one only if it has left, or for a pull request that lacks it.
func (g *merger) applies(it *item) (bool, error) {
	if it.change == nil || !it.wp.IsPlanning() || it.reapplied {
		return it.change != nil, nil
	}
	there, err := g.s.Repo.Contains(g.head, it.change.Tip)
	return g.PR && !there && len(g.split(it).plain) > 0, err
}

// memo runs build unless the journal has its result, and makes that the head.
func (g *merger) memo(o order, build func() (step, error)) (step, error) {
	i := slices.IndexFunc(g.j.Steps, func(s step) bool { return s.order == o })
	if i >= 0 && g.s.Repo.Has(g.j.Steps[i].Result) {
		g.head = g.j.Steps[i].Result
		return g.j.Steps[i], nil
	}
	done, err := build()
	if err != nil {
		return done, err
	}
	done.order = o
	g.head = done.Result
	g.j.Steps = append(g.j.Steps, done)
	return done, g.j.save()
}

func (g *merger) step(ctx context.Context, it *item) error {
	asked := order{WP: it.wp.ID, Approved: it.change.Tip, Onto: g.head, Strategy: g.Strategy}
	g.j.forgetBorrowed(it.landsWith)
	done, err := g.memo(asked, func() (step, error) {
		g.s.Progress("merging " + it.name(g.m))
		if err := failpoint.Reach("merge " + string(it.wp.Code)); err != nil {
			return step{}, err
		}
		tree, automatic, err := g.apply(ctx, it)
		if err != nil {
			return step{}, err
		}
		commit, err := g.commit(it, tree)
		return step{Result: commit, Automatic: automatic, ResolvedIn: it.resolvedIn}, err
	})
	it.automatic = done.Automatic
	return err
}

// splitChange is a change, split into what git merges and what we do.
type splitChange struct {
	plain []git.Change
	// own is our files at our paths: logs, which join by union, and derived files, which are made again.
	own []git.Change
}

func (g *merger) split(it *item) splitChange {
	var p splitChange
	for _, c := range it.change.Files {
		slug, name, _ := g.s.Prefix.InMission(c.Path)
		switch {
		case name == plan.LogFile, name == plan.SnapshotFile, strings.HasPrefix(c.Path, g.s.Prefix.Path(project.DerivedDir)+"/"):
			p.own = append(p.own, c)
		case it.wp.IsPlanning() && slug == g.m.Slug && !it.reapplied: // addPlan has brought it
		default:
			p.plain = append(p.plain, c)
		}
	}
	return p
}

// sides returns the change to merge. Once a person has resolved it against some
// commit, their result is the change, so that the resolution survives a moved target.
func (g *merger) sides(it *item) (base, theirs git.OID, err error) {
	if r, ok := g.j.Resolutions[it.change.Tip]; ok && g.s.Repo.Has(r.Onto) && g.s.Repo.Has(r.Result) {
		return r.Onto, r.Result, nil
	}
	plain := g.split(it).plain
	if len(plain) == len(it.change.Files) {
		return it.change.Base, it.change.Tip, nil
	}
	theirs, err = g.s.Repo.Take(it.change.Base, it.change.Tip, git.Paths(plain))
	return it.change.Base, theirs, err
}

// apply returns the tree of the head with an item's change in it. The change is
// applied three-way on its recorded base, whatever the strategy, so all
// strategies give one tree and stop on the same conflicts.
func (g *merger) apply(ctx context.Context, it *item) (git.OID, []record.RuledFile, error) {
	base, theirs, err := g.sides(it)
	if err != nil {
		return "", nil, err
	}
	merged, err := g.merge(ctx, it, base, theirs)
	if err != nil {
		return "", nil, err
	}
	if err := g.verify(it, base, theirs, merged.Tree, merged.Disjoint); err != nil {
		return "", nil, err
	}
	if !merged.Disjoint {
		if err := g.checkDrivers(it, base, theirs, merged); err != nil {
			return "", nil, err
		}
	}
	tree, err := g.joinLogs(it, merged.Tree)
	return tree, merged.Automatic, err
}

func (g *merger) joinLogs(it *item, tree git.OID) (git.OID, error) {
	edits := map[string]git.Entry{}
	for _, c := range g.split(it).own {
		if path.Base(c.Path) != plan.LogFile || !c.New.IsFile() {
			continue
		}
		ours, err := g.s.Repo.ReadFile(tree, c.Path)
		theirs, theirErr := g.s.Repo.Blob(c.Path, c.New.ID)
		if err := cmp.Or(err, theirErr); err != nil {
			return "", err
		}
		more, _ := status.ReadCopy(nil, theirs)
		// A lane has no say in what the plan is.
		more = slices.DeleteFunc(more, func(e *status.Event) bool { return e.Type == status.PlanPinned })
		if edits[c.Path], err = g.s.Repo.WriteBlob(plan.AppendLog(ours, status.MissingFrom(ours, more))); err != nil {
			return "", err
		}
	}
	return g.s.Repo.EditTree(tree, edits)
}

// name is the work package's code, or for a task, which its user knows by no code, its name.
func (it *item) name(m *store.Mission) string {
	if m.Plan.Task {
		return m.Slug
	}
	return string(it.wp.Code)
}
