package dashboard

import (
	"path"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/internal/oversight"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

func prompt(p *page) (any, error) {
	text, err := workflow.ImplementPrompt(p.s, p.m, p.wp, p.Card.Agent)
	if err != nil {
		return nil, err
	}
	folder := path.Dir(path.Join(p.m.Plan.Dir(), p.wp.File))
	if p.m.Plan.Task {
		folder = string(p.s.Prefix)
	}
	return p.render(string(text), folder)
}

// output has the latest turn first, and only the end of each.
func output(p *page) (any, error) {
	const mostLines = 500
	said, err := oversight.Output(p.s, p.selector())
	if err != nil {
		return nil, err
	}
	slices.Reverse(said.Turns)
	for i, turn := range said.Turns {
		if left := len(turn.Lines) - mostLines; left > 0 {
			said.Turns[i].Lines = append([]string{"… git kitty output has the earlier lines"}, turn.Lines[left:]...)
		}
	}
	return said.Turns, nil
}
