package structure

import "slices"

// A side is one of the three versions.
type side int

const (
	noSide side = iota
	baseSide
	ourSide
	theirSide
)

// A trio is one thing as each version has it.
type trio[T any] struct{ base, ours, theirs T }

func (t trio[T]) of(s side) T {
	switch s {
	case baseSide:
		return t.base
	case theirSide:
		return t.theirs
	default:
		return t.ours
	}
}

// part picks the same part out of each version. A version that is nil gives
// the zero value.
func part[T, P any](t trio[*T], pick func(*T) P) trio[P] {
	pickIfPresent := func(whole *T) (picked P) {
		if whole != nil {
			picked = pick(whole)
		}
		return picked
	}
	return trio[P]{
		base:   pickIfPresent(t.base),
		ours:   pickIfPresent(t.ours),
		theirs: pickIfPresent(t.theirs),
	}
}

// winner is the rule of every three-way merge: a change wins over no change.
// It returns noSide if the sides made different changes.
func winner[T comparable](t trio[T]) side {
	switch {
	case t.theirs == t.base, t.theirs == t.ours:
		return ourSide
	case t.ours == t.base:
		return theirSide
	default:
		return noSide
	}
}

// A merger makes one pass over the three versions and lists the clashes.
type merger struct {
	favoured side // the version that a clashing entry is taken from
	newline  string
	clashes  []string
}

// settle returns the side to take the named entry from: the one that won or,
// if none did, the favoured one.
func (m *merger) settle(name string, won side) side {
	if won != noSide {
		return won
	}
	if !slices.Contains(m.clashes, name) {
		m.clashes = append(m.clashes, name)
	}
	return m.favoured
}
