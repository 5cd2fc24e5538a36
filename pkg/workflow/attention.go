package workflow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/questions"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/turns"
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
	"github.com/git-kitty/git-kitty/pkg/internal/queue"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/usage"
	"github.com/git-kitty/git-kitty/pkg/internal/runs"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// Attention is something that waits for a person.
type Attention struct {
	Mission string `json:"mission_slug"`
	// WP is nil for what is about the whole mission.
	WP      *status.Code `json:"wp_id"`
	Reason  string       `json:"reason" jsonschema:"question, blocked, given_up, review, merge_stopped, returned, request_closed, conflict, stale_claim, landing_lost, dependency_canceled, target_missing, unsubmitted or approved"`
	Command string       `json:"command"`
	// Detail says more, for people.
	Detail string `json:"detail"`
}

func (a Attention) compare(other Attention) int {
	return agenda.Reason(a.Reason).Compare(agenda.Reason(other.Reason))
}

// attentionOf returns what a mission needs of a person. run is the one that has it, if any.
func attentionOf(m *store.Mission, drawn drawing, merges []queue.Entry, run *runs.Run) ([]Attention, error) {
	b := drawn.board
	if b.Finished {
		return nil, nil
	}
	if m.Tip == "" && m.PlanEvent != "" && m.Open() { // nothing else can be done until that is mended
		problem := fault.From(m.NeedTarget())
		return []Attention{{Mission: m.Slug, Reason: string(agenda.TargetMissing), Command: problem.Hint, Detail: "there is no branch " + m.Plan.Target}}, nil
	}
	now := drawn.now
	if m.Workable() != nil { // it can have questions before it has a plan
		now = agenda.Situation{Plan: &plan.Plan{}, Board: m.Board}
	}
	look := &lookout{m: m, cards: map[*plan.WP]Card{}, signs: agenda.Signs{Work: map[status.ID]agenda.WorkSigns{}}}
	look.findMerges(merges)
	look.findQuestions()
	look.findRun(run)
	for i, wp := range now.Plan.WPs {
		if err := look.examine(wp, b.Cards[i]); err != nil {
			return nil, err
		}
	}

	var all []Attention
	for _, need := range now.Needs(look.signs) {
		a := Attention{Mission: m.Slug, Reason: string(need.Reason), Command: spell.Command(m, need.Action, actor.Actor{}), Detail: look.detail(need)}
		if need.WP != nil {
			a.WP = &need.WP.Code
		}
		all = append(all, a)
	}
	return all, nil
}

// lookout gathers the signs of one mission.
type lookout struct {
	m         *store.Mission
	cards     map[*plan.WP]Card
	decisions []*questions.Decision
	givenUp   map[status.ID]string
	signs     agenda.Signs
}

func (l *lookout) findMerges(merges []queue.Entry) {
	leader, _ := queue.Split(merges)
	l.signs.MergeRunning = leader != nil && leader.Activity.Plain
	l.signs.Queued = slices.ContainsFunc(merges, func(e queue.Entry) bool { return e.Mission == "" || e.Mission == l.m.Slug })
}

func (l *lookout) findQuestions() {
	l.decisions, _ = questions.Of(l.m) // next and accept report an index that cannot be read
	for _, d := range l.decisions {
		if d.Status == questions.Open {
			l.signs.OpenDecisions = append(l.signs.OpenDecisions, d.ID)
		}
	}
}

func (l *lookout) findRun(run *runs.Run) {
	l.givenUp = turns.GivenUp(l.m)
	if run != nil {
		l.signs.Run = &agenda.Supervision{Implementer: run.As(actor.Implementer), Reviewer: run.As(actor.Reviewer), Lands: run.Lands}
	}
}

func (l *lookout) examine(wp *plan.WP, card Card) error {
	l.cards[wp] = card
	st := l.m.Of(wp)
	hasBegun := st.StartedAt != "" || st.State == status.Claimed
	signs := agenda.WorkSigns{GivenUp: l.givenUp[wp.ID] != ""}
	if !hasBegun || st.State.Final() {
		l.signs.Work[wp.ID] = signs
		return nil
	}
	signs.Stale = card.IsStale
	signs.Silent = card.Activity != nil && card.Activity.Silent
	signs.BlockedUnderRun = st.State == status.Blocked && card.Usage != usage.Usage{}
	for _, conflict := range card.Conflicts {
		if len(conflict.Work) == 1 {
			signs.ConflictsWithTarget = true
		} else {
			signs.ConflictsWithOthers = true
		}
	}
	if !wp.IsPlanning() && st.Start != nil {
		ws, err := workspace.Resolve(l.m.Store(), l.m, wp)
		if err != nil {
			return err
		}
		signs.Resolving = ws.Worktree != nil && len(ws.Worktree.MergeHeads()) > 0 && lanes.Successor(l.m, wp) == nil
		signs.Reworked = st.Rejection != nil && ws.Tip != "" && string(ws.Tip) != st.Rejection.Commit
	}
	l.signs.Work[wp.ID] = signs
	return nil
}

func (l *lookout) detail(need agenda.Need) string {
	card := l.cards[need.WP]
	switch need.Reason {
	case agenda.Question:
		return questions.Find(l.decisions, need.Decision).Text
	case agenda.Blocked:
		return card.Note
	case agenda.GivenUp:
		return l.givenUp[need.WP.ID]
	case agenda.AwaitsReview:
		return reviewDetail(card)
	case agenda.MergeStopped:
		return "a merge has stopped"
	case agenda.Returned:
		why, _, _ := strings.Cut(card.Note, "\n")
		return "sent back by " + string(card.Reviewer) + ": " + why
	case agenda.Conflict:
		return l.conflictDetail(need, card)
	case agenda.StaleClaim:
		if need.Kind == agenda.StopAgent {
			return "its agent has printed nothing since " + card.Activity.At
		}
		return fmt.Sprintf("%s has been silent for %.0f minutes", card.Agent, *card.Stale.IdleMinutes)
	case agenda.ClosedRequest:
		return PullRequestOf(l.m, need.WP).Name() + " was closed without a merge"
	case agenda.Unsubmitted:
		return unsubmittedDetail(need, card)
	case agenda.Approved:
		return "it has not landed"
	case agenda.LandingLost:
		return "it is done, but no longer in " + l.m.Plan.Target
	}
	return "it waits for work that was canceled"
}

func unsubmittedDetail(need agenda.Need, card Card) string {
	switch {
	case need.WP == nil:
		return "its documents have changes that are on no pull request"
	case card.PullRequest != nil && card.PullRequest.State == string(forge.Open):
		return card.PullRequest.Name() + " is out of date"
	}
	return "it has no pull request yet"
}

func reviewDetail(card Card) string {
	if card.PullRequest != nil && card.PullRequest.URL != nil {
		return "it can also be reviewed on " + *card.PullRequest.URL
	}
	switch card.State {
	case status.InReview:
		return "in review with " + string(card.Reviewer)
	case status.Approved:
		return "it has commits that its approval does not cover"
	}
	return "handed in by " + string(cmp.Or(card.Agent, "its author"))
}

func (l *lookout) conflictDetail(need agenda.Need, card Card) string {
	if l.signs.Work[need.WP.ID].Resolving {
		return "a merge is unfinished in its worktree"
	}
	withTarget := need.Kind == agenda.CatchUp
	i := slices.IndexFunc(card.Conflicts, func(c Conflict) bool { return (len(c.Work) == 1) == withTarget })
	conflict := card.Conflicts[i]
	return "with " + conflict.Other(About{Mission: l.m.Slug, WP: card.Code}) + " in " + text.List(conflict.Paths)
}
