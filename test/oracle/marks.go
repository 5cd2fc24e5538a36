package oracle

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// marks is a set of marks.
type marks map[string]bool

const markPattern = `mark[0-9]+`

var markRegexp = regexp.MustCompile(markPattern)

func marksInText(text string) marks {
	found := marks{}
	for _, mark := range markRegexp.FindAllString(text, -1) {
		found[mark] = true
	}
	return found
}

// marksAddedBy returns the marks that a diff brings, without those that it only moves or shows.
func marksAddedBy(diff string) marks {
	added, removed := marks{}, marks{}
	for line := range strings.Lines(diff) {
		switch line[0] {
		case '+':
			added.add(marksInText(line))
		case '-':
			removed.add(marksInText(line))
		}
	}
	return added.without(removed)
}

func (m marks) add(other marks) { maps.Copy(m, other) }

func (m marks) without(other marks) marks {
	return m.where(func(mark string) bool { return !other[mark] })
}

func (m marks) among(other marks) marks {
	return m.where(func(mark string) bool { return other[mark] })
}

func (m marks) where(keep func(mark string) bool) marks {
	kept := marks{}
	for mark := range m {
		if keep(mark) {
			kept[mark] = true
		}
	}
	return kept
}

func (m marks) sorted() []string { return slices.Sorted(maps.Keys(m)) }
