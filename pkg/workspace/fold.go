package workspace

import (
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/merging"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// fold merges commits one after another, and keeps track of what it holds
// without asking git about commits that may exist only in memory.
type fold struct {
	project *project.Project
	rules   *merging.Merger
	// result is a commit of held if exact, and otherwise a tree.
	result git.OID
	exact  bool
	// held is the commits that are merged in, without those that another contains.
	held []git.OID
	// contested is the paths on which those conflict. The result has markers there, so that
	// a change from it is a resolution, and conflicts with any other resolution instead of adding to it.
	contested []string
	// automatic is the files that a rule has put together.
	automatic []record.RuledFile
	// changesOnly has each input add its own change alone, and nothing that it was built on.
	changesOnly bool
}

func newFold(m *store.Mission, start git.OID) *fold {
	return &fold{project: m.Store().Project, rules: merging.New(m), result: start, exact: true, held: []git.OID{start}}
}

// foldAll merges inputs, of which there is at least one.
func foldAll(m *store.Mission, all []input) (*fold, error) {
	f := newFold(m, all[0].commit)
	for _, in := range all[1:] {
		if err := f.include(in); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// include adds an input, unless that is merged in already.
func (f *fold) include(in input) error {
	covered, err := f.covers(in)
	if err != nil || covered {
		return err
	}
	return f.add(in)
}

// has reports whether a commit is merged in already.
func (f *fold) has(commit git.OID) (bool, error) {
	return history.AnyHas(f.project.Repo, f.held, commit)
}

// covers reports whether an input's change is merged in, by its own commits or as it landed.
func (f *fold) covers(in input) (bool, error) {
	if has, err := f.has(in.landed); has || err != nil {
		return has, err
	}
	has, err := f.has(in.commit)
	if err != nil || !has || !in.undone {
		return has, err
	}
	change, err := history.Between(f.project, in.base, in.commit)
	if err != nil {
		return false, err
	}
	files, err := change.In(f.result)
	return files.Missing == 0, err
}

// baseOf returns the base on which an input's change is applied.
func (f *fold) baseOf(in input) (git.OID, error) {
	if in.base != "" {
		return in.base, nil
	}
	var best git.OID
	for _, held := range f.held {
		bases, err := f.project.Repo.MergeBases(held, in.commit)
		if err != nil {
			return "", err
		}
		for _, base := range bases {
			if newer, err := f.project.Repo.Contains(base, best); err != nil {
				return "", err
			} else if newer || best == "" {
				best = base
			}
		}
	}
	return best, nil
}

// add merges an input in, three-way on its own base, because ancestry misleads
// once something that it built on has landed by a squash.
func (f *fold) add(in input) error {
	base, err := f.baseOf(in)
	if err != nil {
		return err
	}
	var others []git.OID
	for _, held := range f.held {
		within, err := f.project.Repo.Contains(in.commit, held)
		if err != nil {
			return err
		}
		if !within {
			others = append(others, held)
		}
	}
	f.exact = len(others) == 0 && !f.changesOnly
	f.held = append(others, in.commit)
	if f.exact {
		f.result = in.commit
		return nil
	}
	merged, err := f.rules.Merge(git.Sides{Base: base, Ours: f.result, Theirs: in.commit})
	if err != nil {
		return err
	}
	f.contested = append(f.contested, merged.Paths()...)
	f.automatic = append(f.automatic, merged.Automatic...)
	f.result, err = f.rules.Marked(merged)
	return err
}

// followLane gives each file that a rule has put together the order that it has in the lane.
// That depends on which side came first, and is no part of the work package's change.
func (f *fold) followLane(tip git.OID) error {
	if len(f.automatic) == 0 {
		return nil
	}
	commits, err := f.project.Repo.Commits(tip, f.held...)
	if err != nil {
		return err
	}
	for _, commit := range commits {
		if len(commit.Parents) < 2 {
			continue
		}
		if f.result, err = f.rules.TakeOrder(f.result, commit.ID, f.automatic); err != nil {
			return err
		}
	}
	return nil
}

// CommonBase returns the merge of some commits, as a base for a three-way merge. There is at least one.
func CommonBase(m *store.Mission, commits ...git.OID) (git.OID, error) {
	f, err := foldAll(m, asInputs(commits))
	if err != nil {
		return "", err
	}
	return f.result, nil
}
