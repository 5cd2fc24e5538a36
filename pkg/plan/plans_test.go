package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// mission is a pinned plan and its board. The zero value has neither yet.
type mission struct {
	plan  *plan.Plan
	board *status.Board
}

// try compiles work packages as the plan that follows the mission's. Each is its
// code, then any of: a pattern that it owns, ~a.go for one that it shares, and <WP01 for a dependency.
func (m mission) try(specs ...string) (*plan.Compiled, error) {
	files := map[string][]byte{}
	for _, spec := range specs {
		words := strings.Fields(spec)
		var owned, shared, needs []string
		for _, word := range words[1:] {
			switch word[0] {
			case '~':
				shared = append(shared, "'"+word[1:]+"'")
			case '<':
				needs = append(needs, word[1:])
			default:
				owned = append(owned, "'"+word+"'")
			}
		}
		files["tasks/"+words[0]+".md"] = fmt.Appendf(nil,
			"---\nexecution_mode: code_change\nowned_files: [%s]\nshared_files: [%s]\ndependencies: [%s]\n---\n",
			strings.Join(owned, ", "), strings.Join(shared, ", "), strings.Join(needs, ", "))
	}
	setting := plan.Setting{Previous: m.plan, Board: m.board, Tree: emptyTree{}, NewID: newID}
	if m.board == nil {
		setting.Board = status.Reduce(nil)
	}
	meta := plan.Meta{ID: "01KJW0AA00B1C2D3E4F5G6H7J8", Slug: "m", Target: "main"}
	return plan.Read(plan.Folder{Path: "m", Meta: meta, Files: files}).Compile(setting)
}

var idsGiven int

func newID() status.ID {
	idsGiven++
	return status.ID(fmt.Sprint("NEW", idsGiven))
}

// finalize is try for a plan that must pass, and pins it.
func (m *mission) finalize(t *testing.T, specs ...string) *plan.Compiled {
	t.Helper()
	c, err := m.try(specs...)
	if err != nil {
		t.Fatalf("%q: %v", specs, err)
	}
	m.plan, m.board = c.Plan, c.Board
	return c
}

// move puts a work package in a state, and returns its standing.
func (m *mission) move(code status.Code, state status.State) *status.Standing {
	st := &status.Standing{State: state}
	if state != status.Planned && state != status.Claimed && state != status.Canceled {
		st.StartedAt = "2026-01-01"
	}
	m.board.Standings[m.plan.WP(code).ID] = st
	return st
}

// moveAll takes the states of the work packages in the order of their codes, as in "approved planned".
func (m *mission) moveAll(states string) {
	for i, state := range strings.Fields(states) {
		m.move(m.plan.WPs[i].Code, status.State(state))
	}
}

// lanes reads as "a a b": each work package's lane, in the order of their codes.
func (m *mission) lanes() string {
	var names []string
	for _, wp := range m.plan.WPs {
		names = append(names, strings.TrimPrefix(string(wp.Lane), "lane-"))
	}
	return strings.Join(names, " ")
}

func list(specs string) []string { return strings.Split(specs, ", ") }
