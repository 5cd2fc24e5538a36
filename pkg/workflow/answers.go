package workflow

import (
	"github.com/git-kitty/git-kitty/pkg/internal/facts/questions"
	"github.com/git-kitty/git-kitty/pkg/internal/playbook"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// answersTo returns what a work package has asked and been told: by decisions, and by the notes that ended its blocks.
func answersTo(m *store.Mission, wp *plan.WP) ([]playbook.Answer, error) {
	decisions, _ := questions.Of(m) // next and accept report an index that cannot be read
	answers := questions.Answers(decisions, wp.ID)
	events, err := m.Events()
	var block *status.Event
	for _, e := range events {
		if e.WP != wp.ID || e.Kind() != status.Transition {
			continue
		}
		isTakenUp := e.To == status.InProgress || e.To == status.Claimed
		if block != nil && isTakenUp && e.Reason != "" {
			answers = append(answers, playbook.Answer{Question: block.Reason, Answer: e.Reason, By: string(e.Actor)})
		}
		block = nil
		if e.To == status.Blocked {
			block = e
		}
	}
	return answers, err
}
