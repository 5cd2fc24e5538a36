package diffview

import (
	"html/template"
	"regexp"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/git-kitty/git-kitty/pkg/internal/markup"
)

// stretch is the bytes of a line from one offset up to another.
type stretch struct{ from, to int }

var word = regexp.MustCompile(`[\pL\pN\pM_]+|\s+|.`)

// markDifferences marks the words in which two lines differ, if they are mostly alike.
func markDifferences(pair Pair) {
	const longest = 1000
	before, after := pair.Old, pair.New
	if before == nil || after == nil || before == after || max(len(before.text), len(after.text)) > longest {
		return
	}
	// The library compares runes, so each word stands for one.
	var words []string
	numbers := map[string]rune{}
	encode := func(text string) (encoded []rune) {
		for _, w := range word.FindAllString(text, -1) {
			if _, isKnown := numbers[w]; !isKnown {
				numbers[w], words = rune(len(words)), append(words, w)
			}
			encoded = append(encoded, numbers[w])
		}
		return encoded
	}
	var removed, added []stretch
	inBefore, inAfter, alike := 0, 0, 0
	for _, part := range diffmatchpatch.New().DiffMainRunes(encode(before.text), encode(after.text), false) {
		size := 0
		for _, number := range part.Text {
			size += len(words[number])
		}
		switch part.Type {
		case diffmatchpatch.DiffDelete:
			removed = append(removed, stretch{from: inBefore, to: inBefore + size})
			inBefore += size
		case diffmatchpatch.DiffInsert:
			added = append(added, stretch{from: inAfter, to: inAfter + size})
			inAfter += size
		case diffmatchpatch.DiffEqual:
			alike += len(strings.TrimSpace(before.text[inBefore : inBefore+size]))
			inBefore, inAfter = inBefore+size, inAfter+size
		}
	}
	shorter := min(len(strings.TrimSpace(before.text)), len(strings.TrimSpace(after.text)))
	if 3*alike >= shorter {
		before.marks, after.marks = removed, added
	}
}

// HTML returns the line with its colours and marks.
func (l *Line) HTML() template.HTML {
	var b strings.Builder
	at, marks := 0, l.marks
	for _, span := range l.spans {
		for rest := span.Text; rest != ""; {
			for len(marks) > 0 && marks[0].to <= at {
				marks = marks[1:]
			}
			size, isMarked := len(rest), len(marks) > 0 && marks[0].from <= at
			if isMarked {
				size = min(size, marks[0].to-at)
			} else if len(marks) > 0 {
				size = min(size, marks[0].from-at)
			}
			piece := markup.Span{Class: span.Class, Text: rest[:size]}.HTML()
			if isMarked {
				piece = "<mark>" + piece + "</mark>"
			}
			b.WriteString(piece)
			at, rest = at+size, rest[size:]
		}
	}
	return template.HTML(b.String())
}
