// Package rulestest builds plans and boards for the rules' table tests.
package rulestest

import (
	"fmt"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// The commit that was handed in, and the one that it is based on.
const (
	Commit = "c0ffee0000000000000000000000000000000000"
	Base   = "ba5e000000000000000000000000000000000000"
)

// Agent returns an actor that gave its name.
func Agent(name status.Actor) actor.Actor { return actor.Actor{Name: name, Named: true} }

// Person is an actor for whom git's user.name stands in.
var Person = actor.Actor{Name: "dev"}

// Mission returns a plan and its board. Each work package is given as its state,
// then perhaps "<WP01" for a dependency. All that has started is a1's, and r1 is its reviewer.
func Mission(specs ...string) (*plan.Plan, *status.Board) {
	p := &plan.Plan{Slug: "m", Target: "main"}
	board := &status.Board{Standings: map[status.ID]*status.Standing{}, IDs: map[status.Code]status.ID{}}
	for i, spec := range specs {
		code := fmt.Sprintf("WP%02d", i+1)
		wp := &plan.WP{Code: status.Code(code), ID: status.ID(code), Mode: plan.CodeChange, Lane: plan.Lane("lane-" + code)}
		state, needs, hasNeeds := strings.Cut(spec, " <")
		if hasNeeds {
			wp.Dependencies = []status.Code{status.Code(needs)}
		}
		p.WPs = append(p.WPs, wp)
		board.IDs[wp.Code] = wp.ID
		board.Standings[wp.ID] = standing(status.State(state))
	}
	return p, board
}

func standing(state status.State) *status.Standing {
	st := &status.Standing{State: state, Actor: "a1", At: "2026-01-02"}
	if state == status.Planned || state == status.Canceled {
		return st
	}
	st.Agent, st.Exclusive = "a1", true
	if state == status.Claimed {
		return st
	}
	st.Authors, st.StartedAt, st.Start = []status.Actor{"a1"}, "2026-01-01", &status.Git{Commit: Base, Onto: Base}
	if state == status.InProgress || state == status.Blocked {
		return st
	}
	st.HandIn = &status.Revision{Commit: Commit, Base: Base, By: "a1"}
	if state != status.ForReview {
		st.Actor = "r1"
	}
	if state.Satisfies() {
		st.Approval = &status.Revision{Commit: Commit, Base: Base, By: "r1"}
	}
	if state == status.Done {
		st.Landing = &status.Revision{Commit: Commit}
	}
	return st
}
