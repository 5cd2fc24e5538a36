package structure

import (
	"slices"
	"strings"
)

// A jsonStyle is the way to write a merged object, array or file.
type jsonStyle struct {
	ours *jsonValue
	// model is the version to imitate: ours, or theirs if ours is empty.
	model     *jsonValue
	isOneLine bool
	separator string // the usual white space between two items
	newline   string
}

func styleOf(lists trio[*jsonValue], newline string) jsonStyle {
	s := jsonStyle{ours: lists.ours, model: lists.ours, separator: " ", newline: newline}
	if len(lists.ours.items) == 0 {
		s.model = lists.theirs
	}
	if s.model.kind == jsonFile {
		return s
	}

	firstLine := slices.IndexFunc(s.model.items, startsLine)
	s.isOneLine = firstLine < 0
	theirs := lists.theirs.items
	switch {
	case !s.isOneLine:
		space := s.model.items[firstLine].space
		s.separator = newline + space[strings.LastIndex(space, "\n")+1:]
	case len(s.model.items) > 1:
		s.separator = s.model.items[1].space
	case len(theirs) > 1 && !startsLine(theirs[1]):
		s.separator = theirs[1].space
	}
	return s
}

// adapt spaces another version's items so that they fit among ours.
func (s jsonStyle) adapt(items []item[jsonMember]) []item[jsonMember] {
	bothSpanLines := !s.isOneLine && slices.ContainsFunc(items, startsLine)
	if bothSpanLines || s.model.kind == jsonFile {
		return items
	}
	adapted := slices.Clone(items)
	for i := range adapted {
		adapted[i].space = s.separator
	}
	return adapted
}

func (s jsonStyle) write(items []item[jsonMember]) string {
	var opening, closing string
	switch s.ours.kind {
	case jsonObject:
		opening, closing = "{", "}"
	case jsonArray:
		opening, closing = "[", "]"
	}
	if len(items) == 0 && len(s.ours.items) == 0 {
		return s.ours.text
	}
	if len(items) == 0 {
		return opening + closing
	}

	var out strings.Builder
	inLineComment := false
	writeSpace := func(space string) {
		if inLineComment && !hasNewline(space) {
			out.WriteString(s.newline)
		}
		out.WriteString(space)
	}

	out.WriteString(opening)
	entriesLeft := len(keysOf(items))
	for i, it := range items {
		writeSpace(s.spaceBefore(it, i))
		if it.entry == nil {
			out.WriteString(it.comment)
			inLineComment = endsInLineComment(it.comment)
			continue
		}
		entriesLeft--
		needsComma := entriesLeft > 0 || s.model.trailingComma
		out.WriteString(it.entry.write(needsComma))
		inLineComment = endsInLineComment(it.entry.afterComma)
	}
	writeSpace(s.model.closingSpace)
	out.WriteString(closing)
	return out.String()
}

// spaceBefore allows for the first item of a line being spaced unlike the
// others, as in ["a", "b"], when another item has become the first.
func (s jsonStyle) spaceBefore(it item[jsonMember], position int) string {
	if !s.isOneLine {
		return it.space
	}
	first := s.model.items[0]
	wasFirst := it.key == first.key && it.comment == first.comment
	switch {
	case position == 0:
		return first.space
	case wasFirst && it.space == first.space:
		return s.separator
	default:
		return it.space
	}
}

func (m *jsonMember) write(needsComma bool) string {
	text := m.label + m.value.text
	switch {
	case needsComma:
		text += m.beforeComma + ","
	case commentsIn(m.beforeComma) != "":
		text += m.beforeComma
	}
	return text + m.afterComma
}

func endsInLineComment(gap string) bool {
	comments := jsonComment.FindAllString(gap, -1)
	return len(comments) > 0 && strings.HasPrefix(comments[len(comments)-1], "//")
}
