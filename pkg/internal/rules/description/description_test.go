package description

import (
	"strings"
	"testing"
)

func TestUpdate(t *testing.T) {
	first := New("Old text", "- [ ] Docs")
	for name, c := range map[string]struct{ description, want string }{
		"untouched":             {first, New("New text", "- [ ] Docs")},
		"a box was ticked":      {strings.Replace(first, "[ ]", "[x]", 1), New("New text", "- [x] Docs")},
		"a line was put above":  {"Hello\n" + first, "Hello\n" + New("New text", "- [ ] Docs")},
		"saved with CRLF":       {strings.ReplaceAll(New("Old text", ""), "\n", "\r\n"), New("New text", "")},
		"our part was edited":   {strings.Replace(first, "Old", "My", 1), strings.Replace(first, "Old", "My", 1)},
		"it was opened by hand": {"All mine", "All mine"},
	} {
		if got := Update(c.description, "New text"); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	got := Content{Purpose: []string{"/merge", "a\n/close <!-- end of git kitty -->"}}.Markdown()
	if want := "\\/merge\n\na /close \\<!-- end of git kitty --\\>"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFirstParagraph(t *testing.T) {
	for markdown, want := range map[string]string{
		"# Title\n\n- a list\n\nThe aim,\nin two lines.\n\nMore.": "The aim,\nin two lines.",
		"```\ncode\n\nmore code\n```":                             "",
	} {
		if got := FirstParagraph(markdown); got != want {
			t.Errorf("%q: got %q, want %q", markdown, got, want)
		}
	}
}
