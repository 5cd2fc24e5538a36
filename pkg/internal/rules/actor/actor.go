// Package actor says who somebody is to a work package: its holder, one of its authors, or neither.
package actor

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/status"
)

// Role is the part that run has given an agent.
type Role string

// The roles. They are stored in the log.
const (
	Implementer Role = "implementer"
	Reviewer    Role = "reviewer"
)

// The environment variables by which run tells an agent, and the commands that it types, who it is.
const (
	NameVariable = "KITTY_AGENT"
	RoleVariable = "KITTY_ROLE"
)

// Queue is who the log says has sent work back that could not land.
const Queue = "git-kitty-queue"

// Actor is who makes a request. The zero Actor is nobody in particular.
type Actor struct {
	Name status.Actor
	// Named is set if the request gave the name. Otherwise git's user.name stands
	// in, and the request may as well come from the agent that holds the work.
	Named bool
	Role  Role
}

// Holds reports whether the work's claim is the actor's.
func (a Actor) Holds(st *status.Standing) bool { return a.Name != "" && st.Agent == a.Name }

// Wrote reports whether the actor is one of the work's authors. roles is those in
// which agents of run have written some of it without holding it. The names of a
// run's agents change from run to run, so under run it goes by role too.
func (a Actor) Wrote(st *status.Standing, roles []Role) bool {
	if slices.Contains(st.Authors, a.Name) {
		return true
	}
	return a.Role == Implementer || slices.Contains(roles, a.Role)
}

// HasLiveClaim reports whether somebody is at work on it under a claim that binds
// others. Spec Kitty's claims bind nobody, and handed-in work is its reviewers'.
func HasLiveClaim(st *status.Standing) bool {
	inHand := st.State == status.Claimed || st.State == status.InProgress || st.State == status.Blocked
	return inHand && st.Exclusive && st.Agent != ""
}

// IsShutOut reports whether the work is under a live claim that is not the actor's.
func (a Actor) IsShutOut(st *status.Standing) bool { return HasLiveClaim(st) && !a.Holds(st) }
