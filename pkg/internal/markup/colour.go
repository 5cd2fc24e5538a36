// Package markup turns users' code and documents into HTML that can run no script.
package markup

import (
	"cmp"
	"html/template"
	"path"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// Span is some text in one colour. Class is the style sheet's name for that, or "".
type Span struct{ Class, Text string }

// Language colours code. The zero value leaves it plain.
type Language struct{ lexer chroma.Lexer }

// languages saves trying every lexer's patterns again.
var languages sync.Map

// LanguageOf tells a file's by its name.
func LanguageOf(file string) Language {
	name := path.Base(file)
	if ext := path.Ext(name); ext != "" && ext != name && ext != ".txt" { // CMakeLists.txt is no plain text
		name = "file" + ext
	}
	known, isKnown := languages.Load(name)
	if !isKnown {
		known = Language{lexers.Match(name)}
		languages.Store(name, known)
	}
	return known.(Language)
}

// Lines colours consecutive lines, which have no line feeds.
func (l Language) Lines(lines []string) [][]Span {
	coloured := make([][]Span, len(lines))
	for i, tokens := range l.tokens(lines) {
		for _, token := range tokens {
			if text := strings.TrimSuffix(token.Value, "\n"); text != "" && i < len(lines) {
				coloured[i] = append(coloured[i], Span{Class: classOf(token.Type), Text: text})
			}
		}
	}
	// What is shown must be the code, whatever a lexer has made of it.
	for i, line := range lines {
		if textOf(coloured[i]) != line {
			coloured[i] = []Span{{Text: line}}
		}
	}
	return coloured
}

func (l Language) tokens(lines []string) [][]chroma.Token {
	const mostBytes = 256 << 10 // more is minified, or data
	code := strings.Join(lines, "\n") + "\n"
	if l.lexer == nil || len(code) > mostBytes {
		return nil
	}
	tokens, err := chroma.Tokenise(chroma.Coalesce(l.lexer), &chroma.TokeniseOptions{State: "root"}, code)
	if err != nil {
		return nil
	}
	return chroma.SplitTokensIntoLines(tokens)
}

func textOf(spans []Span) string {
	var b strings.Builder
	for _, span := range spans {
		b.WriteString(span.Text)
	}
	return b.String()
}

var classes = map[chroma.TokenType]string{
	chroma.Keyword: "k", chroma.Comment: "c", chroma.LiteralString: "s", chroma.LiteralNumber: "n", chroma.KeywordConstant: "n",
	chroma.NameFunction: "f", chroma.NameClass: "f", chroma.NameDecorator: "f", chroma.GenericHeading: "f", chroma.GenericSubheading: "f",
	chroma.NameTag: "t", chroma.NameAttribute: "t", chroma.NameBuiltin: "t", chroma.KeywordType: "t",
}

func classOf(t chroma.TokenType) string {
	return cmp.Or(classes[t], classes[t.SubCategory()], classes[t.Category()])
}

// HTML returns the span as an element, or as text if it has no colour.
func (s Span) HTML() string {
	text := template.HTMLEscapeString(s.Text)
	if s.Class == "" {
		return text
	}
	return `<span class="` + s.Class + `">` + text + `</span>`
}
