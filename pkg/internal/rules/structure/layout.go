package structure

import (
	"regexp"
	"strings"
)

const byteOrderMark = "\uFEFF"

// A layout is the formatting that holds for a whole file.
type layout struct {
	hasByteOrderMark  bool
	lacksFinalNewline bool
	newline           string
	indent            string // one step; empty if no line is indented
}

func layoutOf(text string, indented *regexp.Regexp) layout {
	l := layout{
		hasByteOrderMark:  strings.HasPrefix(text, byteOrderMark),
		lacksFinalNewline: text != "" && !strings.HasSuffix(text, "\n"),
		newline:           "\n",
	}
	firstLine, _, _ := strings.Cut(text, "\n")
	if strings.HasSuffix(firstLine, "\r") {
		l.newline = "\r\n"
	}
	match := indented.FindStringSubmatch(text)
	if match != nil {
		l.indent = match[1]
	}
	return l
}

// prepare gives a file the form that the parsers expect: no byte order mark,
// and a newline at the end.
func (l layout) prepare(data []byte) string {
	text := strings.TrimPrefix(string(data), byteOrderMark)
	if l.lacksFinalNewline {
		text += l.newline
	}
	return text
}

// restore undoes prepare.
func (l layout) restore(text string) []byte {
	if l.lacksFinalNewline {
		text = strings.TrimSuffix(text, l.newline)
	}
	if l.hasByteOrderMark {
		text = byteOrderMark + text
	}
	return []byte(text)
}

// convert gives prepared text the newlines and indentation of another layout.
// No value changes, since neither format lets a string span lines.
func (l layout) convert(text string, to layout) string {
	bothAreIndented := l.indent != "" && to.indent != ""
	var out strings.Builder
	for line := range strings.Lines(text) {
		for bothAreIndented && strings.HasPrefix(line, l.indent) {
			out.WriteString(to.indent)
			line = line[len(l.indent):]
		}
		out.WriteString(strings.TrimRight(line, "\r\n"))
		out.WriteString(to.newline)
	}
	return out.String()
}

// squeeze makes comments comparable that differ only in white space.
func squeeze(text string) string {
	return strings.Join(strings.Fields(text), " ")
}
