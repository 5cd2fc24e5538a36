package plan

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/git-kitty/git-kitty/pkg/status"
)

// Mermaid draws the graph as a flowchart: a box for each lane, and thick arrows along the critical path.
func (p *Plan) Mermaid(b *status.Board) string {
	var out strings.Builder
	out.WriteString("flowchart LR\n")
	node := func(indent string, code status.Code) {
		fmt.Fprintf(&out, "%s%s[\"%s %s<br/>%s\"]\n", indent, code, code, mermaidText(p.WP(code).Title), b.Of(code).State)
	}
	for i, lane := range p.Lanes() {
		fmt.Fprintf(&out, "  subgraph lane%d[\"%s\"]\n", i, lane.ID)
		for _, code := range lane.WPs {
			node("    ", code)
		}
		out.WriteString("  end\n")
	}
	critical := p.CriticalPath(b)
	for _, wp := range p.WPs {
		if wp.IsPlanning() {
			node("  ", wp.Code)
		}
	}
	for _, wp := range p.WPs {
		for _, dep := range p.Needs(wp) {
			arrow := "-->"
			if i := slices.Index(critical, wp); i > 0 && critical[i-1] == dep {
				arrow = "==>"
			}
			fmt.Fprintf(&out, "  %s %s %s\n", dep.Code, arrow, wp.Code)
		}
	}
	return out.String()
}

// mermaidText writes all that could be markup as entity codes.
func mermaidText(s string) string {
	var out strings.Builder
	for _, r := range strings.Join(strings.Fields(s), " ") {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .,-/", r) {
			out.WriteRune(r)
		} else if unicode.IsGraphic(r) {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
