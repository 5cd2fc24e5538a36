package conflicts

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/merging"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// forecaster tries work in a scratch store, and reads only the changes that it needs.
type forecaster struct {
	scratch *store.Store
	// missions, rules and changes are in the scratch store. The first two are keyed by the mission as it was given.
	missions map[*store.Mission]*store.Mission
	rules    map[*store.Mission]*merging.Merger
	changes  map[*work]*change
}

// forecast tries all that an earlier forecast does not cover.
func forecast(s *store.Store, all []*work, earlier *known) (*known, error) {
	project, err := s.Scratch()
	if err != nil {
		return nil, err
	}
	defer project.Close()
	f := &forecaster{
		scratch:  store.New(project),
		missions: map[*store.Mission]*store.Mission{},
		rules:    map[*store.Mission]*merging.Merger{},
		changes:  map[*work]*change{},
	}
	now := &known{Work: map[string]*knownWork{}}
	for _, w := range all {
		if now.Work[w.key], err = f.alone(w, earlier.Work[w.key]); err != nil {
			return nil, err
		}
	}
	contended := contendedPaths(now)
	for i, a := range all {
		for _, b := range all[i+1:] {
			ofA, ofB := now.Work[a.key], now.Work[b.key]
			var paths []string
			switch {
			case earlier.Work[a.key] != nil && earlier.Work[b.key] != nil:
				paths = earlier.Work[a.key].With[b.key]
			case buildsOn(a, b):
				paths, err = f.withRevision(a, b)
			case buildsOn(b, a):
				paths, err = f.withRevision(b, a)
			case a.m.Plan.Target == b.m.Plan.Target && meet(ofA.Changed, ofB.Changed):
				paths, err = f.together(a, b, contended)
			}
			if err != nil {
				return nil, err
			}
			if len(paths) > 0 {
				ofA.With[b.key], ofB.With[a.key] = paths, paths
			}
		}
	}
	return now, nil
}

// contendedPaths returns those that more than one work package changes.
func contendedPaths(k *known) []string {
	count := map[string]int{}
	var paths []string
	for _, w := range k.Work {
		for _, path := range w.Changed {
			count[path]++
			if count[path] == 2 {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// alone finds what a work package changes, and tries that against its target.
func (f *forecaster) alone(w *work, earlier *knownWork) (*knownWork, error) {
	found := &knownWork{With: map[string][]string{}}
	if earlier != nil {
		found.Changed, found.WithTarget = earlier.Changed, earlier.WithTarget
		return found, nil
	}
	own, err := f.changeOf(w)
	if err != nil || len(own.Files) == 0 {
		return found, err
	}
	found.Changed = own.Paths()
	m := f.mission(w)
	fork, err := workspace.Fork(m, w.wp, own.tip)
	if err != nil {
		return nil, err
	}
	onTarget, err := between(f.scratch.Project, fork, m.Tip)
	if err != nil {
		return nil, err
	}
	found.WithTarget, err = clashes(f.rulesOf(w), own, onTarget)
	return found, err
}

// together tries two work packages that have no order between them. contended is all the paths that may come up.
func (f *forecaster) together(a, b *work, contended []string) ([]string, error) {
	if err := f.rulesOf(a).ReadAttributes(nil, contended...); err != nil {
		return nil, err
	}
	ofA, err := f.changeOf(a)
	if err != nil {
		return nil, err
	}
	ofB, err := f.changeOf(b)
	if err != nil {
		return nil, err
	}
	return clashes(f.rulesOf(a), ofA, ofB)
}

func buildsOn(later, earlier *work) bool {
	if later.m != earlier.m {
		return lanes.WasBroughtIn(later.m, later.wp, earlier.wp)
	}
	return lanes.MayBuildOn(later.m, later.wp, earlier.wp)
}

// withRevision tries work against what has changed in an input since it was built on that.
func (f *forecaster) withRevision(later, earlier *work) ([]string, error) {
	changed, err := workspace.ChangedInputs(f.mission(later), later.wp)
	i := slices.IndexFunc(changed, func(in workspace.ChangedInput) bool { return in.WP == earlier.wp })
	if err != nil || i < 0 || !f.scratch.Repo.Has(changed[i].Approved) {
		return nil, err
	}
	revision, err := between(f.scratch.Project, changed[i].Held, changed[i].Approved)
	if err != nil {
		return nil, err
	}
	own, err := f.changeOf(later)
	if err != nil {
		return nil, err
	}
	paths, err := clashes(f.rulesOf(later), own, revision)
	for _, path := range own.contested { // it has resolved a conflict of the earlier version there
		if has(revision.Paths(), path) {
			paths = append(paths, path)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(paths))), err
}

// changeOf returns an empty change for work whose commits this clone lacks, or cannot place.
func (f *forecaster) changeOf(w *work) (*change, error) {
	if f.changes[w] != nil {
		return f.changes[w], nil
	}
	f.changes[w] = &change{Change: &history.Change{}}
	current, err := workspace.Current(f.scratch, f.mission(w), w.wp)
	if fault.Is(err, fault.CommitMissing) || fault.Is(err, fault.WorkspaceUnusable) {
		return f.changes[w], nil
	}
	if err != nil {
		return nil, err
	}
	f.changes[w], err = between(f.scratch.Project, current.Base, current.Tip)
	f.changes[w].contested = current.Contested
	return f.changes[w], err
}

func (f *forecaster) mission(w *work) *store.Mission {
	if f.missions[w.m] == nil {
		f.missions[w.m] = w.m.In(store.New(f.scratch.Beside(w.m.Plan.Prefix)))
	}
	return f.missions[w.m]
}

func (f *forecaster) rulesOf(w *work) *merging.Merger {
	if f.rules[w.m] == nil {
		f.rules[w.m] = merging.New(f.mission(w))
	}
	return f.rules[w.m]
}
