package workflow

import (
	"context"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// MoveRequest asks for a work package to change its state.
type MoveRequest struct {
	Subject
	To    string `json:"to" jsonschema:"planned, claimed, in_progress, for_review, in_review, approved, done, blocked or canceled"`
	Note  string `json:"note,omitempty"`
	Force bool   `json:"force,omitempty" jsonschema:"override the rules, on the record; needs a note"`
}

// Moved says where a work package was, and is.
type Moved struct {
	About
	From status.State `json:"from_lane"`
	To   status.State `json:"to_lane"`
	// Changed is false if the request already held, and nothing was recorded.
	Changed bool `json:"changed"`
	// Commit is what was handed in or judged, if anything was.
	Commit git.OID `json:"commit"`
	Event  string  `json:"event_id"`
	Next   string  `json:"next_command"`
	fault.Notes
}

// Move takes a work package to another state, if the rules allow it.
func Move(ctx context.Context, s *store.Store, req MoveRequest) (*Moved, error) {
	to, ok := status.ParseState(req.To)
	if !ok {
		return nil, fault.New(fault.Usage, "%q is not a lane; the lanes are %s", req.To, text.List(status.States())).Try("git kitty move --help")
	}
	if req.Force && strings.TrimSpace(req.Note) == "" {
		return nil, fault.New(fault.Usage, "--force needs --note, because the reason goes on the record").Try("git kitty move --help")
	}
	done, err := req.settle(s, moves.Request{Verb: moves.Move, To: to, Note: req.Note, Force: req.Force})
	if err != nil {
		return nil, err
	}
	if to == status.Canceled {
		return done.Moved, ruling.SetAside(done.m, done.wp)
	}
	if landing.IsHandedIn(to) {
		s.Note(cautions(done.m, done.wp)...)
	}
	awaitsWorkspace := to == status.InProgress && done.To == status.Claimed
	if awaitsWorkspace {
		if done.m, _, err = start(ctx, s, done.m, done.wp, done.who); err != nil {
			return nil, err
		}
		done.Changed = true
		done.describe()
	}
	return done.Moved, nil
}
