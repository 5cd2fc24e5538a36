package workspace

import (
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/stack"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// taskInputs returns the changes of the tasks beneath a task, lowest first. A task goes from
// unreviewed to landed in one command, so they are taken as they stand, approved or not.
func taskInputs(m *store.Mission) ([]input, error) {
	earlier, err := stack.Beneath(m)
	if err != nil {
		return nil, err
	}
	var all []input
	for _, task := range earlier {
		in, err := taskInput(task, all)
		if err != nil {
			return nil, err
		}
		if in.commit != "" {
			all = append(all, in)
		}
	}
	return all, nil
}

// taskInput returns no commit for a task that has nothing to give. beneath is its own inputs.
func taskInput(task *store.Mission, beneath []input) (input, error) {
	s, wp := task.Store(), task.Plan.WPs[0]
	st := task.Of(wp)
	if st.State.Satisfies() {
		in, err := approvedInput(s, task, wp, wp)
		in.name = task.Slug
		return in, err
	}
	if st.StartedAt == "" { // or it was dropped
		return input{}, nil
	}
	ws, err := Resolve(s, task, wp)
	if err != nil {
		return input{}, err
	}
	tip, err := tipOf(task, wp, ws)
	if err != nil || !s.Repo.Has(tip) {
		return input{}, err
	}
	change, err := changeOver(task, wp, beneath, []git.OID{tip})
	if err != nil || len(change.Files) == 0 {
		return input{}, err
	}
	return input{wp: wp.ID, name: task.Slug, commit: tip, base: change.Base, isMoving: true}, nil
}
