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
			columns = append(columns, column{State: state, Cards: cards})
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
	Claims []*claim
}

// claim is a pattern, with the work that owns it in turn and the work that shares it.
type claim struct {
	Pattern string
	Owners  []workflow.Card
	Sharers []workflow.Card
}

func (c *claim) area() string {
	folder, _, isInFolder := strings.Cut(c.Pattern, "/")
	if !isInFolder {
		return "./"
	}
	return folder + "/"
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
	for _, c := range claims(p.Board.Cards) {
		if len(m.Areas) == 0 || m.Areas[len(m.Areas)-1].Name != c.area() {
			m.Areas = append(m.Areas, area{Name: c.area()})
		}
		last := &m.Areas[len(m.Areas)-1]
		last.Claims = append(last.Claims, c)
	}
	return m, nil
}

// claims returns one for each pattern of the work that is not canceled, area by area.
func claims(cards []workflow.Card) []*claim {
	byPattern := map[string]*claim{}
	claimOn := func(pattern string) *claim {
		if byPattern[pattern] == nil {
			byPattern[pattern] = &claim{Pattern: pattern}
		}
		return byPattern[pattern]
	}
	for _, card := range cards {
		if card.State == status.Canceled {
			continue
		}
		for _, pattern := range card.Owned {
			c := claimOn(pattern)
			c.Owners = append(c.Owners, card)
		}
		for _, pattern := range card.Shared {
			c := claimOn(pattern)
			c.Sharers = append(c.Sharers, card)
		}
	}
	return slices.SortedFunc(maps.Values(byPattern), func(a, b *claim) int {
		return cmp.Or(cmp.Compare(a.area(), b.area()), cmp.Compare(a.Pattern, b.Pattern))
	})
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
	shown := min(len(all), most)
	return timeline{Events: all[:shown], Omitted: len(all) - shown}, nil
}
