package plan

// A lane is a chain: each of its work packages depends on all before it, and
// overlaps one of them. So a work package waits in its lane only for what it
// would have had to wait for anyway.

import (
	"cmp"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/status"
)

// chain is the unfinished work of one lane.
type chain struct {
	// lane is "" until the chain is named.
	lane    Lane
	members []*WP
}

// assignLanes gives code work its lanes. Work that has begun stays where it is,
// and a name that the previous plan used passes to no other work.
func (p *Plan) assignLanes(l *layout, previous *Plan, b *status.Board) {
	previous = cmp.Or(previous, &Plan{})
	p.LanesNamed = previous.LanesNamed
	former := map[status.ID]Lane{}
	for _, old := range previous.WPs {
		former[old.ID] = old.Lane
	}
	var chains []*chain
	var unplaced []*WP
	for _, wp := range l.order {
		if wp.Mode != CodeChange || p.WP(wp.Code) != wp {
			continue
		}
		st, lane := b.Of(wp.Code), former[wp.ID]
		switch {
		case lane != "" && st.State.Final():
			wp.Lane = lane
		case lane != "" && (hasWork(st) || st.Lane != ""):
			chains = keepIn(chains, lane, wp)
		default:
			unplaced = append(unplaced, wp)
		}
	}
	for _, wp := range unplaced {
		chains = l.place(chains, wp, former)
	}
	p.nameChains(chains, former)
}

func keepIn(chains []*chain, lane Lane, wp *WP) []*chain {
	i := slices.IndexFunc(chains, func(c *chain) bool { return c.lane == lane })
	if i < 0 {
		return append(chains, &chain{lane: lane, members: []*WP{wp}})
	}
	chains[i].members = append(chains[i].members, wp)
	return chains
}

// place adds a work package to a chain that it can continue, for choice the lane that it had, or else to a new one.
func (l *layout) place(chains []*chain, wp *WP, former map[status.ID]Lane) []*chain {
	var chosen *chain
	had := former[wp.ID]
	for _, c := range chains {
		isFormer := had != "" && former[c.members[0].ID] == had
		if (chosen == nil || isFormer) && l.continues(c, wp) {
			chosen = c
		}
	}
	if chosen == nil {
		return append(chains, &chain{members: []*WP{wp}})
	}
	chosen.members = append(chosen.members, wp)
	return chains
}

func (l *layout) continues(c *chain, wp *WP) bool {
	for _, member := range slices.Backward(c.members) {
		if !l.dependsOn(wp, member) {
			return false
		}
	}
	_, overlaps := l.join(c.members, wp)
	return overlaps
}

// join returns a work package's overlap with the latest of those before it in a lane.
func (l *layout) join(before []*WP, wp *WP) (Overlap, bool) {
	for _, member := range slices.Backward(before) {
		if o, overlaps := l.overlap(member, wp); overlaps {
			return o, true
		}
	}
	return Overlap{}, false
}

// nameChains gives each chain the lane that one of its members had, if that is free, and otherwise a new one.
func (p *Plan) nameChains(chains []*chain, former map[status.ID]Lane) {
	chainOf, taken := map[*WP]*chain{}, map[Lane]bool{}
	for _, c := range chains {
		taken[c.lane] = true
		for _, wp := range c.members {
			chainOf[wp] = c
		}
	}
	placed := slices.DeleteFunc(slices.Clone(p.WPs), func(wp *WP) bool { return chainOf[wp] == nil })
	for _, wp := range placed {
		c, lane := chainOf[wp], former[wp.ID]
		if c.lane == "" && !taken[lane] {
			c.lane = lane
			taken[lane] = true
		}
	}
	for _, wp := range placed {
		c := chainOf[wp]
		if c.lane == "" {
			p.LanesNamed++
			c.lane = laneName(p.LanesNamed)
		}
		wp.Lane = c.lane
	}
}

// collapseReport has an event for each work package that continues a lane.
func (l *layout) collapseReport() CollapseReport {
	r := CollapseReport{Events: []Collapse{}, ByRule: map[string]int{}}
	before := map[Lane][]*WP{}
	for _, wp := range l.order {
		if wp.IsPlanning() {
			continue
		}
		for _, mate := range before[wp.Lane] {
			if !l.areOrdered(mate, wp) {
				r.Independent++
			}
		}
		if o, joins := l.join(before[wp.Lane], wp); joins {
			r.Events = append(r.Events, Collapse{A: o.A.Code, B: o.B.Code, Rule: overlapRule, Evidence: o.String() + ", and one depends on the other"})
			r.ByRule[overlapRule]++
		}
		before[wp.Lane] = append(before[wp.Lane], wp)
	}
	r.Total = len(r.Events)
	return r
}
