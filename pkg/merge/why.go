package merge

import (
	"github.com/git-kitty/git-kitty/pkg/internal/facts/origin"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Origin is the story of a piece of code. Its fields are the keys of git kitty why --json.
type Origin origin.Origin

// Why names the work package behind a file or a line of the current worktree.
// place is PATH or PATH:LINE, relative to dir.
func Why(s *store.Store, dir, place string) (*Origin, error) {
	found, err := origin.Of(s, dir, place)
	return (*Origin)(found), err
}
