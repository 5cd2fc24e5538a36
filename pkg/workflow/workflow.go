// Package workflow holds the operations that take a mission from its creation
// to its approval. Each takes a store and a typed request, and returns a typed
// result or a *fault.Error.
package workflow

import (
	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Subject says what a request is about, and who makes it.
type Subject struct {
	binding.Selector
	Agent string `json:"agent,omitempty" jsonschema:"who is acting; if empty, KITTY_AGENT or else git's user.name"`
	// Role is the one that run has given the agent. If it is empty, KITTY_ROLE says.
	Role string `json:"-"`
}

// About heads the result of an operation on one work package.
type About struct {
	Mission string      `json:"mission_slug"`
	WP      status.Code `json:"wp_id"`
}

// update runs change on the selected work package, under its mission's lock.
func (sub Subject) update(s *store.Store, change func(*store.Tx, *plan.WP) error) (*store.Mission, *plan.WP, error) {
	m, wp, err := sub.FindWP(s)
	if err != nil {
		return nil, nil, err
	}
	actor, err := s.Actor(sub.Agent)
	if err != nil {
		return nil, nil, err
	}
	return updateWP(s, m, wp, actor, change)
}

func updateWP(s *store.Store, m *store.Mission, wp *plan.WP, actor status.Actor, change func(*store.Tx, *plan.WP) error) (*store.Mission, *plan.WP, error) {
	m, err := s.Update(m, actor, func(tx *store.Tx) (err error) {
		if wp, err = tx.Current(wp); err != nil {
			return err
		}
		return change(tx, wp)
	})
	return m, wp, err
}

// refuse returns an error about a work package.
func refuse(code fault.Code, wp *plan.WP, format string, args ...any) *fault.Error {
	return fault.New(code, format, args...).With(fault.Details{WP: string(wp.Code)})
}

// NextStep returns the command that takes a work package, or its mission, on from here.
func NextStep(m *store.Mission, wp *plan.WP) string {
	return situation.NextCommand(m, wp, actor.Actor{})
}

func (sub Subject) actor(s *store.Store) (actor.Actor, error) {
	return situation.Actor(s, sub.Agent, actor.Role(sub.Role))
}

// given returns the name that the request or its environment gives, which printed commands repeat, or "".
func (sub Subject) given() status.Actor { return situation.Named(sub.Agent, "").Name }

// missionStep is NextStep for the whole mission.
func missionStep(m *store.Mission) string { return NextStep(m, nil) }
