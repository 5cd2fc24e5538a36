package sides

import (
	"slices"
	"strings"
)

// HasAddition reports whether a text has a change that only adds lines, though other
// lines were added at the same place, as in a changelog. git calls that a conflict:
// marked is its merge of the text, as ours, with the change.
func HasAddition(text, before, after, marked string) bool {
	if !isSubsequence(lines(before), lines(after)) {
		return false
	}
	agreed, conflicts := split(marked)
	withOurSides := len(agreed)
	for _, c := range conflicts {
		if !isSubsequence(c.theirs, c.ours) {
			return false
		}
		withOurSides += len(c.ours)
	}
	addsNothingElsewhere := withOurSides == len(lines(text))
	return addsNothingElsewhere && len(lines(after)) > len(lines(before))
}

func isSubsequence(part, whole []string) bool {
	for _, line := range part {
		i := slices.Index(whole, line)
		if i < 0 {
			return false
		}
		whole = whole[i+1:]
	}
	return true
}

// WithoutRemoved returns a union of two sides, without the lines that one has removed and the
// other has only kept. git's own union brings those back wherever the other side wrote beside them.
func WithoutRemoved(union, base, ours, theirs string) string {
	inBase, inOurs, inTheirs := countLines(base), countLines(ours), countLines(theirs)
	var kept strings.Builder
	for line := range strings.Lines(union) {
		key := strings.TrimSpace(line)
		isGoneFromOne := inBase[key] > 0 && min(inOurs[key], inTheirs[key]) == 0
		isAddedAgain := max(inOurs[key], inTheirs[key]) > inBase[key]
		if !isGoneFromOne || isAddedAgain {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

func countLines(text string) map[string]int {
	counts := map[string]int{}
	for _, line := range lines(text) {
		counts[line]++
	}
	return counts
}
