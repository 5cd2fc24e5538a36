package workflow

import (
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Release gives up a claim. The work package is planned again, and its commits
// stay in its lane for whoever takes it next.
func Release(s *store.Store, sub Subject, note string, force bool) (*Moved, error) {
	done, err := sub.settle(s, moves.Request{Verb: moves.Release, Note: note, Force: force})
	if err != nil {
		return nil, err
	}
	return done.Moved, nil
}
