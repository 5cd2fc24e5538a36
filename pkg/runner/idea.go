package runner

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/decision"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/questions"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

// stage is how far a mission has come from its idea. One that has none is always working.
type stage int

const (
	working stage = iota
	// unplanned also holds if the plan has yet to be put to a person.
	unplanned
	awaitsAcceptance
	// awaitsRevision follows an answer that says what must change, and declined a bare no.
	awaitsRevision
	declined
)

// acceptanceKey is that of the decisions by which a person accepts a plan.
const acceptanceKey = "accept-plan"

const acceptance = "approve"

func startFromIdea(s *store.Store, req Request) (*store.Mission, error) {
	const wordsInName, longestTitle = 5, 80
	who, err := s.Actor(req.Agent)
	if err != nil {
		return nil, err
	}
	words := strings.Fields(req.Idea)
	created, err := workflow.Create(s, workflow.CreateRequest{
		Name:         strings.Join(words[:min(len(words), wordsInName)], " "),
		FriendlyName: text.Head(text.Line(req.Idea), longestTitle),
	})
	if err != nil {
		return nil, err
	}
	return s.UpdateNamed(store.Name{Slug: created.Slug, ID: created.ID}, who, func(tx *store.Tx) error {
		tx.Add(record.IdeaGiven.New(record.Idea{Note: strings.TrimSpace(req.Idea)}))
		return nil
	})
}

// ideaOf returns what a mission was started from, or "".
func ideaOf(m *store.Mission) string {
	given := record.IdeaGiven.In(m)
	if len(given) == 0 {
		return ""
	}
	return given[0].Value.Note
}

// acceptances returns each time that the plan has been put to a person, oldest first.
func acceptances(all []*questions.Decision) []*questions.Decision {
	return slices.DeleteFunc(slices.Clone(all), func(d *questions.Decision) bool { return d.Key != acceptanceKey })
}

func (ms *mission) stage() stage { return stageOf(ms.m, ms.decisions) }

func stageOf(m *store.Mission, decisions []*questions.Decision) stage {
	hasBegun := slices.ContainsFunc(m.Plan.WPs, func(wp *plan.WP) bool { return m.Of(wp).EventID != "" && m.Of(wp).State != status.Planned })
	if hasBegun || ideaOf(m) == "" {
		return working
	}
	asked := acceptances(decisions)
	if m.Workable() != nil || len(asked) == 0 {
		return unplanned
	}
	latest := asked[len(asked)-1]
	answer := strings.Trim(strings.ToLower(latest.Answer), " .!\n")
	switch {
	case latest.Status == questions.Open, latest.Status == questions.Deferred:
		return awaitsAcceptance
	case slices.Contains([]string{acceptance, "approved", "accept", "accepted", "yes", "y", "ok"}, answer):
		return working
	case slices.Contains([]string{"", "reject", "rejected", "no", "n"}, answer):
		return declined
	}
	return awaitsRevision
}

// askToAccept puts the plan to a person.
func askToAccept(m *store.Mission, agent string, decisions []*questions.Decision) (*decision.Recorded, error) {
	question := decision.Question{
		Flow:    "run",
		Slot:    "plan " + strconv.Itoa(len(acceptances(decisions))+1),
		Key:     acceptanceKey,
		Text:    "Is the plan in " + m.Plan.Dir() + " to be carried out? Answer " + acceptance + ", or say what must change.",
		Options: []string{acceptance},
	}
	sub := workflow.Subject{Selector: binding.Selector{Mission: m.Slug}, Agent: agent}
	return decision.Ask(m.Store(), decision.AskRequest{Subject: sub, Question: question})
}

// acceptPlan answers for the person who has said --yes, or has run the mission by name since its plan was made.
func (r *runner) acceptPlan(ms *mission) {
	isAccepted := ms.acceptsPlan || r.Yes
	stage := ms.stage()
	if !isAccepted || ms.of(nil).isRunning() || (stage != awaitsAcceptance && stage != declined) {
		return
	}
	ms.acceptsPlan = false
	r.warn(r.recordAcceptance(ms), "the plan of "+ms.name.Slug+" is not accepted")
	ms.read(r.s)
}

func (r *runner) recordAcceptance(ms *mission) error {
	asked := acceptances(ms.decisions)
	id := asked[len(asked)-1].ID
	if ms.stage() == declined {
		again, err := askToAccept(ms.m, r.Agent, ms.decisions)
		if err != nil {
			return err
		}
		id = again.ID
	}
	sub := workflow.Subject{Selector: binding.Selector{Mission: ms.name.Slug}, Agent: r.Agent}
	_, err := decision.Close(r.s, decision.CloseRequest{Subject: sub, ID: id, Outcome: decision.Resolved, Closure: decision.Closure{Answer: acceptance}})
	return err
}

func (r *runner) startPlanning(ms *mission) {
	stage, w := ms.stage(), ms.of(nil)
	isDue := stage == unplanned || stage == awaitsRevision
	isHeldBack := w.isRunning() || w.givenUp != "" || questions.OpenFor(ms.decisions, "") != nil
	if isDue && !isHeldBack {
		r.startRound(ms, nil, planning)
	}
}
