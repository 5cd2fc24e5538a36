package git

import (
	"strings"
	"testing"
)

func TestUnion(t *testing.T) {
	text := func(words string) []byte { return []byte(strings.ReplaceAll(words, " ", "\n") + "\n") }
	for _, c := range []struct{ name, base, ours, theirs, want string }{
		{"both add at one place", "1", "1 o", "1 t", "1 o t"},
		{"both add on each side of a line", "1", "o1 1 o2", "t1 1 t2", "o1 t1 1 o2 t2"},
		{"both add to two short sections", "A 1 B 2", "A o1 1 B o2 2", "A t1 1 B t2 2", "A o1 t1 1 B o2 t2 2"},
		{"their additions begin alike", "1", "1 x o", "1 x t", "1 x o t"},
		{"their additions end alike", "1", "1 o x", "1 t x", "1 o t x"},
		{"their additions share a block", "1", "1 o1 w x y z o2", "1 t1 w x y z t2", "1 o1 t1 w x y z o2 t2"},
		{"entries of several lines stay whole", "1", "1 O - o", "1 T - t", "1 O - o T - t"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := Texts{Base: text(c.base), Ours: text(c.ours), Theirs: text(c.theirs)}.Union()
			if err != nil || string(got) != string(text(c.want)) {
				t.Errorf("got %q and %v, want %q", got, err, text(c.want))
			}
		})
	}
}
