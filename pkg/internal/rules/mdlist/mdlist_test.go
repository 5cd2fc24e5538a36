package mdlist

import (
	"strings"
	"testing"
)

func TestItems(t *testing.T) {
	for _, c := range []struct{ name, markdown, want string }{
		{name: "every kind of marker", markdown: "- a\n* b\n+ c\n1. d\n22) e\n-\tf", want: "a|b|c|d|e|f"},
		{name: "prose and rules are none", markdown: "# Title\n-not\n1.5 litres\n* * *\n---\n**bold**\n-\n", want: ""},
		{name: "boxes", markdown: "- [ ] a\n- [x] b\n- [X] c\n- [-] d\n- ~~e~~\n- [x](link)", want: "a|(b)|(c)|(d)|(~~e~~)|[x](link)"},
		{name: "a no-break space in a box", markdown: "- [\u00a0] a", want: "a"},
		{name: "a wrapped title", markdown: "- a long\n  title\n- b", want: "a long title|b"},
		{name: "all beneath is the body", markdown: "- a\n  - one\n    - two\n\n  More.\n\nProse.\n- b", want: "a: - one\n  - two\n\nMore.|b"},
		{name: "a tab indents too", markdown: "- a\n\t- one\n- b", want: "a: - one|b"},
		{name: "an indented list", markdown: "  - a\n  - b\n - c", want: "a|b|c"},
		{name: "code, comments and frontmatter", markdown: "---\ntags:\n- x\n---\n```\n- y\n```\n<!--\n- z\n-->\n- a", want: "a"},
		{name: "as Windows saves it", markdown: "\ufeff- a\r\n\r\n  b\r\n- c\r\n", want: "a: b|c"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for _, item := range Items([]byte(c.markdown)) {
				words := strings.TrimSuffix(item.Title+": "+item.Body, ": ")
				if item.Ticked {
					words = "(" + words + ")"
				}
				got = append(got, words)
			}
			if strings.Join(got, "|") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
