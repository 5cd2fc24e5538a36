package plan

import (
	"cmp"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/status"
)

// Needs returns the work packages that wp depends on directly.
func (p *Plan) Needs(wp *WP) []*WP {
	var needs []*WP
	for _, code := range wp.Dependencies {
		if dep := p.WP(code); dep != nil && dep != wp {
			needs = append(needs, dep)
		}
	}
	return needs
}

// Order returns the work packages in dependency order, ties by code. A cycle,
// which only an adopted plan can have, is entered at its lowest code.
func (p *Plan) Order() []*WP {
	waiting := make(map[*WP]int, len(p.WPs))
	dependents := map[*WP][]*WP{}
	for _, wp := range p.WPs {
		for _, dep := range p.Needs(wp) {
			waiting[wp]++
			dependents[dep] = append(dependents[dep], wp)
		}
	}
	left, order := slices.Clone(p.WPs), make([]*WP, 0, len(p.WPs))
	for len(left) > 0 {
		i := max(slices.IndexFunc(left, func(wp *WP) bool { return waiting[wp] == 0 }), 0)
		for _, dependent := range dependents[left[i]] {
			waiting[dependent]--
		}
		order = append(order, left[i])
		left = slices.Delete(left, i, i+1)
	}
	return order
}

// Upstream returns the set of all that wp depends on, directly or not.
func (p *Plan) Upstream(wp *WP) map[*WP]bool {
	found := map[*WP]bool{}
	for todo := p.Needs(wp); len(todo) > 0; todo = todo[1:] {
		if next := todo[0]; !found[next] && next != wp {
			found[next] = true
			todo = append(todo, p.Needs(next)...)
		}
	}
	return found
}

// Waits returns the dependencies of wp that are neither approved nor done.
func (p *Plan) Waits(wp *WP, b *status.Board) []*WP {
	return slices.DeleteFunc(p.Needs(wp), func(dep *WP) bool { return b.Of(dep.Code).State.Satisfies() })
}

// Occupant returns the other work package that is active in wp's lane, or nil.
func (p *Plan) Occupant(wp *WP, b *status.Board) *WP {
	for _, mate := range p.InLane(wp.Lane) {
		if mate != wp && b.Of(mate.Code).Active() {
			return mate
		}
	}
	return nil
}

// Blocker returns the occupant of wp's lane if wp has to wait for it, and
// otherwise nil: work that does not depend on the occupant can take a lane of its
// own. Spec Kitty's lanes may hold unordered work that overlaps, so there it waits.
func (p *Plan) Blocker(wp *WP, b *status.Board) *WP {
	occupant := p.Occupant(wp, b)
	if occupant == nil {
		return nil
	}
	hasCommitsThere := b.Of(wp.Code).StartedAt != ""
	if p.Adopted || hasCommitsThere || p.Upstream(wp)[occupant] {
		return occupant
	}
	return nil
}

// Ready reports whether wp is planned and can be started now.
func (p *Plan) Ready(wp *WP, b *status.Board) bool {
	return b.Of(wp.Code).State == status.Planned && len(p.Waits(wp, b)) == 0 && p.Blocker(wp, b) == nil
}

// Startable returns the work packages that are ready. The one that heads the longest
// chain of remaining work is first, and of two such, the one that more work waits for.
func (p *Plan) Startable(b *status.Board) []*WP {
	ready := slices.DeleteFunc(slices.Clone(p.WPs), func(wp *WP) bool { return !p.Ready(wp, b) })
	if len(ready) < 2 {
		return ready
	}
	remaining := p.Unfinished(b)
	chainAfter := map[*WP]int{}
	for _, wp := range slices.Backward(remaining) {
		for _, dep := range p.Needs(wp) {
			chainAfter[dep] = max(chainAfter[dep], chainAfter[wp]+1)
		}
	}
	graph, waiting := newAncestry(p), map[*WP]int{}
	for _, wp := range ready {
		for _, later := range remaining {
			if graph.dependsOn(later, wp) {
				waiting[wp]++
			}
		}
	}
	slices.SortStableFunc(ready, func(x, y *WP) int {
		return cmp.Or(cmp.Compare(chainAfter[y], chainAfter[x]), cmp.Compare(waiting[y], waiting[x]))
	})
	return ready
}

// depths has the length of the longest chain of unfinished work that ends in each work package, and so 0 for one that is finished.
func (p *Plan) depths(b *status.Board) map[*WP]int {
	depth := map[*WP]int{}
	for _, wp := range p.Unfinished(b) {
		depth[wp] = 1
		for _, dep := range p.Needs(wp) {
			depth[wp] = max(depth[wp], depth[dep]+1)
		}
	}
	return depth
}

// CriticalPath returns the longest chain of work that is not yet approved.
func (p *Plan) CriticalPath(b *status.Board) []*WP {
	depth := p.depths(b)
	var last *WP
	for _, wp := range p.Unfinished(b) {
		if depth[wp] > depth[last] {
			last = wp
		}
	}
	if last == nil {
		return nil
	}
	longest := []*WP{last}
	for depth[last] > 1 {
		needs := p.Needs(last)
		previous := slices.IndexFunc(needs, func(dep *WP) bool { return depth[dep] == depth[last]-1 })
		last = needs[previous]
		longest = append(longest, last)
	}
	slices.Reverse(longest)
	return longest
}

// cycles returns one cycle, as a path that ends where it began, for each
// dependency that closes one.
func (p *Plan) cycles() [][]*WP {
	var cycles [][]*WP
	var path []*WP
	seen := map[*WP]bool{}
	var visit func(*WP)
	visit = func(wp *WP) {
		if i := slices.Index(path, wp); i >= 0 {
			cycles = append(cycles, append(slices.Clone(path[i:]), wp))
		}
		if seen[wp] {
			return
		}
		seen[wp], path = true, append(path, wp)
		for _, code := range wp.Dependencies {
			if dep := p.WP(code); dep != nil {
				visit(dep)
			}
		}
		path = path[:len(path)-1]
	}
	for _, wp := range p.WPs {
		visit(wp)
	}
	return cycles
}

// Unfinished returns the work that is neither approved, done nor canceled, in dependency order.
func (p *Plan) Unfinished(b *status.Board) []*WP {
	return slices.DeleteFunc(p.Order(), func(wp *WP) bool { return b.Of(wp.Code).State.Satisfies() || b.Of(wp.Code).State.Final() })
}
