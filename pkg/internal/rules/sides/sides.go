// Package sides says whose lines the resolution of a conflict has left out.
package sides

import (
	"slices"
	"strings"
	"unicode"
)

// MarkerSize is the length of the conflict markers that Lost reads. No file has such lines of its own.
const MarkerSize = 41

// File is the versions of a text file that met in a conflict.
type File struct {
	Base, Theirs string
	// Marked is their merge with ours, with conflict markers, and Resolved what was made of it.
	Marked, Resolved string
}

// Lost reports which sides the resolution has lost lines of: by taking only the other
// side of a conflict, as it was or edited, or by removing a new line that did not conflict.
// A conflict that was written anew, with neither side's words, loses nothing that we can name.
func Lost(f File) (ours, theirs bool) {
	base, inTheirs, resolved := lineSet(f.Base), lineSet(f.Theirs), lineSet(f.Resolved)
	agreed, conflicts := split(f.Marked)
	for _, line := range agreed {
		if !base[line] && !resolved[line] {
			theirs = theirs || inTheirs[line]
			ours = ours || !inTheirs[line]
		}
	}
	// What stood in the conflicts' places, before and after.
	replaced, written := words(without(lines(f.Base), agreed)), words(without(lines(f.Resolved), agreed))
	for _, c := range conflicts {
		onlyOurs, onlyTheirs := without(c.ours, c.theirs), without(c.theirs, c.ours)
		theirs = theirs || wins(onlyOurs, onlyTheirs, resolved)
		ours = ours || wins(onlyTheirs, onlyOurs, resolved)

		ourWords, theirWords := without(words(c.ours), replaced), without(words(c.theirs), replaced)
		ourWords, theirWords = without(ourWords, theirWords), without(theirWords, ourWords)
		theirs = theirs || winsByWords(ourWords, theirWords, written)
		ours = ours || winsByWords(theirWords, ourWords, written)
	}
	return ours, theirs
}

// wins reports whether one side of a conflict stands, and the other does not. A
// side that has no lines deleted what the other changed, and stands if that is gone.
func wins(side, other []string, resolved map[string]bool) bool {
	has := func(line string) bool { return resolved[line] }
	lacks := func(line string) bool { return !resolved[line] }
	if len(side) == 0 {
		return len(other) > 0 && !slices.ContainsFunc(other, has)
	}
	return !slices.ContainsFunc(side, lacks) && (len(other) == 0 || slices.ContainsFunc(other, lacks))
}

// winsByWords is wins for lines that have been edited. It is given the words that each side
// alone has brought. One side stands if half of its words do, and the other is gone if all of its are.
func winsByWords(side, other, written []string) bool {
	stands := len(side) == 0 || HasHalf(written, side)
	otherIsGone := len(other) > 0 && len(without(other, written)) == len(other)
	return stands && otherIsGone
}

// words returns the runs of letters and digits in some lines.
func words(lines []string) []string {
	return strings.FieldsFunc(strings.Join(lines, " "), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

type conflict struct{ ours, theirs []string }

// split returns the lines of a merge that did not conflict, and those that did.
func split(marked string) (agreed []string, conflicts []*conflict) {
	into := &agreed
	for _, line := range lines(marked) {
		switch {
		case isMarker(line, "<"):
			conflicts = append(conflicts, &conflict{})
			into = &conflicts[len(conflicts)-1].ours
		case isMarker(line, "=") && into != &agreed:
			into = &conflicts[len(conflicts)-1].theirs
		case isMarker(line, ">"):
			into = &agreed
		default:
			*into = append(*into, line)
		}
	}
	return agreed, conflicts
}

func isMarker(line, character string) bool {
	return strings.HasPrefix(line, strings.Repeat(character, MarkerSize))
}

// lines returns those that are not blank, without their indentation.
func lines(text string) []string {
	var all []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			all = append(all, line)
		}
	}
	return all
}

func lineSet(text string) map[string]bool {
	set := map[string]bool{}
	for _, line := range lines(text) {
		set[line] = true
	}
	return set
}

// Added returns the lines that one version of a text has and an earlier one lacks.
func Added(before, after string) []string {
	had := lineSet(before)
	return slices.DeleteFunc(lines(after), func(line string) bool { return had[line] })
}

// HasHalf reports whether some lines hold at least half of the wanted ones, and at least one.
func HasHalf(lines, wanted []string) bool {
	sorted := slices.Sorted(slices.Values(lines))
	found := 0
	for _, line := range wanted {
		if _, has := slices.BinarySearch(sorted, line); has {
			found++
		}
	}
	return found > 0 && 2*found >= len(wanted)
}

func without(these, those []string) []string {
	unwanted := map[string]bool{}
	for _, text := range those {
		unwanted[text] = true
	}
	return slices.DeleteFunc(slices.Clone(these), func(text string) bool { return unwanted[text] })
}
