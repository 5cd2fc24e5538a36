package diffview

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/git-kitty/git-kitty/pkg/internal/markup"
)

// Kind is what a change does to a line.
type Kind string

// The kinds.
const (
	Same    Kind = "same"
	Added   Kind = "added"
	Removed Kind = "removed"
)

// Line is one of a hunk. Old or New is 0 on the side that lacks it.
type Line struct {
	Kind     Kind
	Old, New int
	// HasNoEnd is set for a file's last line, if no line feed follows it.
	HasNoEnd bool

	text  string
	spans []markup.Span
	marks []stretch
}

// Hunk is some consecutive lines.
type Hunk struct {
	Header string
	Lines  []*Line
}

// Hunks lays the file out. Colours and the marks within lines are most of the work, so plain leaves them out.
func (f *File) Hunks(plain bool) []Hunk {
	var language markup.Language
	if !plain {
		language = markup.LanguageOf(f.Path)
	}
	showsReturns := f.mixesLineEnds()
	var hunks []Hunk
	for _, fragment := range f.hunks {
		hunk := Hunk{Header: visible(strings.TrimSpace(fragment.Header())), Lines: number(fragment, showsReturns)}
		hunk.colour(language, Added)
		hunk.colour(language, Removed)
		if !plain {
			for _, pair := range hunk.Pairs() {
				markDifferences(pair)
			}
		}
		hunks = append(hunks, hunk)
	}
	return hunks
}

// mixesLineEnds reports whether a carriage return could be all that tells two lines apart.
func (f *File) mixesLineEnds() bool {
	seen := map[bool]bool{}
	for _, hunk := range f.hunks {
		for _, line := range hunk.Lines {
			if !line.NoEOL() {
				seen[strings.HasSuffix(line.Line, "\r\n")] = true
			}
		}
	}
	return len(seen) == 2
}

func number(fragment *gitdiff.TextFragment, showsReturns bool) []*Line {
	nextOld, nextNew := int(fragment.OldPosition), int(fragment.NewPosition)
	var lines []*Line
	for _, given := range fragment.Lines {
		text := strings.TrimSuffix(given.Line, "\n")
		if !showsReturns {
			text = strings.TrimSuffix(text, "\r")
		}
		line := &Line{Kind: Same, HasNoEnd: given.NoEOL(), text: visible(text)}
		if given.Old() {
			line.Old = nextOld
			nextOld++
		} else {
			line.Kind = Added
		}
		if given.New() {
			line.New = nextNew
			nextNew++
		} else {
			line.Kind = Removed
		}
		lines = append(lines, line)
	}
	return lines
}

// visible spells out the characters that could hide code, or show it in another order than a compiler reads it.
func visible(text string) string {
	isHidden := func(r rune) bool {
		return r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u200b' || r == '\ufeff')
	}
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.ContainsFunc(text, isHidden) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\r':
			b.WriteRune('␍')
		case isHidden(r):
			fmt.Fprintf(&b, "‹%U›", r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// colour takes one side of the hunk at a time, since only that is code.
func (h Hunk) colour(language markup.Language, side Kind) {
	lines := slices.DeleteFunc(slices.Clone(h.Lines), func(l *Line) bool { return l.Kind != Same && l.Kind != side })
	if !slices.ContainsFunc(lines, func(l *Line) bool { return l.spans == nil && l.text != "" }) {
		return
	}
	var texts []string
	for _, line := range lines {
		texts = append(texts, line.text)
	}
	for i, spans := range language.Lines(texts) {
		if lines[i].spans == nil {
			lines[i].spans = spans
		}
	}
}

// Pair is a row of the side-by-side view. Either side may be nil.
type Pair struct{ Old, New *Line }

// Pairs puts each removed line beside the added one that has its place.
func (h Hunk) Pairs() []Pair {
	var pairs []Pair
	unmatched := 0 // the first row that an added line can join
	for _, line := range h.Lines {
		switch {
		case line.Kind == Same:
			pairs = append(pairs, Pair{Old: line, New: line})
			unmatched = len(pairs)
		case line.Kind == Removed:
			pairs = append(pairs, Pair{Old: line})
		case unmatched < len(pairs):
			pairs[unmatched].New = line
			unmatched++
		default:
			pairs = append(pairs, Pair{New: line})
			unmatched++
		}
	}
	return pairs
}
