package plan

import "math/big"

// ancestry has all that each work package depends on, directly or not.
type ancestry struct {
	// order is the plan's work packages in dependency order, and bit the place of each in it.
	order    []*WP
	bit      map[*WP]int
	upstream map[*WP]*big.Int
}

func newAncestry(p *Plan) *ancestry {
	a := &ancestry{order: p.Order(), bit: map[*WP]int{}, upstream: map[*WP]*big.Int{}}
	for i, wp := range a.order {
		a.bit[wp] = i
		a.upstream[wp] = new(big.Int)
	}
	// One pass finds everything, unless the plan has a cycle.
	for grew := true; grew; {
		grew = false
		for _, wp := range a.order {
			all := new(big.Int)
			for _, dep := range p.Needs(wp) {
				all.Or(all, a.upstream[dep])
				all.SetBit(all, a.bit[dep], 1)
			}
			grew = grew || all.Cmp(a.upstream[wp]) != 0
			a.upstream[wp] = all
		}
	}
	return a
}

func (a *ancestry) dependsOn(later, earlier *WP) bool {
	return a.upstream[later].Bit(a.bit[earlier]) == 1
}

func (a *ancestry) areOrdered(x, y *WP) bool { return a.dependsOn(x, y) || a.dependsOn(y, x) }
