package guard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/ownership"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// explain says whose each refused path is, and gives the command by which the work package could get it.
func explain(m *store.Mission, wp *plan.WP, paths []string) string {
	const mostShown = 20
	lines := []string{fmt.Sprintf("%s may not change %s:", wp.Code, text.Count(len(paths), "file"))}
	ways := waysIn{m: m, wp: wp}
	for _, path := range paths[:min(len(paths), mostShown)] {
		lines = append(lines, fmt.Sprintf("  %s, %s", text.Line(path), whose(m, path)))
		ways.add(path)
	}
	if len(paths) > mostShown {
		lines = append(lines, fmt.Sprintf("  and %d more", len(paths)-mostShown))
	}
	lines = append(lines, string(wp.Code)+" "+spell.Files(m, wp))
	return strings.Join(append(lines, ways.lines()...), "\n")
}

func whose(m *store.Mission, path string) string {
	owners, sharers := m.Plan.Owners(path, m.Board), m.Plan.Sharers(path, m.Board)
	switch {
	case len(owners) > 0:
		return "which belongs to " + text.List(plan.Codes(owners))
	case len(sharers) > 0:
		return "which is shared by " + text.List(plan.Codes(sharers))
	case m.Plan.Prefix.InSpecs(path):
		return "which is part of a mission's plan or log"
	}
	return "which no work package owns"
}

// waysIn sorts refused paths by what it takes to get them. It holds them as patterns.
type waysIn struct {
	m  *store.Mission
	wp *plan.WP

	free, shared []string
	owned        []ownedPaths
}

type ownedPaths struct {
	owners   []*plan.WP
	patterns []string
}

func (w *waysIn) add(path string) {
	pattern := ownership.Literal(path)
	owners := w.rivals(w.m.Plan.Owners(path, w.m.Board))
	sharers := w.rivals(w.m.Plan.Sharers(path, w.m.Board))
	involvesPlanning := w.wp.IsPlanning() || slices.ContainsFunc(owners, (*plan.WP).IsPlanning)
	switch {
	case w.m.Plan.Prefix.InSpecs(path):
	case len(owners)+len(sharers) == 0:
		w.free = append(w.free, pattern)
	case involvesPlanning: // that shares nothing
	case len(owners) == 0:
		w.shared = append(w.shared, pattern)
	default:
		w.addOwned(owners, pattern)
	}
}

func (w *waysIn) addOwned(owners []*plan.WP, pattern string) {
	i := slices.IndexFunc(w.owned, func(group ownedPaths) bool { return slices.Equal(group.owners, owners) })
	if i < 0 {
		i = len(w.owned)
		w.owned = append(w.owned, ownedPaths{owners: owners})
	}
	w.owned[i].patterns = append(w.owned[i].patterns, pattern)
}

// rivals returns those of the work packages that could be at work at the same time as ours.
func (w *waysIn) rivals(wps []*plan.WP) []*plan.WP {
	return slices.DeleteFunc(wps, func(other *plan.WP) bool {
		return w.m.Of(other).State.Final() || w.m.Plan.Permits(plan.Overlap{A: w.wp, B: other})
	})
}

func (w *waysIn) lines() []string {
	var lines []string
	if len(w.free) > 0 {
		lines = append(lines, "If it needs a file that no other work is using, take that on the record: "+spell.Own(w.m, w.wp, w.free...))
	}
	if len(w.shared) > 0 {
		lines = append(lines, "If it needs a file that others share, share it too: "+spell.Share(w.m, w.wp, w.shared...))
	}
	for _, group := range w.owned {
		lines = append(lines, spell.AskOwners(w.m, group.owners, w.wp, group.patterns...))
	}
	return lines
}
