package dashboard

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/internal/facts/questions"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

// subject is a work package, or without a card a mission, for the templates that several pages share.
type subject struct {
	// Base is the page's. Forms are shown only if it is set.
	Base    string
	Mission workflow.MissionSummary
	Card    *workflow.Card
}

// URL leads to the page that a person most likely wants.
func (s subject) URL() string {
	home := s.Base + missionPath(s.Mission.Slug)
	switch {
	case s.Card == nil:
		return home
	case s.Card.State.UnderReview(), s.Card.State == status.Approved:
		return home + workPath(s.Card.Code) + "diff"
	case s.IsRunning():
		return home + workPath(s.Card.Code) + "output"
	}
	return home + workPath(s.Card.Code)
}

// IsRunning reports whether an agent of run is at work on it.
func (s subject) IsRunning() bool {
	return s.Card != nil && s.Card.Activity != nil && s.Card.Activity.Running
}

// Key tells it from every other, in the names of drafts.
func (s subject) Key() string {
	if s.Card == nil {
		return s.Mission.ID
	}
	return s.Mission.ID + "/" + string(s.Card.ID)
}

// need is something that waits for a person.
type need struct {
	workflow.Attention
	Subject subject
	// Question is set if it is one that can be answered here.
	Question *question
}

type question struct {
	*questions.Decision
	Subject subject
}

// openQuestions returns those of a mission or, given its card, of one work package.
func openQuestions(m *store.Mission, about subject) []question {
	decisions, _ := questions.Of(m) // next and accept report an index that cannot be read
	var open []question
	for _, d := range decisions {
		if d.Status == questions.Open && (about.Card == nil || about.Card.ID == d.WP) {
			open = append(open, question{Decision: d, Subject: subject{Base: about.Base, Mission: about.Mission}})
		}
	}
	return open
}

func needsOf(p *page, boards *workflow.Boards) (needs []need) {
	for _, attention := range boards.Attention {
		i := slices.IndexFunc(boards.Missions, func(b *workflow.Board) bool { return b.Slug == attention.Mission })
		if i < 0 {
			continue
		}
		n := need{Attention: attention, Subject: subject{Base: p.Base, Mission: boards.Missions[i].MissionSummary}}
		if attention.WP != nil {
			n.Subject.Card = cardOf(boards.Missions[i], *attention.WP)
		}
		if agenda.Reason(attention.Reason) == agenda.Question {
			n.Question = questionOf(p, n)
		}
		needs = append(needs, n)
	}
	return needs
}

// questionOf returns the decision that a need's command answers, or nil if it is about a block.
func questionOf(p *page, n need) *question {
	m, err := p.s.Find(n.Mission)
	if err != nil { // the command is still shown
		return nil
	}
	for _, q := range openQuestions(m, subject{Base: p.Base, Mission: n.Subject.Mission}) {
		answer := agenda.Action{Kind: agenda.Answer, Decision: q.ID}
		if n.Command == spell.Command(m, answer, actor.Actor{}) {
			return &q
		}
	}
	return nil
}
