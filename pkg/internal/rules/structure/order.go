package structure

import (
	"slices"
	"strings"
)

// A keyOrder compares two keys as strings.Compare does.
type keyOrder func(a, b string) int

func unsorted(_, _ string) int { return 0 }

// npmPunctuation gives the punctuation of package names the ranks that it has
// in English collation, where all of it comes before digits and letters.
var npmPunctuation = strings.NewReplacer("_", "\x01", "-", "\x02", ".", "\x03", "@", "\x04", "/", "\x05")

func npmOrder(a, b string) int {
	a = npmPunctuation.Replace(strings.ToLower(a))
	b = npmPunctuation.Replace(strings.ToLower(b))
	return strings.Compare(a, b)
}

// orderOf returns an order that both sides keep their entries in. A side that
// broke the order may have meant to, as with "default" in a package's exports.
func orderOf[E any](lists trio[[]item[E]], candidates ...keyOrder) keyOrder {
	ours, theirs := keysOf(lists.ours), keysOf(lists.theirs)
	for _, order := range candidates {
		if slices.IsSortedFunc(ours, order) && slices.IsSortedFunc(theirs, order) {
			return order
		}
	}
	return unsorted
}

// sameOrder reports whether what a and b share is in the same order in both.
func sameOrder[T comparable](a, b []T) bool {
	positions := positionsOf(a)
	last := -1
	for _, element := range b {
		position, isShared := positions[element]
		if !isShared {
			continue
		}
		if position < last {
			return false
		}
		last = position
	}
	return true
}

func positionsOf[T comparable](list []T) map[T]int {
	positions := make(map[T]int, len(list))
	for i, element := range list {
		positions[element] = i
	}
	return positions
}
