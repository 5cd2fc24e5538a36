// Package owners says whose files work of other missions has entered.
package owners

import (
	"maps"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/cache"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/stack"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Entry is the paths of a change that one work package of another mission owns.
type Entry struct {
	Mission *store.Mission
	WP      *plan.WP
	Paths   []string
}

// Elsewhere returns the unfinished work outside a mission that owns some of the paths, and lands on the same branch.
func Elsewhere(m *store.Mission, paths []string) ([]Entry, error) {
	missions, err := openMissions(m.Store())
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, other := range Rivals(m, missions) {
		for _, wp := range other.Plan.WPs {
			scope := other.Plan.Scope(wp, other.Board, nil)
			owned := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !scope.Owns(path) })
			if len(owned) > 0 && !other.Of(wp).State.Final() {
				entries = append(entries, Entry{Mission: other, WP: wp, Paths: owned})
			}
		}
	}
	return entries, nil
}

// Rivals returns those of the missions whose work may conflict with that of m: they
// land on the same branch, and m is not built on them.
func Rivals(m *store.Mission, missions []*store.Mission) []*store.Mission {
	beneath, _ := stack.Beneath(m) // whatever needs those says what is wrong
	return slices.DeleteFunc(slices.Clone(missions), func(other *store.Mission) bool {
		isBeneath := slices.ContainsFunc(beneath, func(task *store.Mission) bool { return task.ID == other.ID })
		return other.ID == m.ID || other.Plan.Target != m.Plan.Target || isBeneath
	})
}

// openMissions returns those that have a ref and unfinished work. The commit hook asks, and
// finished missions pile up, so the commits of their refs are remembered and not read again.
func openMissions(s *store.Store) ([]*store.Mission, error) {
	refs, err := s.Repo.Refs(places.MissionRefs)
	if err != nil {
		return nil, err
	}
	file := cache.File{CommonDir: s.Repo.CommonDir, Name: places.FinishedCache, Key: "finished 1"}
	known := map[string]git.OID{}
	file.Read(&known)

	finished := map[string]git.OID{}
	var open []*store.Mission
	for _, id := range slices.Sorted(maps.Keys(refs)) {
		if known[id] == refs[id] {
			finished[id] = refs[id]
			continue
		}
		m, err := s.FindAnywhere(id)
		switch {
		case err != nil: // status reports it
		case m.Open() || m.Behind:
			open = append(open, m)
		default:
			finished[id] = m.Ref()
		}
	}
	if !maps.Equal(finished, known) {
		file.Write(finished)
	}
	return open, nil
}
