package sides

import (
	"strings"
	"testing"
)

// text makes a file of words, one on each line. < = and > are conflict markers.
func text(words string) string {
	lines := strings.Fields(words)
	for i, word := range lines {
		if strings.Contains("<=>", word) {
			lines[i] = strings.Repeat(word, MarkerSize)
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

func TestLost(t *testing.T) {
	const (
		base   = "1 2 3 4 5"
		theirs = "t1 2 t3 4 t5"
		marked = "< o1 = t1 > 2 < o3 = t3 > o4 t5"
	)
	for _, c := range []struct {
		name, marked, resolved string
		ours, theirs           bool
	}{
		{"both kept", marked, "o1 t1 2 o3 t3 o4 t5", false, false},
		{"both written anew", marked, "x 2 y o4 t5", false, false},
		{"ours taken", marked, "o1 2 o3 o4 t5", false, true},
		{"theirs taken", marked, "t1 2 t3 o4 t5", true, false},
		{"ours taken once, beside other edits", marked, "o1 edited y o4 t5", false, true},
		{"one of each", marked, "o1 2 t3 o4 t5", true, true},
		{"our line that did not conflict is gone", marked, "x 2 y 4 t5", true, false},
		{"their line that did not conflict is gone", marked, "x 2 y o4 5", false, true},
		{"ours taken, and edited", marked, "o1,x 2 o3,t3 o4 t5", false, true},
		{"theirs taken, and edited", marked, "t1,x 2 o3,t3 o4 t5", true, false},
		{"both put on one line", marked, "o1,t1 2 t3,o3,x o4 t5", false, false},
		{"a word that both had is no trace of theirs", "< 1,new,o1 = 1,new,t1 > 2", "1,new,o1,x 2", false, true},
		{"they deleted it, and it stays", "< o1 = > 2", "o1 2", false, true},
		{"they deleted it, and it goes", "< o1 = > 2", "2", true, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			gotOurs, gotTheirs := Lost(File{Base: text(base), Theirs: text(theirs), Marked: text(c.marked), Resolved: text(c.resolved)})
			if gotOurs != c.ours || gotTheirs != c.theirs {
				t.Errorf("lost ours %v and theirs %v, want %v and %v", gotOurs, gotTheirs, c.ours, c.theirs)
			}
		})
	}
}
