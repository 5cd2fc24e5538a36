// Package status is the event log of a mission and the board that follows from
// it. It does no I/O and needs no libgit2, so any program can use it: read a
// status.events.jsonl with [Parse], and give the events to [Reduce].
package status

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// State is where a work package stands. Files and JSON call it a "lane".
type State string

// The states.
const (
	Planned    State = "planned"
	Claimed    State = "claimed"
	InProgress State = "in_progress"
	ForReview  State = "for_review"
	InReview   State = "in_review"
	Approved   State = "approved"
	Done       State = "done"
	Blocked    State = "blocked"
	Canceled   State = "canceled"
	// Genesis is where a work package's first event comes from. None is ever in it.
	Genesis State = "genesis"
)

// States returns the states in the order of the board.
func States() []State {
	return []State{Planned, Claimed, InProgress, ForReview, InReview, Approved, Done, Blocked, Canceled}
}

var (
	weights = map[State]float64{Claimed: 0.05, InProgress: 0.3, ForReview: 0.6, InReview: 0.7, Approved: 0.8, Done: 1}

	moves = map[State][]State{
		Planned:    {Claimed, Blocked, Canceled},
		Claimed:    {InProgress, Blocked, Canceled},
		InProgress: {ForReview, Approved, Planned, Blocked, Canceled},
		ForReview:  {InReview, Blocked, Canceled},
		InReview:   {Approved, Done, InProgress, Planned, Blocked, Canceled},
		Approved:   {Done, InProgress, Planned, Blocked, Canceled},
		Blocked:    {InProgress, Canceled},
	}
)

// ParseState reads a state as people type it, "doing" included.
func ParseState(s string) (State, bool) {
	state := State(strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(strings.TrimSpace(s))))
	switch state {
	case "doing":
		return InProgress, true
	case "cancelled":
		return Canceled, true
	}
	return state, state.valid()
}

func (s State) valid() bool { return moves[s] != nil || s.Final() }

// Next returns the states that s leads to without force.
func (s State) Next() []State { return slices.Clone(moves[s]) }

// Final reports whether s is done or canceled.
func (s State) Final() bool { return s == Done || s == Canceled }

// Satisfies reports whether work that depends on a package in this state may start.
func (s State) Satisfies() bool { return s == Approved || s == Done }

// UnderReview reports whether s is for_review or in_review.
func (s State) UnderReview() bool { return s == ForReview || s == InReview }

// isHandedIn reports whether work in this state awaits a verdict or its landing.
func (s State) isHandedIn() bool { return s.UnderReview() || s == Approved }

// Progress returns 100 times the mean weight of the states, to four decimals.
// Canceled work weighs nothing and stays in the count.
func Progress(states []State) float64 {
	if len(states) == 0 {
		return 0
	}
	var sum float64
	for _, s := range states {
		sum += weights[s]
	}
	return math.Round(sum/float64(len(states))*1e6) / 1e4
}

// Code is a work package's short name, such as WP01. Replanning can change it.
type Code string

// ID is a work package's immutable identity.
type ID string

// ParseCode reads a code as people type it: wp1, WP-001 and WP01 are one code.
func ParseCode(s string) (Code, bool) {
	digits, ok := strings.CutPrefix(strings.ToUpper(strings.TrimSpace(s)), "WP")
	digits = strings.TrimLeft(digits, "-_ ")
	if !ok || digits == "" || len(digits) > 9 || strings.Trim(digits, "0123456789") != "" {
		return "", false
	}
	digits = strings.TrimLeft(digits, "0")
	return Code("WP" + strings.Repeat("0", max(2-len(digits), 0)) + digits), true
}

// Compare orders codes by number.
func (c Code) Compare(other Code) int {
	return cmp.Or(cmp.Compare(len(c), len(other)), cmp.Compare(c, other))
}
