package ownership

import (
	"slices"
	"strings"
	"unicode"
)

// segment matches one name of a path, or if deep, any number of them.
type segment struct {
	deep   bool
	tokens []token
	// literal is set if the segment matches prefix and nothing else.
	literal bool
	// prefix is the text that every match starts with. With the folded forms it
	// rules out most pairs of segments at a glance.
	prefix, foldedPrefix, foldedSuffix string
}

// token matches one character that is in its spans (or if negated, is not), or
// if star, any run of characters.
type token struct {
	star, negated bool
	spans         []span
}

type span struct{ lo, hi rune }

func char(r rune) token { return token{spans: []span{{r, r}}} }

// parseSegment reads one name. Without classes, brackets are ordinary characters.
func parseSegment(name string, classes bool) segment {
	if name == "**" {
		return segment{deep: true}
	}
	var s segment
	rs := []rune(name)
	classes = classes && !isRouteName(name)
	for i := 0; i < len(rs); i++ {
		t := char(rs[i])
		switch rs[i] {
		case '*':
			if n := len(s.tokens); n > 0 && s.tokens[n-1].star {
				continue
			}
			t = token{star: true, negated: true}
		case '?':
			t = token{negated: true}
		case '[':
			if class, width := parseClass(rs[i:]); classes && width > 0 {
				t, i = class, i+width-1
			}
		}
		s.tokens = append(s.tokens, t)
	}
	var head, tail []rune
	s.literal = true
	for _, t := range s.tokens {
		r, single := t.single()
		if s.literal = s.literal && single; s.literal {
			head = append(head, r)
		}
		if tail = append(tail, r); !single {
			tail = nil
		}
	}
	s.prefix, s.foldedPrefix, s.foldedSuffix = string(head), strings.Map(fold, string(head)), strings.Map(fold, string(tail))
	if classes && s.literal && strings.Contains(name, "[") && !strings.ContainsAny(s.prefix, "[*?{") {
		s.literal = false // [a] may yet be a name; see couldBeName
	}
	return s
}

// parseClass reads the class that rs starts with. Its width is 0 if there is none.
func parseClass(rs []rune) (t token, width int) {
	i := 1
	if i < len(rs) && (rs[i] == '!' || rs[i] == '^') {
		t.negated, i = true, i+1
	}
	for ; i < len(rs); i++ {
		if rs[i] == ']' && len(t.spans) > 0 {
			return t, i + 1
		}
		s := span{rs[i], rs[i]}
		if i+2 < len(rs) && rs[i+1] == '-' && rs[i+2] != ']' {
			s.hi, i = rs[i+2], i+2
		}
		if s.hi < s.lo {
			break
		}
		t.spans = append(t.spans, s)
	}
	return token{}, 0
}

// isRouteName recognises those of web frameworks' names that nobody would write
// as a class: [...rest] and [[optional]]. Others, such as [id], are read both ways.
func isRouteName(name string) bool {
	isCatchAll := strings.HasPrefix(name, "[...")
	isOptional := strings.HasPrefix(name, "[[") && strings.Contains(name, "]]")
	return isCatchAll || isOptional
}

// couldBeName reports whether the segment has a class. Its brackets could also
// be part of a file's name, so the pattern owns both readings.
func (s segment) couldBeName() bool {
	if s.deep || s.literal {
		return false
	}
	wild := slices.ContainsFunc(s.tokens, func(t token) bool { _, single := t.single(); return !single })
	return !wild || slices.ContainsFunc(s.tokens, func(t token) bool {
		_, single := t.single()
		return !single && len(t.spans) > 0
	})
}

func (t token) single() (rune, bool) {
	if t.negated || len(t.spans) != 1 || t.spans[0].lo != t.spans[0].hi {
		return 0, false
	}
	return t.spans[0].lo, true
}

// accepts reports whether t matches r, or if folded, would on a file system that ignores case.
func (t token) accepts(r rune, folded bool) bool {
	for c := r; ; {
		if slices.ContainsFunc(t.spans, func(s span) bool { return s.lo <= c && c <= s.hi }) {
			return !t.negated
		}
		if c = unicode.SimpleFold(c); !folded || c == r {
			return t.negated
		}
	}
}

func fold(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }

func (s segment) match(name string) bool {
	if s.literal {
		return name == s.prefix
	}
	return strings.HasPrefix(name, s.prefix) && wildcard(s.tokens, []rune(name),
		func(t token) bool { return t.star },
		func(t token, r rune) bool { return t.accepts(r, false) })
}

func matchNames(segments []segment, names []string) bool {
	return wildcard(segments, names, func(s segment) bool { return s.deep }, segment.match)
}

// wildcard matches items against a pattern in which some elements stand for
// any run of items. Only the latest of those ever needs to be retried.
func wildcard[P, I any](pattern []P, items []I, isRun func(P) bool, accepts func(P, I) bool) bool {
	p, run, resume := 0, -1, 0
	for i := 0; i < len(items); {
		switch {
		case p < len(pattern) && isRun(pattern[p]):
			run, resume, p = p, i, p+1
		case p < len(pattern) && accepts(pattern[p], items[i]):
			p, i = p+1, i+1
		case run >= 0:
			resume++
			p, i = run+1, resume
		default:
			return false
		}
	}
	return !slices.ContainsFunc(pattern[p:], func(e P) bool { return !isRun(e) })
}
