// Package decision keeps the questions that a mission had to put to a person,
// and their answers. They are records in the mission's log.
package decision

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/questions"
	"github.com/git-kitty/git-kitty/pkg/store"
)

type (
	// Status is where a decision stands.
	Status = questions.Status
	// Question is what is asked. Its flow, its step or slot and its key identify it within a mission.
	Question = questions.Question
	// Closure is how a question was settled, or set aside.
	Closure = questions.Closure
	// Decision is a question, and what became of it.
	Decision = questions.Decision
)

// An open decision may become any of the others, and a deferred one may be resolved.
const (
	Open     = questions.Open
	Resolved = questions.Resolved
	Deferred = questions.Deferred
	Canceled = questions.Canceled
)

// Of returns a mission's decisions, oldest first.
func Of(m *store.Mission) ([]*Decision, error) { return questions.Of(m) }

// FirstOpen returns the oldest of the decisions that is still open, or nil.
func FirstOpen(all []*Decision) *Decision {
	if i := slices.IndexFunc(all, func(d *Decision) bool { return d.Status == Open }); i >= 0 {
		return all[i]
	}
	return nil
}

// Listing is a mission's decisions.
type Listing struct {
	Mission   string      `json:"mission_slug"`
	Decisions []*Decision `json:"decisions"`
	fault.Notes
}

// List returns the selected mission's decisions.
func List(s *store.Store, sel binding.Selector) (*Listing, error) {
	m, err := sel.FindMission(s)
	if err != nil {
		return nil, err
	}
	all, err := Of(m)
	return &Listing{Mission: m.Slug, Decisions: all}, err
}
