package workflow

import (
	"cmp"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// Canceled lists the work that was given up with its mission.
type Canceled struct {
	Mission string        `json:"mission_slug"`
	WPs     []status.Code `json:"canceled_wps"`
	fault.Notes
}

// CancelRequest asks for a whole mission to be given up.
type CancelRequest struct {
	Subject
	Note string `json:"note,omitempty"`
	// Force lets a named agent cancel work that others hold.
	Force bool `json:"force,omitempty"`
}

// Cancel is CancelMission, without force.
func Cancel(s *store.Store, sub Subject, note string) (*Canceled, error) {
	return CancelMission(s, CancelRequest{Subject: sub, Note: note})
}

// CancelMission cancels all of a mission's unfinished work, saves what is in its
// lanes, and removes them. What has landed stays.
func CancelMission(s *store.Store, req CancelRequest) (*Canceled, error) {
	m, err := req.FindMission(s)
	if err != nil {
		return nil, err
	}
	if !m.Finalized && !m.Outdated {
		return nil, fault.New(fault.NotFinalized, "%s is only a draft, with no work to cancel; to be rid of it, remove its folder", m.Slug).Try(text.Command("rm", "-r", "--", m.Dir()))
	}
	if err := m.Workable(); err != nil {
		return nil, err
	}
	who, err := req.actor(s)
	if err != nil {
		return nil, err
	}
	r := &Canceled{Mission: m.Slug}
	m, err = s.Update(m, who.Name, func(tx *store.Tx) error {
		r.WPs = nil
		for _, wp := range tx.Plan.WPs {
			if tx.Of(wp).State.Final() {
				continue
			}
			cancel := moves.Request{WP: wp, Actor: who, To: status.Canceled, Note: cmp.Or(req.Note, "the mission was canceled")}
			cancel.Force = req.Force && who.IsShutOut(tx.Of(wp))
			if _, err := decide(tx, question{Request: cancel}); err != nil {
				return err
			}
			r.WPs = append(r.WPs, wp.Code)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, wp := range m.Plan.WPs {
		if err := ruling.SetAside(m, wp); err != nil {
			return nil, err
		}
	}
	_, err = workspace.Tidy(s, m)
	return r, err
}
