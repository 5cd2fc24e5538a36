package runner

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// checkoutState is what a planner must leave as it is. What git cannot show is taken to be unchanged.
type checkoutState struct {
	head  git.OID
	dirty []string
}

func stateOf(checkout *git.Worktree) checkoutState {
	if checkout == nil {
		return checkoutState{}
	}
	head, _ := checkout.Head()
	dirty, _ := checkout.Dirty()
	return checkoutState{head: head, dirty: dirty}
}

// changedIn returns the paths that have been committed or edited since, but for the project's own.
func (before checkoutState) changedIn(m *store.Mission, checkout *git.Worktree) []string {
	now := stateOf(checkout)
	committed, _ := m.Store().Repo.Diff(before.head, now.head)
	edited := slices.DeleteFunc(now.dirty, func(name string) bool { return slices.Contains(before.dirty, name) })
	return slices.DeleteFunc(append(git.Paths(committed), edited...), func(name string) bool {
		return m.Store().IsOwnPath(name)
	})
}
