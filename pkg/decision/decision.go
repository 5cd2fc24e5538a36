// Package decision keeps the questions that a mission had to put to a person,
// and their answers. They are records in the mission's log.
package decision

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/questions"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Status is where a decision stands.
type Status string

// An open decision may become any of the others, and a deferred one may be resolved.
const (
	Open     = Status(questions.Open)
	Resolved = Status(questions.Resolved)
	Deferred = Status(questions.Deferred)
	Canceled = Status(questions.Canceled)
)

// Question is what is asked. Its flow, its step or slot and its key identify it within a mission.
type Question questions.Question

// Closure is how a question was settled, or set aside.
type Closure questions.Closure

// Decision is a question, and what became of it.
type Decision struct {
	ID     string `json:"decision_id"`
	Status Status `json:"status" jsonschema:"open, resolved, deferred or canceled"`
	Question
	OpenedAt string `json:"created_at"`
	Closure
	ClosedAt string `json:"resolved_at"`

	// asker is the work package that waits for the answer, if one does.
	asker status.ID
}

// Of returns a mission's decisions, oldest first.
func Of(m *store.Mission) ([]*Decision, error) {
	read, err := questions.Of(m)
	var all []*Decision
	for _, d := range read {
		all = append(all, &Decision{
			ID:       d.ID,
			Status:   Status(d.Status),
			Question: Question(d.Question),
			OpenedAt: d.OpenedAt,
			Closure:  Closure(d.Closure),
			ClosedAt: d.ClosedAt,
			asker:    d.WP,
		})
	}
	return all, err
}

func find(all []*Decision, id string) *Decision {
	if i := slices.IndexFunc(all, func(d *Decision) bool { return d.ID == id }); i >= 0 {
		return all[i]
	}
	return nil
}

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
