package store

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// InCommits returns the missions whose plans we pinned, from their refs and from
// the logs in the given commits. It needs no checkout and no target branch, as a
// server or a CI job has neither; the first commit stands in for the target.
func (s *Store) InCommits(commits ...git.OID) ([]*Mission, error) {
	started, err := s.Started()
	if err != nil {
		return nil, err
	}
	found := map[string]*Mission{}
	for _, name := range started {
		h, err := s.readHead(name.ID)
		if err != nil {
			return nil, err
		}
		found[name.Slug] = &Mission{ID: name.ID, Slug: name.Slug, head: *h}
	}
	for _, commit := range commits {
		if err := s.gatherLogs(commit, found); err != nil {
			return nil, err
		}
	}
	var missions []*Mission
	for _, slug := range slices.Sorted(maps.Keys(found)) {
		m := found[slug]
		if m.head.Plan == "" && m.copies == nil {
			continue
		}
		m.store, m.Tip = s, commits[0]
		if err := m.reduce(); err != nil {
			return nil, err
		}
		for _, problem := range m.Damage {
			if problem.Code == fault.LogLineEdited {
				s.Note(fault.Warn(problem.Code, "%s", problem.Message))
			}
		}
		m.events, m.copies = nil, nil // only the state is wanted
		missions = append(missions, m)
	}
	return missions, nil
}

// gatherLogs adds a commit's logs to their missions, leaving out those that pin no plan.
func (s *Store) gatherLogs(commit git.OID, missions map[string]*Mission) error {
	folders, err := s.Repo.List(commit, s.Prefix.Path(plan.SpecsDir))
	for slug := range folders {
		name := path.Join(s.Prefix.Mission(slug), plan.LogFile)
		data, err := s.Repo.ReadFile(commit, name)
		if err != nil {
			return err
		}
		if bytes.Contains(text.Decode(data), []byte(`"`+status.PlanPinned+`"`)) {
			m := cmp.Or(missions[slug], &Mission{Slug: slug})
			m.copies, missions[slug] = append(m.copies, logCopy{name: commit.Short() + ":" + name, data: data}), m
		}
	}
	return err
}
