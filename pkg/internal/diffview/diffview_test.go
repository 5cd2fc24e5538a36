package diffview_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/pkg/internal/diffview"
)

func hunkOf(t *testing.T, name, header, body string) diffview.Hunk {
	t.Helper()
	files, err := diffview.Parse(fmt.Sprintf("diff --git a/%s b/%[1]s\n--- a/%[1]s\n+++ b/%[1]s\n@@ %s @@\n%s", name, header, body))
	if err != nil || len(files) != 1 {
		t.Fatalf("%d files, and %v", len(files), err)
	}
	return files[0].Hunks(false)[0]
}

func TestLinesAreNumberedAndPaired(t *testing.T) {
	var rows []string
	for _, pair := range hunkOf(t, "f", "-3,5 +7,5", " a\n-b\n-c\n+d\n e\n-f\n+g\n+h\n").Pairs() {
		row := "_"
		if pair.Old != nil {
			row = fmt.Sprint(pair.Old.Old, pair.Old.HTML())
		}
		if pair.New != nil {
			row += fmt.Sprint("|", pair.New.New, pair.New.HTML())
		}
		rows = append(rows, row)
	}
	if got, want := strings.Join(rows, " "), "3a|7a 4b|8d 5c 6e|9e 7f|10g _|11h"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestALineShowsWhatChangedInIt(t *testing.T) {
	for _, c := range []struct{ name, before, after, want string }{
		{"f", "let total = größe + 1", "let total = größte + 1", "let total = <mark>größte</mark> + 1"},
		{"f", "nothing alike", "quite different", "quite different"},
		{"f", "a < b", "a <= b", "a &lt;<mark>=</mark> b"},
		{"f", "same", "same\r", "same<mark>␍</mark>"},
		{"f", "one\r", "two\r", "two"},
		{"f", "x", "if admin\u202e", "if admin‹U+202E›"},
		{"f", "x", "caf\xe9", "caf\uFFFD"},
		{"f.go", `return "a b"`, `return "a c"`, `<span class="k">return</span> <span class="s">&#34;a </span><mark><span class="s">c</span></mark><span class="s">&#34;</span>`},
	} {
		hunk := hunkOf(t, c.name, "-1 +1", "-"+c.before+"\n+"+c.after+"\n")
		if got := string(hunk.Lines[1].HTML()); got != c.want {
			t.Errorf("%q after %q is %s, want %s", c.after, c.before, got, c.want)
		}
	}
}
