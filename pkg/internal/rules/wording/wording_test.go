package wording_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/pkg/internal/rules/wording"
)

func TestWorkGetsAConventionalSubject(t *testing.T) {
	for _, c := range []struct {
		title    string
		commits  []string
		planning bool
		want     string
	}{
		{title: "Add a cart.", want: "feat: add a cart"},
		{title: "Fix the login", want: "fix: fix the login"},
		{title: "OAuth for admins", want: "feat: implement OAuth for admins"},
		{title: "Übersicht", want: "feat: übersicht"},
		{title: "perf(db): Use an index", commits: []string{"feat: x"}, want: "perf(db): use an index"},
		{title: "Cart", commits: []string{"wip", "test: a", "fix(cart): b", "docs: c"}, want: "fix(cart): cart"},
		{title: "Cart", commits: []string{"feat: a", "refactor!: b"}, want: "refactor!: cart"},
		{title: "Research", planning: true, want: "docs: research"},
		{title: "...", want: "feat: do the work"},
	} {
		var m wording.Message
		m.Type, m.Summary = wording.OfWork(c.title, c.commits, c.planning)
		if got := wording.DefaultTemplate.Render(m); got != c.want {
			t.Errorf("%q with %q gives %q, want %q", c.title, c.commits, got, c.want)
		}
	}
}

func TestLongMessagesFitAndLoseNoWord(t *testing.T) {
	for _, long := range []string{strings.Repeat("word ", 60) + "end", strings.Repeat("x", 250), strings.Repeat("😀", 120)} {
		message := wording.DefaultTemplate.Render(wording.Message{Type: "feat", Summary: long})
		for line := range strings.Lines(message) {
			if width := len([]rune(strings.TrimSpace(line))) + strings.Count(line, "😀"); width > 100 {
				t.Errorf("a line is %d wide: %s", width, line)
			}
		}
		_, body, _ := strings.Cut(message, "\n\n")
		squeeze := strings.NewReplacer(" ", "", "\n", "").Replace
		if squeeze(body) != squeeze(long) {
			t.Errorf("the body lacks some of the summary: %s", message)
		}
	}
}

func TestUsersTextIsNoTemplate(t *testing.T) {
	got := wording.Template("{wp}: {title}").Render(wording.Message{WP: "WP01", Title: "Show {mission}", Mission: "m"})
	if got != "WP01: Show {mission}" {
		t.Errorf("got %q", got)
	}
}

func TestTemplatesHaveOnlyOurPlaceholders(t *testing.T) {
	for template, isValid := range map[wording.Template]bool{
		"": true, "[{mission}] {summary}": true, "{subject}": false, "{{.Title}}": false, "{{title}}": false,
	} {
		if err := template.Check(); (err == nil) != isValid {
			t.Errorf("%q gives %v", template, err)
		}
	}
}

func TestASquashKeepsWhatItsCommitsSaid(t *testing.T) {
	for _, c := range []struct {
		messages []string
		body     string
		trailers []string
	}{
		{[]string{"feat: a\n\nWhy.\n\nRefs: #1\n"}, "Why.", []string{"Refs: #1"}},
		{[]string{"One", "Two\n\nWhy."}, "* One\n* Two\n\nWhy.", nil},
		{[]string{"One\n\nRefs: #1", "Two\n\nrefs: #1\nFixes: #2\n  and #3"}, "* One\n* Two", []string{"Refs: #1", "Fixes: #2\n  and #3"}},
		{[]string{"One\n\nKitty-WP: WP09"}, "* One", nil},
	} {
		body, trailers := wording.Squashed("feat: a", c.messages)
		if body != c.body || !slices.Equal(trailers, c.trailers) {
			t.Errorf("%q gives %q and %q, want %q and %q", c.messages, body, trailers, c.body, c.trailers)
		}
	}
}
