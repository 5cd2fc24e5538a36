// Package conflicts forecasts where open work will not merge, with other open work or
// with its target. It touches no worktree, stores no object, and runs no command.
package conflicts

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Party is a work package that takes part in a conflict.
type Party struct {
	Mission string
	WP      status.Code
}

func (p Party) compare(other Party) int {
	return cmp.Or(strings.Compare(p.Mission, other.Mission), p.WP.Compare(other.WP))
}

// Conflict is between two work packages, or between one and its target.
type Conflict struct {
	Work   []Party
	Target string
	Paths  []string
	// Tasks is those missions of Work that are tasks.
	Tasks []string
}

// Around returns the conflicts among the open work of a mission, and of all that have a lane in this clone.
func Around(m *store.Mission) ([]Conflict, error) {
	own, err := openWork(m)
	if err != nil || len(own) == 0 {
		return nil, err
	}
	return InLanes(m.Store(), m)
}

// InLanes returns the conflicts among the open work of the missions that have a lane in this clone, and of any that are given.
func InLanes(s *store.Store, missions ...*store.Mission) ([]Conflict, error) {
	slugs, err := withLanes(s)
	if err != nil {
		return nil, err
	}
	find := finderIn(s)
	for _, slug := range slugs {
		if slices.ContainsFunc(missions, func(m *store.Mission) bool { return m.Slug == slug }) {
			continue
		}
		if other, err := find(slug); err == nil && other.Slug == slug { // one that cannot be read is for status to report
			missions = append(missions, other)
		}
	}
	return Among(s, missions)
}

// finderIn returns a FindAnywhere for many names. It lists the tasks only once, where each search for one would.
func finderIn(s *store.Store) func(slug string) (*store.Mission, error) {
	started := sync.OnceValues(s.Started)
	return func(slug string) (*store.Mission, error) {
		if s.Exists(slug) {
			return s.Find(slug)
		}
		names, _ := started() // the search fails likewise
		if i := slices.IndexFunc(names, func(name store.Name) bool { return name.Slug == slug }); i >= 0 {
			return s.Read(names[i])
		}
		return s.FindAnywhere(slug)
	}
}

// withLanes returns the missions that branches are named for.
func withLanes(s *store.Store) ([]string, error) {
	branches, err := s.Repo.Refs(git.BranchRef(places.LaneBranches))
	var slugs []string
	for name := range branches {
		if i := strings.LastIndex(name, "-lane-"); i > 0 {
			slugs = append(slugs, name[:i])
		}
	}
	slices.Sort(slugs)
	return slices.Compact(slugs), err
}

// Among returns the conflicts among the open work of some missions, in the order of the work.
func Among(s *store.Store, missions []*store.Mission) ([]Conflict, error) {
	var all []*work
	for _, m := range missions {
		open, err := openWork(m)
		if err != nil {
			return nil, err
		}
		all = append(all, open...)
	}
	if len(all) == 0 {
		return nil, nil
	}
	slices.SortFunc(all, func(a, b *work) int { return a.party().compare(b.party()) })
	known := recall(s)
	if !known.covers(all) {
		var err error
		if known, err = forecast(s, all, known); err != nil {
			return nil, err
		}
		known.save(s)
	}
	found := known.conflicts(all)
	markTasks(found, missions)
	return found, nil
}

func markTasks(found []Conflict, missions []*store.Mission) {
	isTask := map[string]bool{}
	for _, m := range missions {
		isTask[m.Slug] = m.Plan.Task
	}
	for i, c := range found {
		for _, party := range c.Work {
			if isTask[party.Mission] {
				found[i].Tasks = append(found[i].Tasks, party.Mission)
			}
		}
	}
}

// Of returns those conflicts that a work package takes part in.
func Of(all []Conflict, party Party) []Conflict {
	return slices.DeleteFunc(slices.Clone(all), func(c Conflict) bool { return !slices.Contains(c.Work, party) })
}
