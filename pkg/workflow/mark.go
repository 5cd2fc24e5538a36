package workflow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// MarkRequest sets the state of subtasks. If it names only a mission, each
// subtask's id says which work package it belongs to.
type MarkRequest struct {
	Subject
	Subtasks []string `json:"subtasks" jsonschema:"ids such as T001"`
	Pending  bool     `json:"pending,omitempty" jsonschema:"mark them as not done"`
}

// Marked lists the subtasks that were named.
type Marked struct {
	Mission  string    `json:"mission_slug"`
	Subtasks []Subtask `json:"subtasks"`
	// Pending is what is still to do in their work packages.
	Pending []string `json:"pending"`
	fault.Notes
}

// Subtask is one step of a work package.
type Subtask struct {
	ID      string      `json:"id"`
	WP      status.Code `json:"wp_id"`
	Status  string      `json:"status" jsonschema:"done or pending"`
	Changed bool        `json:"changed"`
}

// Mark records all of the subtasks, or none.
func Mark(s *store.Store, req MarkRequest) (*Marked, error) {
	m, only, err := req.Find(s)
	if err != nil {
		return nil, err
	}
	actor, err := s.Actor(req.Agent)
	if err = cmp.Or(m.Workable(), err); err != nil {
		return nil, err
	}
	state, word := status.Done, "done"
	if req.Pending {
		state, word = status.Planned, "pending"
	}
	var r *Marked
	_, err = s.Update(m, actor, func(tx *store.Tx) error {
		r = &Marked{Mission: m.Slug}
		deltas := map[*plan.WP]map[string]status.State{}
		for _, typed := range req.Subtasks {
			wp, id, err := findSubtask(tx.Mission, only, typed)
			if err != nil {
				return err
			}
			if deltas[wp] == nil {
				deltas[wp] = map[string]status.State{}
			}
			changed := (tx.Of(wp).Subtasks[id] == status.Done) == req.Pending
			if r.Subtasks = append(r.Subtasks, Subtask{id, wp.Code, word, changed}); changed {
				deltas[wp][id] = state
			}
		}
		for _, wp := range tx.Plan.WPs {
			if len(deltas[wp]) > 0 {
				ruling.TieToCommits(tx)
				tx.Annotate(wp, status.Delta{Subtasks: deltas[wp]})
			}
			if deltas[wp] != nil {
				r.Pending = append(r.Pending, pendingSubtasks(tx.Mission, wp)...)
			}
		}
		return nil
	})
	return r, err
}

func findSubtask(m *store.Mission, only *plan.WP, typed string) (*plan.WP, string, error) {
	var owners []*plan.WP
	var id string
	var known []string
	for _, wp := range m.Plan.WPs {
		if only != nil && wp.ID != only.ID {
			continue
		}
		known = append(known, wp.Subtasks...)
		if i := slices.IndexFunc(wp.Subtasks, func(t string) bool { return strings.EqualFold(t, typed) }); i >= 0 {
			owners, id = append(owners, wp), wp.Subtasks[i]
		}
	}
	switch len(owners) {
	case 1:
		return owners[0], id, nil
	case 0:
		where := m.Slug
		if only != nil {
			where = string(only.Code)
		}
		return nil, "", fault.New(fault.SubtaskNotFound, "%s has no subtask %s; it has %s", where, typed, cmp.Or(text.List(known), "none")).
			With(fault.Details{Candidates: known}).Try(m.Command("status"))
	}
	return nil, "", fault.New(fault.ContextRequired, "%s each have a subtask %s; name one with --wp, or pass --context", text.List(plan.Codes(owners)), id).
		Try(m.Command("context", "resolve", "--wp", string(owners[0].Code)))
}

// Remark is a note that was added to a work package's history.
type Remark struct {
	About
	Text string `json:"note"`
	fault.Notes
}

// AddNote records a remark about a work package.
func AddNote(s *store.Store, sub Subject, note string) (*Remark, error) {
	m, wp, err := sub.update(s, func(tx *store.Tx, wp *plan.WP) error {
		tx.Annotate(wp, status.Delta{Note: note})
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &Remark{About: About{m.Slug, wp.Code}, Text: note}, nil
}
