package workspace

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// input is another work package's change, which this one builds on.
type input struct {
	wp           status.ID
	name         string
	commit, base git.OID
	// landed is the commit of the target that holds it, if one does.
	landed git.OID
}

func (in input) record() status.Input {
	return status.Input{WP: in.wp, Commit: string(in.commit), Base: string(in.base)}
}

// inputs returns the approved changes that wp builds on, each after those that
// it built on itself: its dependencies, direct or not, and those before it in its lane.
func inputs(s *store.Store, m *store.Mission, wp *plan.WP) ([]input, error) {
	var all []input
	seen := map[*plan.WP]bool{wp: true}
	var visit func(*plan.WP) error
	visit = func(dependent *plan.WP) error {
		for _, dep := range slices.Concat(m.Plan.Needs(dependent), predecessors(m, dependent)) {
			if seen[dep] {
				continue
			}
			seen[dep] = true
			if err := visit(dep); err != nil {
				return err
			}
			if in, err := approvedInput(s, m, dep, wp); err != nil {
				return err
			} else if in.commit != "" {
				all = append(all, in)
			}
		}
		return nil
	}
	err := visit(wp)
	return all, err
}

// approvedInput returns no commit if dep has nothing to give.
func approvedInput(s *store.Store, m *store.Mission, dep, dependent *plan.WP) (input, error) {
	st, in := m.Of(dep), input{wp: dep.ID, name: string(dep.Code)}
	if dep.IsPlanning() || !st.State.Satisfies() {
		return in, nil
	}
	if st.Landing != nil {
		in.landed = git.OID(st.Landing.Commit)
	}
	if r := st.Reviewed(); r.Commit != "" {
		in.commit, in.base = git.OID(r.Commit), git.OID(r.Base)
		return in, nil
	}
	// Spec Kitty approved a branch, and not a commit.
	ws, err := Resolve(s, m, dep)
	if err == nil && (ws.Inherited || st.State == status.Approved && dep.Lane != dependent.Lane) {
		in.commit = ws.Tip
	}
	return in, err
}

// Carried returns the work packages before wp in its lane that Spec Kitty
// approved. No commit marks where their work ends, so it counts as part of wp's.
func Carried(m *store.Mission, wp *plan.WP) []*plan.WP {
	return slices.DeleteFunc(predecessors(m, wp), func(mate *plan.WP) bool {
		st := m.Of(mate)
		return st.State != status.Approved || st.Approval.Commit != ""
	})
}

// fold merges commits one after another, and keeps track of what it holds
// without asking git about commits that may exist only in memory.
type fold struct {
	repo *git.Repo
	// result is a commit of held if exact, and otherwise a tree.
	result git.OID
	exact  bool
	// held is the commits that are merged in, without those that another contains.
	held []git.OID
}

func newFold(repo *git.Repo, start git.OID) *fold {
	return &fold{repo, start, true, []git.OID{start}}
}

// has reports whether a commit is merged in already.
func (f *fold) has(commit git.OID) (bool, error) { return anyContains(f.repo, f.held, commit) }

// covers reports whether an input's change is merged in, by its own commits or as it landed.
func (f *fold) covers(in input) (bool, error) {
	if has, err := f.has(in.landed); has || err != nil {
		return has, err
	}
	return f.has(in.commit)
}

// baseOf returns the base on which an input's change is applied.
func (f *fold) baseOf(in input) (git.OID, error) {
	if in.base != "" {
		return in.base, nil
	}
	var best git.OID
	for _, held := range f.held {
		bases, err := f.repo.MergeBases(held, in.commit)
		if err != nil {
			return "", err
		}
		for _, base := range bases {
			if newer, err := f.repo.Contains(base, best); err != nil {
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
func (f *fold) add(in input) (conflicts []string, err error) {
	base, err := f.baseOf(in)
	if err != nil {
		return nil, err
	}
	var others []git.OID
	for _, held := range f.held {
		if within, err := f.repo.Contains(in.commit, held); err != nil {
			return nil, err
		} else if !within {
			others = append(others, held)
		}
	}
	if f.held, f.exact = append(others, in.commit), others == nil; f.exact {
		f.result = in.commit
		return nil, nil
	}
	merged, err := f.repo.Merge(base, f.result, in.commit)
	f.result = merged.Tree
	return merged.Conflicts, err
}

func anyContains(repo *git.Repo, tips []git.OID, commit git.OID) (bool, error) {
	for _, tip := range tips {
		if in, err := repo.Contains(tip, commit); in || err != nil {
			return in, err
		}
	}
	return false, nil
}
