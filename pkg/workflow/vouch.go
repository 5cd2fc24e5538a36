package workflow

import (
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Vouch hands work in, and approves it in its author's name, which the board will say.
// Work that is owed a review, as under review.independent, stays handed in.
func Vouch(s *store.Store, sub Subject) (*Moved, error) {
	done, err := sub.settle(s, moves.Request{Verb: moves.Vouch})
	if err != nil {
		return nil, err
	}
	if done.To.UnderReview() {
		s.Note(cautions(done.m, done.wp)...)
	}
	return done.Moved, nil
}
