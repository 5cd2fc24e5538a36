package binding

import (
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/ident"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// namesWP reports whether a word is a work package's code or its id, and not a task's name.
func namesWP(word string) bool {
	_, isCode := status.ParseCode(word)
	return isCode || ident.Valid(word)
}

func namesTask(m *store.Mission, word string) bool {
	return m.Plan.Task && word != "" && strings.HasPrefix(strings.ToLower(m.Slug), strings.ToLower(word))
}

// byName returns the task whose name is a word, or starts with it. Finished tasks
// pile up, so among those that fit equally well, the only open one is meant.
func byName(s *store.Store, word string) (*store.Mission, *plan.WP, error) {
	m, err := s.Find(word)
	if fault.Is(err, fault.MissionAmbiguous) {
		m, err = onlyOpenTask(s, word, fault.From(err))
	}
	if fault.Is(err, fault.MissionNotFound) {
		nearest := fault.From(err).Candidates
		return nil, nil, fault.New(fault.MissionNotFound, "no task or mission is called %q", word).Try("git kitty status --all").Suggest(word, nearest)
	}
	if err != nil {
		return nil, nil, err
	}
	if !m.Plan.Task {
		return nil, nil, fault.New(fault.ContextRequired, "%s is a mission, and not a task; name one of its work packages, and give it with --mission", m.Slug).
			With(fault.Details{Mission: m.Slug, Candidates: text.Strings(plan.Codes(m.Plan.WPs))}).Try(m.Command("status"))
	}
	return m, m.Plan.WPs[0], nil
}

func onlyOpenTask(s *store.Store, word string, ambiguous *fault.Error) (*store.Mission, error) {
	var open []*store.Mission
	var names []string
	for _, slug := range ambiguous.Candidates {
		m, err := s.Find(slug)
		if err != nil {
			return nil, ambiguous
		}
		if m.Plan.Task && m.Open() {
			open = append(open, m)
			names = append(names, m.Slug)
		}
	}
	switch len(open) {
	case 0:
		return nil, ambiguous
	case 1:
		return open[0], nil
	}
	return nil, fault.New(fault.MissionAmbiguous, "%q fits %d open tasks: %s; give more of the name", word, len(names), text.List(names)).
		With(fault.Details{Candidates: names}).Try("git kitty status --all")
}
