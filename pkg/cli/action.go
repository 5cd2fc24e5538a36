package cli

import (
	"reflect"

	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// command is a leaf of the grammar.
type command interface{ action() action }

// action is what a command does. Its result types are known without running
// it, which is where the schemas come from.
type action struct {
	results []reflect.Type
	run     func(*session) (outcome, error)
	// stamp is set if its JSON also has the two keys by which Spec Kitty's prompts know success.
	stamp bool
}

func (a action) stamped() action {
	a.stamp = true
	return a
}

// after is the action with something to do before it.
func (a action) after(first func(*session) error) action {
	run := a.run
	a.run = func(s *session) (outcome, error) {
		if err := first(s); err != nil {
			return outcome{}, err
		}
		return run(s)
	}
	return a
}

// outcome is a result, and how to show it to a person.
type outcome struct {
	result any
	show   func(*screen.Screen)
}

// anywhere is the action of a command that needs no repository.
func anywhere[R any](run func(*session) (*R, error), show func(*screen.Screen, *R)) action {
	return action{results: []reflect.Type{reflect.TypeFor[R]()}, run: func(s *session) (outcome, error) {
		r, err := run(s)
		return outcome{r, func(out *screen.Screen) { show(out, r) }}, err
	}}
}

// inRepository is the action of a command that works whatever the project's schema.
func inRepository[R any](run func(*session, *store.Store) (*R, error), show func(*screen.Screen, *R)) action {
	return anywhere(func(s *session) (*R, error) {
		p, err := project.Locate(s.dir)
		if err != nil {
			return nil, err
		}
		defer p.Close()
		defer func() { s.Note(p.Noted()...) }()
		p.Progress = s.progress
		p.Repo.SetContext(s.ctx)
		return run(s, store.New(p))
	}, show)
}

// inProject is the action of a command that is behind the schema gate.
func inProject[R any](run func(*session, *store.Store) (*R, error), show func(*screen.Screen, *R)) action {
	return inRepository(func(s *session, st *store.Store) (*R, error) {
		if err := st.Gate(); err != nil {
			return nil, err
		}
		return run(s, st)
	}, show)
}

// withOrWithoutProject is inProject for a command that can bring a repository its first task.
func withOrWithoutProject[R any](run func(*session, *store.Store) (*R, error), show func(*screen.Screen, *R)) action {
	return inRepository(func(s *session, st *store.Store) (*R, error) {
		if err := st.GateForTask(); err != nil {
			return nil, err
		}
		return run(s, st)
	}, show)
}

// either is first if the condition holds, and otherwise second.
func either(condition func(*session) bool, first, second action) action {
	return action{results: append(first.results, second.results...), run: func(s *session) (outcome, error) {
		if condition(s) {
			return first.run(s)
		}
		return second.run(s)
	}}
}
