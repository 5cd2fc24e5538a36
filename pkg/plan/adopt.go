package plan

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/ownership"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Adopt returns the plan as Spec Kitty left it, judging nothing. Lanes come
// from lanes.json, and are computed for work packages that it does not place.
func (d *Draft) Adopt(b *status.Board) *Plan {
	d.Adopted = true
	var doc LanesDocument
	if data, ok := d.folder.Files[LanesFile]; ok {
		if err := DecodeJSON(d.path(LanesFile), data, &doc); err != nil {
			d.Unreadable = append(d.Unreadable, fault.AsProblem(err))
		}
	}
	for _, lane := range doc.Lanes {
		if lane.ID == "lane-planning" {
			doc.Planning = append(doc.Planning, lane.WPs...)
			continue
		}
		for _, code := range lane.WPs {
			if wp := d.WP(code); wp != nil && plainName.MatchString(string(lane.ID)) && (wp.ModeInferred || wp.Mode == CodeChange) {
				wp.Mode, wp.Lane, d.LanesNamed = CodeChange, lane.ID, max(d.LanesNamed, lane.ID.number())
			}
		}
	}
	rest := Plan{}
	seen := map[status.ID]bool{}
	for _, wp := range d.WPs {
		if seen[wp.ID] {
			wp.ID = DeriveID(d.folder.Meta.ID, wp.Code)
		}
		seen[wp.ID] = true
		if wp.ModeInferred && wp.Lane == "" && slices.Contains(doc.Planning, wp.Code) {
			wp.Mode = Planning
		}
		wp.Unscoped = wp.Unscoped || (len(wp.Owned)+len(wp.Shared) == 0 && wp.Mode == CodeChange)
		if wp.Lane == "" {
			rest.WPs = append(rest.WPs, wp)
		}
	}
	l := newLayout(&d.Plan, rest.Holdings(b, nil), ownership.LooksLikeFile)
	rest.assignLanes(l, &Plan{LanesNamed: d.LanesNamed}, b)
	d.LanesNamed = rest.LanesNamed
	return &d.Plan
}
