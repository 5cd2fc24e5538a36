package sides

import "testing"

func TestHasAddition(t *testing.T) {
	for _, c := range []struct {
		name, text, before, after, marked string
		want                              bool
	}{
		{"after another's line", "1 x a", "1", "1 a", "1 < x = > a", true},
		{"between others' lines", "1 x a y", "1", "1 a", "1 < x a y = a >", true},
		{"only another's line", "1 x", "1", "1 a", "1 < x = a >", false},
		{"in one place of two", "1 x a 2", "1 2", "1 a 2 b", "1 < x = > a 2 b", false},
		{"the change also deletes", "a x", "1", "a", "a < x = >", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := HasAddition(text(c.text), text(c.before), text(c.after), text(c.marked)); got != c.want {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}

func TestWithoutRemoved(t *testing.T) {
	for _, c := range []struct{ name, base, ours, theirs, union, want string }{
		{"both add", "1", "1 o", "1 t", "1 o t", "1 o t"},
		{"we remove what they write beside", "1 2", "1", "1 2 t", "1 2 t", "1 t"},
		{"they remove what we write beside", "1 2", "1 2 o", "1", "1 2 o", "1 o"},
		{"both edit one line", "1 2", "1 o", "1 t", "1 o t", "1 o t"},
		{"they add again what we remove", "1 2", "1", "1 2 t 2", "1 2 t 2", "1 2 t 2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := WithoutRemoved(text(c.union), text(c.base), text(c.ours), text(c.theirs)); got != text(c.want) {
				t.Errorf("got %q, want %q", got, text(c.want))
			}
		})
	}
}
