package ownership

import (
	"reflect"
	"slices"
)

// Covers reports whether p matches every path that other does. It may say no
// where only several of p's alternatives together would. isFile is as for Overlap.
func (p Pattern) Covers(other Pattern, isFile func(path string) bool) bool {
	for _, narrow := range other.globs {
		isUnderFile := narrow.beneath && isFile != nil && isFile(narrow.plain)
		isCovered := slices.ContainsFunc(p.globs, func(wide glob) bool { return wide.covers(narrow) })
		if !isCovered && !isUnderFile {
			return false
		}
	}
	return true
}

// covers matches one glob against another, as it would against a path. A run in
// the narrow one can only be matched by a run.
func (g glob) covers(narrow glob) bool {
	return wildcard(g.segments, narrow.segments, func(s segment) bool { return s.deep }, segment.covers)
}

func (s segment) covers(narrow segment) bool {
	return !narrow.deep && wildcard(s.tokens, narrow.tokens, func(t token) bool { return t.star }, token.covers)
}

func (t token) covers(narrow token) bool {
	if r, single := narrow.single(); single {
		return t.accepts(r, false)
	}
	acceptsAny := t.negated && len(t.spans) == 0
	return !narrow.star && (acceptsAny || reflect.DeepEqual(t, narrow))
}
