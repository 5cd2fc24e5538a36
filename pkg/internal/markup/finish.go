package markup

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/alecthomas/chroma/v2/lexers"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// DiagramPage draws the Mermaid diagram that is in its address.
const DiagramPage = "/assets/diagram/"

// finisher adds to a sanitised document what only we may put there.
type finisher struct {
	Setting
	anchors map[string]bool
}

func (f finisher) finish(n *html.Node) {
	switch n.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		if attribute(n, "id") == "" {
			set(n, "id", f.freeAnchor(Anchor(textIn(n))))
		}
	case atom.A:
		f.relink(n, "href", false)
	case atom.Img:
		f.relink(n, "src", true)
		linkIfElsewhere(n)
	case atom.Input:
		f.finishBox(n)
	case atom.Code:
		finishCode(n)
	}
}

// Anchor returns GitHub's for a heading.
func Anchor(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-', unicode.In(r, unicode.Letter, unicode.Mark, unicode.Nd, unicode.Nl, unicode.Pc):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

func (f finisher) freeAnchor(wanted string) string {
	anchor := wanted
	for n := 1; f.anchors[anchor]; n++ {
		anchor = fmt.Sprintf("%s-%d", wanted, n)
	}
	f.anchors[anchor] = true
	return anchor
}

func (f finisher) relink(n *html.Node, key string, isEmbedded bool) {
	address, err := url.Parse(attribute(n, key))
	if err != nil || address.Scheme != "" || address.Host != "" || address.Path == "" {
		return
	}
	anchor := &url.URL{Fragment: address.Fragment}
	set(n, key, f.Link(address.Path, isEmbedded)+anchor.String())
}

// linkIfElsewhere names a picture that is on another site, since no page uses the network.
func linkIfElsewhere(n *html.Node) {
	source := attribute(n, "src")
	if address, err := url.Parse(source); err != nil || address.Host == "" {
		return
	}
	n.AppendChild(&html.Node{Type: html.TextNode, Data: cmp.Or(attribute(n, "alt"), source)})
	n.Data, n.DataAtom, n.Attr = "a", atom.A, []html.Attribute{{Key: "href", Val: source}}
	if n.Parent.DataAtom == atom.A {
		n.Data, n.DataAtom, n.Attr = "span", atom.Span, nil
	}
}

func (f finisher) finishBox(n *html.Node) {
	set(n, "type", "checkbox")
	set(n, "disabled", "")
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(textIn(n.Parent), isSeparator)
	if len(words) > 0 && slices.Contains(f.Done, words[0]) {
		set(n, "checked", "")
	}
}

func finishCode(n *html.Node) {
	name, hasLanguage := strings.CutPrefix(attribute(n, "class"), "language-")
	if !hasLanguage || n.Parent == nil || n.Parent.DataAtom != atom.Pre {
		return
	}
	code := strings.TrimSuffix(textIn(n), "\n")
	if name == "mermaid" {
		// The frame has an origin of its own, so nothing in a diagram can reach the page. It shows once it has been drawn.
		frame := &html.Node{Type: html.ElementNode, Data: "iframe", DataAtom: atom.Iframe, Attr: []html.Attribute{
			{Key: "class", Val: "diagram"}, {Key: "title", Val: "Diagram"}, {Key: "sandbox", Val: "allow-scripts"},
			{Key: "src", Val: DiagramPage + "#" + url.PathEscape(code)},
		}}
		n.Parent.Parent.InsertBefore(frame, n.Parent)
		return
	}
	for n.FirstChild != nil {
		n.RemoveChild(n.FirstChild)
	}
	var coloured strings.Builder
	for _, line := range (Language{lexers.Get(name)}).Lines(strings.Split(code, "\n")) {
		for _, span := range line {
			coloured.WriteString(span.HTML())
		}
		coloured.WriteByte('\n')
	}
	n.AppendChild(&html.Node{Type: html.RawNode, Data: coloured.String()})
}

func textIn(n *html.Node) string {
	var b strings.Builder
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode {
			b.WriteString(inner.Data)
		}
	}
	return b.String()
}

func attribute(n *html.Node, key string) string {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key }); i >= 0 {
		return n.Attr[i].Val
	}
	return ""
}

func set(n *html.Node, key, value string) {
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key })
	n.Attr = append(n.Attr, html.Attribute{Key: key, Val: value})
}
