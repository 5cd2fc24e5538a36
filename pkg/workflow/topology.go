package workflow

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Topology is a mission's graph.
type Topology struct {
	Mission  string          `json:"mission_slug"`
	Target   string          `json:"target_branch"`
	Lanes    []plan.LaneInfo `json:"lanes"`
	Planning []status.Code   `json:"planning_artifact_wps"`
	// Cards is in dependency order.
	Cards []Card `json:"work_packages"`
	// CriticalPath is the longest chain of work that is not yet approved.
	CriticalPath []status.Code `json:"critical_path"`
	Mermaid      string        `json:"mermaid"`
	fault.Notes
}

// Graph returns the selected mission's topology.
func Graph(s *store.Store, sel binding.Selector) (*Topology, error) {
	m, err := sel.FindMission(s)
	if err != nil {
		return nil, err
	}
	drawn, err := draw(m, actor.Actor{}, 0, conflictsAround(m))
	if err != nil {
		return nil, err
	}
	b := drawn.board
	t := &Topology{
		Mission: m.Slug, Target: m.Plan.Target, Lanes: m.Plan.Lanes(), Planning: m.Plan.PlanningWPs(),
		CriticalPath: plan.Codes(m.Plan.CriticalPath(m.Board)), Mermaid: m.Plan.Mermaid(m.Board), Notes: b.Notes,
	}
	for _, wp := range m.Plan.Order() {
		t.Cards = append(t.Cards, b.Cards[slices.Index(m.Plan.WPs, wp)])
	}
	return t, nil
}
