package plan_test

import (
	"fmt"
	"testing"
)

func TestWidth(t *testing.T) {
	for _, c := range []struct {
		name, plan, board string
		rounds, widest    int
		bottlenecks       string
	}{
		{name: "sharers", plan: "WP01 ~a, WP02 ~a, WP03 ~a", rounds: 1, widest: 3, bottlenecks: "[]"},
		{name: "order that no file forces", plan: "WP01 a, WP02 b <WP01, WP03 c <WP01", rounds: 2, widest: 2, bottlenecks: "[]"},
		{
			name: "the worst file is first", plan: "WP01 a z, WP02 a z <WP01, WP03 z <WP02",
			rounds: 3, widest: 1, bottlenecks: "[{z [WP01 WP02 WP03]} {a [WP01 WP02]}]",
		},
		{
			name: "the narrower pattern is named", plan: "WP01 src/**, WP02 ~src/a.go <WP01",
			rounds: 2, widest: 1, bottlenecks: "[{src/a.go [WP01 WP02]}]",
		},
		{
			name: "five files at most", plan: "WP01 a b c d e f, WP02 a b c d e f <WP01",
			rounds: 2, widest: 1, bottlenecks: "[{a [WP01 WP02]} {b [WP01 WP02]} {c [WP01 WP02]} {d [WP01 WP02]} {e [WP01 WP02]}]",
		},
		{
			name: "approved work takes no round", plan: "WP01 a, WP02 a <WP01, WP03 b", board: "approved",
			rounds: 1, widest: 2, bottlenecks: "[]",
		},
		{name: "nothing is left", plan: "WP01 a, WP02 b", board: "done canceled", bottlenecks: "[]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var m mission
			m.finalize(t, list(c.plan)...)
			m.moveAll(c.board)
			w := m.finalize(t, list(c.plan)...).Width
			if w.Rounds != c.rounds || w.Widest != c.widest {
				t.Errorf("got %d rounds of up to %d, want %d of up to %d", w.Rounds, w.Widest, c.rounds, c.widest)
			}
			if got := fmt.Sprint(w.Bottlenecks); got != c.bottlenecks {
				t.Errorf("got the bottlenecks %s, want %s", got, c.bottlenecks)
			}
		})
	}
}
