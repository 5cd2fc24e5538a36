package markup

import (
	"bytes"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Setting is what a document's page knows of it.
type Setting struct {
	// Link returns the address of a path that the document names. isEmbedded is set for a picture.
	Link func(path string, isEmbedded bool) string
	// Done has the subtasks whose boxes are ticked, whatever the document says.
	Done []string
}

var markdown = goldmark.New(
	goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()), // all of it goes through policy
	goldmark.WithExtensions(extension.Strikethrough, extension.TaskList, extension.Linkify, extension.Footnote,
		extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))), // pages forbid inline styles
)

var elements = strings.Fields(`a abbr b blockquote br caption cite code dd del details div dl dt em figcaption figure h1 h2 h3 h4 h5 h6
	hr i img input ins kbd li mark ol p picture pre q s samp small source span strike strong sub summary sup table tbody td tfoot th thead tr tt ul var`)

var policy = func() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowStandardURLs()
	p.AllowElements(slices.DeleteFunc(slices.Clone(elements), func(name string) bool { return name == "input" || name == "source" })...)
	p.AllowAttrs("id", "title", "align").Globally()
	p.AllowAttrs("href", "name").OnElements("a")
	p.AllowAttrs("src", "alt", "width", "height").OnElements("img")
	p.AllowAttrs("colspan", "rowspan").OnElements("td", "th")
	p.AllowAttrs("start").OnElements("ol")
	p.AllowAttrs("open").OnElements("details")
	p.AllowAttrs("class").Matching(regexp.MustCompile(`^language-[\w+#-]+$`)).OnElements("code")
	p.AllowAttrs("class").Matching(regexp.MustCompile(`^footnotes$`)).OnElements("div")
	p.AllowAttrs("type").Matching(regexp.MustCompile(`^checkbox$`)).OnElements("input")
	p.AllowAttrs("checked").OnElements("input")
	return p
}()

var tagStart = regexp.MustCompile(`</?([A-Za-z][\w-]*)`)

// keepAsText escapes the tags that we do not show, since most are words such as <name> or List<T>.
func keepAsText(tag []byte) []byte {
	if slices.Contains(elements, strings.ToLower(strings.TrimLeft(string(tag), "</"))) {
		return tag
	}
	return append([]byte("&lt;"), tag[1:]...)
}

// Document renders Markdown much as GitHub does.
func Document(source string, setting Setting) (template.HTML, error) {
	var unsafe bytes.Buffer
	if err := markdown.Convert([]byte(source), &unsafe); err != nil {
		return "", err
	}
	safe := policy.SanitizeBytes(tagStart.ReplaceAllFunc(unsafe.Bytes(), keepAsText))

	// Parsed on its own, it cannot close an element of the page either.
	root := &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div}
	nodes, err := html.ParseFragment(bytes.NewReader(safe), root)
	if err != nil {
		return "", err
	}
	for _, node := range nodes {
		root.AppendChild(node)
	}
	f := finisher{Setting: setting, anchors: map[string]bool{}}
	for _, node := range slices.Collect(root.Descendants()) {
		f.finish(node)
	}
	var out strings.Builder
	for node := range root.ChildNodes() {
		if err := html.Render(&out, node); err != nil {
			return "", err
		}
	}
	return template.HTML(out.String()), nil
}
