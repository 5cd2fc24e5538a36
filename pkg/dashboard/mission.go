package dashboard

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

type column struct {
	State status.State
	Cards []workflow.Card
}

// board has a column for each step of the usual way, and for any other state that is in use.
func board(p *page) (any, error) {
	var columns []column
	for _, state := range status.States() {
		cards := slices.DeleteFunc(slices.Clone(p.Board.Cards), func(c workflow.Card) bool { return c.State != state })
		if len(cards) > 0 || slices.Contains([]status.State{status.Planned, status.InProgress, status.ForReview, status.Approved, status.Done}, state) {
			columns = append(columns, column{state, cards})
		}
	}
	return columns, nil
}

type ownershipMap struct {
	Areas  []area
	Shared []string
	// Asked is the answer about a path that the user typed.
	Asked *workflow.PathOwners
}

// area is a folder at the top of the repository, with the patterns inside it.
type area struct {
	Name   string
	Claims []claim
}

type claim struct {
	Pattern string
	Owners  []workflow.Card
	// Shared is set if they share the pattern, and do not own it in turn.
	Shared bool
}

func owners(p *page) (any, error) {
	policy, err := p.s.Policy(p.Board.Target)
	if err != nil {
		return nil, err
	}
	m := ownershipMap{Shared: policy.Ownership.Shared}
	if path := strings.Trim(p.FormValue("path"), "/ "); path != "" {
		if who, err := workflow.Who(p.s, p.selector(), p.s.Repo.Workdir, []string{path}); err == nil {
			m.Asked = &who.Paths[0]
		} else {
			m.Asked = &workflow.PathOwners{Path: path} // it is outside the repository
		}
	}
	byPattern := map[string][]workflow.Card{}
	for _, c := range p.Board.Cards {
		for _, pattern := range slices.Concat(c.Owned, c.Shared) {
			if c.State != status.Canceled {
				byPattern[pattern] = append(byPattern[pattern], c)
			}
		}
	}
	top := func(pattern string) string { return cmp.Or(pattern[:strings.IndexByte(pattern, '/')+1], "./") }
	for _, pattern := range slices.SortedFunc(maps.Keys(byPattern), func(a, b string) int { return cmp.Or(cmp.Compare(top(a), top(b)), cmp.Compare(a, b)) }) {
		if len(m.Areas) == 0 || m.Areas[len(m.Areas)-1].Name != top(pattern) {
			m.Areas = append(m.Areas, area{Name: top(pattern)})
		}
		last := &m.Areas[len(m.Areas)-1]
		isShared := slices.ContainsFunc(byPattern[pattern], func(c workflow.Card) bool { return slices.Contains(c.Shared, pattern) })
		last.Claims = append(last.Claims, claim{Pattern: pattern, Owners: byPattern[pattern], Shared: isShared})
	}
	return m, nil
}

// timeline is the latest events, newest first.
type timeline struct {
	Events  []*status.Event
	Omitted int
}

func history(p *page) (any, error) { return events(p, func(*status.Event) bool { return true }) }

func reviews(p *page) (any, error) {
	return events(p, func(e *status.Event) bool { return e.Rejects() || e.To == status.Approved || e.To == status.ForReview })
}

func events(p *page, wanted func(*status.Event) bool) (any, error) {
	const most = 500
	log, err := workflow.Log(p.s, p.selector())
	if err != nil {
		return nil, err
	}
	all := slices.DeleteFunc(log.Events, func(e *status.Event) bool { return !wanted(e) })
	slices.Reverse(all)
	return timeline{all[:min(len(all), most)], max(len(all)-most, 0)}, nil
}
