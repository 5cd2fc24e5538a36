// Package rights says what a work package may do with a path: own it, which means
// alone, share it, or neither. Its patterns form a list in which the last match
// decides, so that a file in an owned folder can be shared or given away.
package rights

import (
	"iter"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/ownership"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Right is what a work package has to a path.
type Right int

// The rights. An entry has None if its pattern was given away.
const (
	None Right = iota
	Share
	Own
)

// Entry gives a right to what a pattern matches.
type Entry struct {
	Pattern ownership.Pattern
	Right   Right
}

// List is a work package's entries. A later one outranks an earlier one.
type List []Entry

// IsFile says whether a plain name is a file, as for ownership.Overlap.
type IsFile = func(path string) bool

// Of returns the list for a plan's patterns and the changes to them since. In the
// plan a path that is both owned and shared is shared, unless the owned pattern is the narrower.
func Of(owned, shared []string, grants []status.Delta) List {
	list := List{}.With(Own, owned...)
	sharing := List{}.With(Share, shared...)
	var narrower List
	for _, own := range list {
		if slices.ContainsFunc(sharing, func(share Entry) bool { return isNarrower(own.Pattern, share.Pattern) }) {
			narrower = append(narrower, own)
		}
	}
	list = slices.Concat(list, sharing, narrower)
	for _, grant := range grants {
		list = list.With(Own, grant.Owns...).With(Share, grant.Shares...).With(None, grant.Gives...)
	}
	return list
}

func isNarrower(a, b ownership.Pattern) bool {
	return b.Covers(a, ownership.LooksLikeFile) && !a.Covers(b, ownership.LooksLikeFile)
}

// With returns the list with more entries. A pattern that does not parse matches nothing.
func (l List) With(right Right, patterns ...string) List {
	longer := slices.Clip(l)
	for _, pattern := range ownership.NewManifest(patterns...) {
		longer = append(longer, Entry{Pattern: pattern, Right: right})
	}
	return longer
}

// To returns the right to a path.
func (l List) To(path string) Right {
	for _, entry := range slices.Backward(l) {
		if entry.Pattern.Match(path) {
			return entry.Right
		}
	}
	return None
}

// Has reports whether the list gives exactly this right to all that a pattern matches.
func (l List) Has(right Right, pattern ownership.Pattern, isFile IsFile) bool {
	for _, entry := range slices.Backward(l) {
		if entry.Pattern.Covers(pattern, isFile) {
			return entry.Right == right
		}
		_, meets := ownership.Overlap(entry.Pattern, pattern, isFile)
		if meets && entry.Right != right {
			return false
		}
	}
	return right == None
}

// Lists reports whether an entry gives this right to this very pattern, and no later one takes any of that back.
func (l List) Lists(right Right, pattern string, isFile IsFile) bool {
	return slices.ContainsFunc(l, func(entry Entry) bool {
		isThatEntry := entry.Right == right && entry.Pattern.String() == pattern
		return isThatEntry && l.Has(right, entry.Pattern, isFile)
	})
}

// Patterns returns those that give a right, without any that a later entry has wholly replaced.
func (l List) Patterns(right Right) []string {
	var patterns []string
	for i, entry := range l {
		isReplaced := slices.ContainsFunc(l[i+1:], func(later Entry) bool {
			return later.Right != right && later.Pattern.Covers(entry.Pattern, ownership.LooksLikeFile)
		})
		text := entry.Pattern.String()
		if entry.Right == right && !isReplaced && !slices.Contains(patterns, text) {
			patterns = append(patterns, text)
		}
	}
	return patterns
}

// Clash is a path that one list owns and another owns or shares.
type Clash struct {
	A, B Entry
	Path string
}

// Clashes yields one for each pair of entries that has such a path.
func Clashes(a, b List, isFile IsFile) iter.Seq[Clash] {
	return func(yield func(Clash) bool) {
		for i, x := range a {
			for j, y := range b {
				if !exclude(x.Right, y.Right) {
					continue
				}
				path, meet := ownership.Overlap(x.Pattern, y.Pattern, isFile)
				if !meet || a[i+1:].outranks(x, y, isFile) || b[j+1:].outranks(x, y, isFile) {
					continue
				}
				if !yield(Clash{A: x, B: y, Path: path}) {
					return
				}
			}
		}
	}
}

// exclude reports whether two work packages cannot have these rights to one path at once.
func exclude(a, b Right) bool { return min(a, b) != None && max(a, b) == Own }

// outranks reports whether one of the later entries decides wherever two patterns meet.
func (l List) outranks(x, y Entry, isFile IsFile) bool {
	return slices.ContainsFunc(l, func(later Entry) bool {
		return later.Pattern.Covers(x.Pattern, isFile) || later.Pattern.Covers(y.Pattern, isFile)
	})
}

// Subject returns what the clash is about: the narrower pattern, or else the path.
func (c Clash) Subject(isFile IsFile) string {
	switch {
	case c.A.Pattern.Covers(c.B.Pattern, isFile):
		return c.B.Pattern.String()
	case c.B.Pattern.Covers(c.A.Pattern, isFile):
		return c.A.Pattern.String()
	}
	return ownership.Literal(c.Path)
}
