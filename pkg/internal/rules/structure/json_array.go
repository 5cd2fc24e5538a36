package structure

import (
	"regexp"
	"slices"
	"strings"
)

// commandKey matches the keys that usually hold a command line.
var commandKey = regexp.MustCompile(`(?i)(args|argv|arguments|cmd|command|entrypoint)$`)

// arraysCanMerge reports whether both sides' changes to an array can be read as
// additions to a set and removals from it, and in no other way.
func arraysCanMerge(path jsonPath, arrays trio[*jsonValue]) bool {
	if commandKey.MatchString(path.String()) {
		return false
	}
	if !isSet(arrays.base) || !isSet(arrays.ours) || !isSet(arrays.theirs) {
		return false
	}
	base, ours, theirs := keysOf(arrays.base.items), keysOf(arrays.ours.items), keysOf(arrays.theirs.items)
	if !sameOrder(base, ours) || !sameOrder(base, theirs) || !sameOrder(ours, theirs) {
		return false
	}

	theirReplacements := replacements(base, theirs)
	for element, ourReplacement := range replacements(base, ours) {
		theirReplacement, bothRemovedIt := theirReplacements[element]
		if bothRemovedIt && !slices.Equal(ourReplacement, theirReplacement) {
			return false
		}
	}
	return true
}

// isSet reports whether v is an array of distinct scalars, none of which looks
// like an option of a command.
func isSet(v *jsonValue) bool {
	if v == nil || v.kind != jsonArray {
		return false
	}
	seen := map[string]bool{}
	for _, it := range v.items {
		if it.entry == nil {
			continue
		}
		isScalar := it.entry.value.kind == jsonScalar
		isOption := strings.HasPrefix(it.key, `"-`)
		if !isScalar || isOption || seen[it.key] {
			return false
		}
		seen[it.key] = true
	}
	return true
}

// replacements maps each element that a side removed to the elements, if any,
// that it put in the same place. The side must have kept the base's order.
func replacements(base, changed []string) map[string][]string {
	positions := positionsOf(changed)
	found := map[string][]string{}
	var removed []string
	start := 0
	closeGap := func(end int) {
		for _, element := range removed {
			found[element] = changed[start:end]
		}
		removed = nil
		start = end + 1
	}
	for _, element := range base {
		position, isKept := positions[element]
		if isKept {
			closeGap(position)
		} else {
			removed = append(removed, element)
		}
	}
	closeGap(len(changed))
	return found
}
