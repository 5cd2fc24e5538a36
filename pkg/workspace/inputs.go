package workspace

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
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
	// undone is set if its commits are in the target's history and its change is not
	// in the target. Having those commits then says nothing about having the change.
	undone bool
	// isMoving is set for a task that is still being worked on.
	isMoving bool
}

// isAncestorOf reports whether one of the tips has the input by its own commits.
func (in input) isAncestorOf(repo *git.Repo, tips []git.OID) (bool, error) {
	if in.undone {
		return false, nil
	}
	return history.AnyHas(repo, tips, in.commit)
}

// isIn reports whether a lane that the input was once brought into still has it: by
// its own commits, or after a rebase by copies of them. A reset leaves it neither.
func (in input) isIn(m *store.Mission, tips []git.OID) (bool, error) {
	repo := m.Store().Repo
	isAncestor, err := in.isAncestorOf(repo, tips)
	if err != nil || isAncestor || !repo.Has(in.commit) || !repo.Has(in.base) {
		return isAncestor, err
	}
	original, err := repo.Commit(in.commit)
	if err != nil {
		return false, err
	}
	change, err := history.Between(m.Store().Project, in.base, in.commit)
	if err != nil {
		return false, err
	}
	commits, err := repo.Commits(tips[0], m.Tip)
	if err != nil {
		return false, err
	}
	for _, commit := range commits {
		files, err := change.In(commit.ID)
		if err != nil {
			return false, err
		}
		// A copy whose conflicts were resolved has the change in other words.
		if files.All() || (history.IsCopy(commit, original) && files.Missing == 0) {
			return true, nil
		}
	}
	return false, nil
}

func (in input) record() status.Input {
	return status.Input{WP: in.wp, Commit: string(in.commit), Base: string(in.base)}
}

// inputs returns the approved changes that wp builds on, each after those that
// it built on itself: its dependencies, direct or not, and those before it in its lane.
func inputs(s *store.Store, m *store.Mission, wp *plan.WP) ([]input, error) {
	if m.Plan.Task {
		return taskInputs(m)
	}
	var all []input
	seen := map[*plan.WP]bool{wp: true}
	var visit func(*plan.WP) error
	visit = func(dependent *plan.WP) error {
		for _, dep := range slices.Concat(m.Plan.Needs(dependent), lanes.Predecessors(m, dependent)) {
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
		var err error
		in.undone, err = isUndone(m, dep, in.commit)
		return in, err
	}
	// Spec Kitty approved a branch, and not a commit.
	ws, err := Resolve(s, m, dep)
	if err != nil {
		return in, err
	}
	isInAnotherLane := st.State == status.Approved && dep.Lane != dependent.Lane
	if ws.Inherited || isInAnotherLane {
		in.commit, err = ws.tipOrFetched(m, dep)
	}
	return in, err
}

// isUndone reports whether approved work is in the target's history, and yet has to land.
func isUndone(m *store.Mission, wp *plan.WP, commit git.OID) (bool, error) {
	if m.Of(wp).State != status.Approved {
		return false, nil
	}
	inHistory, err := m.Store().Repo.Contains(m.Tip, commit)
	if err != nil || !inHistory {
		return false, err
	}
	verdict, err := landed.Of(m, wp)
	return verdict.State != landing.Landed, err
}

// Carried returns the work packages before wp in its lane that Spec Kitty
// approved. No commit marks where their work ends, so it counts as part of wp's.
func Carried(m *store.Mission, wp *plan.WP) []*plan.WP {
	return slices.DeleteFunc(lanes.Predecessors(m, wp), func(mate *plan.WP) bool {
		st := m.Of(mate)
		return st.State != status.Approved || st.Approval.Commit != ""
	})
}
