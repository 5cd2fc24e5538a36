package plan_test

import (
	"fmt"
	"testing"

	"github.com/git-kitty/git-kitty/pkg/plan"
)

func TestALaneIsAChain(t *testing.T) {
	for _, c := range []struct{ name, plan, want string }{
		{"unrelated work", "WP01 a, WP02 b", "a b"},
		{"a dependency without overlap", "WP01 a, WP02 b <WP01", "a b"},
		{"a dependency with overlap", "WP01 a, WP02 a <WP01", "a a"},
		{"against the order of the codes", "WP01 a <WP02, WP02 a", "a a"},
		{"one of two continues the lane", "WP01 a b, WP02 a <WP01, WP03 b <WP01", "a a b"},
		{"one of two lanes is continued", "WP01 a, WP02 b, WP03 a b <WP01 <WP02", "a b a"},
		{"a dependency through another", "WP01 a, WP02 b <WP01, WP03 a <WP02", "a b a"},
		{"overlap with an earlier one of the lane", "WP01 a b, WP02 a <WP01, WP03 b <WP02", "a a a"},
		{"sharers", "WP01 ~a, WP02 ~a", "a b"},
		{"sharers in order", "WP01 ~a, WP02 ~a <WP01", "a b"},
		{"sharers after the owner", "WP01 a, WP02 ~a <WP01, WP03 ~a <WP01", "a a b"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var m mission
			m.finalize(t, list(c.plan)...)
			if got := m.lanes(); got != c.want {
				t.Errorf("got the lanes %q, want %q", got, c.want)
			}
		})
	}
}

func TestLanesInANewPlan(t *testing.T) {
	for _, c := range []struct{ name, first, board, second, want string }{
		{
			name:  "started work keeps its lane",
			first: "WP01 a b, WP03 b <WP01", board: "approved in_progress",
			second: "WP01 a b, WP02 a <WP01, WP03 b <WP01", want: "a b a",
		},
		{
			name:  "so does claimed work",
			first: "WP01 a, WP02 b", board: "planned claimed",
			second: "WP01 a, WP02 a b <WP01", want: "a b",
		},
		{
			name:  "planned work joins what it now overlaps",
			first: "WP01 a, WP02 b", board: "in_progress planned",
			second: "WP01 a, WP02 a b <WP01", want: "a a",
		},
		{
			name:  "planned work leaves what it no longer needs",
			first: "WP01 a, WP02 a <WP01", board: "in_progress planned",
			second: "WP01 ~a, WP02 ~a", want: "a b",
		},
		{
			name:  "of two lanes it continues the one that it had",
			first: "WP01 a, WP02 b, WP03 b <WP02", board: "planned planned planned",
			second: "WP01 a, WP02 b, WP03 a b <WP01 <WP02", want: "a b b",
		},
		{
			name:  "landed work has no lane to continue",
			first: "WP01 a", board: "done",
			second: "WP01 a, WP02 a <WP01", want: "a b",
		},
		{
			name:  "a dropped lane's name is not given again",
			first: "WP01 a, WP02 b", board: "planned planned",
			second: "WP01 a, WP03 c", want: "a c",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			var m mission
			m.finalize(t, list(c.first)...)
			m.moveAll(c.board)
			m.finalize(t, list(c.second)...)
			if got := m.lanes(); got != c.want {
				t.Errorf("got the lanes %q, want %q", got, c.want)
			}
		})
	}
}

func TestTheLongestChainStartsFirst(t *testing.T) {
	for _, c := range []struct{ name, plan, board, want string }{
		{"equals go by their codes", "WP01 a, WP02 b", "", "[WP01 WP02]"},
		{"length before breadth", "WP01 a, WP02 b <WP01, WP03 c <WP01, WP04 d <WP01, WP05 e, WP06 f <WP05, WP07 g <WP06", "", "[WP05 WP01]"},
		{"breadth among equal lengths", "WP01 a, WP02 b <WP01, WP03 c, WP04 d <WP03, WP05 e <WP03", "", "[WP03 WP01]"},
		{"canceled work does not count", "WP01 a, WP02 b, WP03 c <WP02", "planned planned canceled", "[WP01 WP02]"},
		{"nor does what is behind", "WP01 a, WP02 b <WP01, WP03 c, WP04 d <WP03", "approved", "[WP03 WP02]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var m mission
			m.finalize(t, list(c.plan)...)
			m.moveAll(c.board)
			if got := fmt.Sprint(plan.Codes(m.plan.Startable(m.board))); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
