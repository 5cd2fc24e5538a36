package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// LaneInfo describes one lane.
type LaneInfo struct {
	ID Lane `json:"lane_id"`
	// WPs is in dependency order.
	WPs       []status.Code `json:"wp_ids"`
	Scope     []string      `json:"write_scope"`
	DependsOn []Lane        `json:"depends_on_lanes"`
	// Group counts the lanes on the longest chain that leads to this one's first work package.
	Group int `json:"parallel_group"`
}

// CollapseReport says why work packages share a lane.
type CollapseReport struct {
	Events []Collapse `json:"events"`
	Total  int        `json:"total_merges"`
	// Independent counts the pairs in one lane that have no dependency between them.
	Independent int            `json:"independent_wps_collapsed"`
	ByRule      map[string]int `json:"by_rule"`
}

// Collapse is the evidence for one join.
type Collapse struct {
	A        status.Code `json:"wp_a"`
	B        status.Code `json:"wp_b"`
	Rule     string      `json:"rule"`
	Evidence string      `json:"evidence"`
}

const overlapRule = "write_scope_overlap"

// InLane returns the work packages of a lane. Planning work is in none.
func (p *Plan) InLane(lane Lane) []*WP {
	var wps []*WP
	for _, wp := range p.WPs {
		if lane != "" && wp.Lane == lane {
			wps = append(wps, wp)
		}
	}
	return wps
}

// Lanes describes the plan's lanes, earliest first.
func (p *Plan) Lanes() []LaneInfo {
	lanes, index, depth := []LaneInfo{}, map[Lane]int{}, map[*WP]int{}
	for _, wp := range p.Order() {
		var needs []Lane
		for _, dep := range p.Needs(wp) {
			step := 0
			if dep.Lane != "" && dep.Lane != wp.Lane {
				step, needs = 1, append(needs, dep.Lane)
			}
			depth[wp] = max(depth[wp], depth[dep]+step)
		}
		if wp.Lane == "" {
			continue
		}
		if _, ok := index[wp.Lane]; !ok {
			index[wp.Lane] = len(lanes)
			lanes = append(lanes, LaneInfo{ID: wp.Lane, Group: depth[wp], Scope: []string{}, DependsOn: []Lane{}})
		}
		l := &lanes[index[wp.Lane]]
		l.WPs = append(l.WPs, wp.Code)
		l.Scope = append(l.Scope, wp.Owned...)
		l.Scope = append(l.Scope, wp.Shared...)
		l.DependsOn = append(l.DependsOn, needs...)
	}
	for i := range lanes {
		l := &lanes[i]
		slices.Sort(l.Scope)
		slices.SortFunc(l.DependsOn, Lane.compare)
		l.Scope, l.DependsOn = slices.Compact(l.Scope), slices.Compact(l.DependsOn)
	}
	slices.SortFunc(lanes, func(a, b LaneInfo) int { return cmp.Or(a.Group-b.Group, a.ID.compare(b.ID)) })
	return lanes
}

// PlanningWPs returns the codes of the planning work.
func (p *Plan) PlanningWPs() []status.Code {
	return Codes(slices.DeleteFunc(slices.Clone(p.WPs), func(wp *WP) bool { return wp.Mode != Planning }))
}

func (l Lane) compare(other Lane) int { return cmp.Or(len(l)-len(other), cmp.Compare(l, other)) }

// laneName counts as spreadsheets do: 1 is lane-a, and lane-aa follows lane-z.
func laneName(n int) Lane {
	name := ""
	for ; n > 0; n = (n - 1) / 26 {
		name = string(rune('a'+(n-1)%26)) + name
	}
	return Lane("lane-" + name)
}

// number is the inverse of laneName, and 0 for any other name.
func (l Lane) number() int {
	letters, n := strings.TrimPrefix(string(l), "lane-"), 0
	if len(letters) > 3 {
		return 0
	}
	for _, r := range letters {
		n = n*26 + int(r-'a') + 1
	}
	return max(n, 0)
}

// BranchPrefix starts the name of every lane's branch.
const BranchPrefix = places.LaneBranches

// MissionBranch returns the name that a mission's branches start with.
func MissionBranch(slug string) string { return BranchPrefix + text.RefPart(slug) }

// LanesDocument is lanes.json. Its fields are in Spec Kitty's order.
type LanesDocument struct {
	Version       int             `json:"version"`
	Slug          string          `json:"mission_slug"`
	MissionID     string          `json:"mission_id"`
	MissionBranch string          `json:"mission_branch"`
	Target        string          `json:"target_branch"`
	Lanes         []LaneInfo      `json:"lanes"`
	ComputedAt    string          `json:"computed_at"`
	ComputedFrom  string          `json:"computed_from"`
	Planning      []status.Code   `json:"planning_artifact_wps"`
	Collapse      *CollapseReport `json:"collapse_report,omitempty"`
}

// LanesDocument returns the content of lanes.json, as computed at the given time.
func (c *Compiled) LanesDocument(missionID, at string) LanesDocument {
	doc := LanesDocument{1, c.Slug, missionID, MissionBranch(c.Slug), c.Target, c.Lanes(), at, "dependency_graph+ownership", c.PlanningWPs(), nil}
	if c.Collapse.Total > 0 {
		doc.Collapse = &c.Collapse
	}
	return doc
}
