package spell

import (
	"cmp"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Files says what a work package may change, as in "owns a, and shares b".
func Files(m *store.Mission, wp *plan.WP) string {
	says := "owns " + cmp.Or(text.List(wp.Patterns(m.Board)), "nothing")
	if shared := wp.SharedPatterns(m.Board); len(shared) > 0 {
		says += ", and shares " + text.List(shared)
	}
	if given := wp.GivenPatterns(m.Board); len(given) > 0 {
		says += ", and has given away " + text.List(given)
	}
	return says
}

// Own returns the command by which a work package takes some patterns for itself.
func Own(m *store.Mission, wp *plan.WP, patterns ...string) string {
	return onPatterns(m, m.Command("own", "add", "--wp", string(wp.Code)), patterns)
}

// Share returns the command by which a work package shares some patterns.
func Share(m *store.Mission, wp *plan.WP, patterns ...string) string {
	return onPatterns(m, m.Command("own", "share", "--wp", string(wp.Code)), patterns)
}

// Give returns the command by which a work package hands some patterns to another.
func Give(m *store.Mission, from, to *plan.WP, patterns ...string) string {
	return onPatterns(m, m.Command("own", "give", "--wp", string(from.Code), "--to", string(to.Code)), patterns)
}

func onPatterns(m *store.Mission, command string, patterns []string) string {
	return command + " -- " + text.Command(m.Plan.Prefix.AllTyped(patterns)...)
}

// AskOwners explains how a work package can get files that others own.
func AskOwners(m *store.Mission, owners []*plan.WP, asker *plan.WP, patterns ...string) string {
	var lines []string
	for _, owner := range owners {
		decider := "Whoever plans or takes " + string(owner.Code)
		if agent := m.Of(owner).Agent; agent != "" {
			decider = text.Line(string(agent)) + ", who holds " + string(owner.Code) + ","
		}
		lines = append(lines, decider+" can share or give that:", "  "+Share(m, owner, patterns...), "  "+Give(m, owner, asker, patterns...))
	}
	lines = append(lines, "Once it is shared, join in: "+Share(m, asker, patterns...))
	return strings.Join(lines, "\n")
}

// CatchUp returns the command that brings a work package's lane up to date.
func CatchUp(m *store.Mission, wp *plan.WP) string { return On(m, wp, "catch-up") }
