// Package stacking says what a work package's pull request is based on.
package stacking

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Beneath returns the code that a work package needs, and that has not landed, without what is beneath
// other such code. With none its request is based on the target, and with one on that one's. A request
// has only one base, so with several it has to wait.
func Beneath(p *plan.Plan, board *status.Board, wp *plan.WP) []*plan.WP {
	upstream := p.Upstream(wp)
	var open []*plan.WP
	for _, other := range p.WPs {
		if upstream[other] && other != wp && !other.IsPlanning() && board.Of(other.Code).State != status.Done {
			open = append(open, other)
		}
	}
	var nearest []*plan.WP
	for _, candidate := range open {
		isBuiltOn := slices.ContainsFunc(open, func(other *plan.WP) bool { return other != candidate && p.Upstream(other)[candidate] })
		if !isBuiltOn {
			nearest = append(nearest, candidate)
		}
	}
	return nearest
}
