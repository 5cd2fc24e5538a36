package runner

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/questions"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

// Waiting is work that a run has not taken all the way.
type Waiting struct {
	Mission string `json:"mission_slug"`
	// WP is "" for what is about the whole mission.
	WP status.Code `json:"wp_id"`
	// Name is for people.
	Name    string `json:"name"`
	Reason  string `json:"reason" jsonschema:"for a person: question, blocked, given_up, plan, review, landing_lost, landing_failed or mission_broken; otherwise stopped, dependency, held, pull_request or unfinished"`
	Detail  string `json:"detail"`
	Command string `json:"command"`
}

// The reasons that only run gives. Programs read them, so none may change.
const (
	planToAccept  agenda.Reason = "plan"
	landingFailed agenda.Reason = "landing_failed"
	missionBroken agenda.Reason = "mission_broken"

	wasStopped  agenda.Reason = "stopped"
	dependency  agenda.Reason = "dependency"
	heldByOther agenda.Reason = "held"
	onRequest   agenda.Reason = "pull_request"
	unfinished  agenda.Reason = "unfinished"
)

func (w Waiting) is(reasons ...agenda.Reason) bool {
	return slices.Contains(reasons, agenda.Reason(w.Reason))
}

func (w Waiting) needsPerson() bool {
	return !w.is(wasStopped, dependency, heldByOther, onRequest, unfinished)
}

// cause is why something waits, and what a person can do about it.
type cause struct {
	reason          agenda.Reason
	detail, command string
}

// waiting returns all of a mission that is not where the run was to take it.
func (r *runner) waiting(ms *mission) []Waiting {
	var all []Waiting
	add := func(wp *plan.WP, c cause) {
		if c.reason == "" {
			return
		}
		w := Waiting{Mission: ms.name.Slug, WP: codeOf(wp), Name: ms.name.Slug, Reason: string(c.reason), Detail: c.detail, Command: c.command}
		if wp != nil {
			w.Name = spell.Name(ms.m, wp)
		}
		all = append(all, w)
	}
	switch {
	case ms.problem != nil:
		add(nil, cause{reason: missionBroken, detail: ms.problem.Error(), command: fault.From(ms.problem).Hint})
	case ms.stage() != working:
		add(nil, ms.causeOfPlanning())
	default:
		if failure := ms.landing.failure; failure != nil && failure.Code != fault.Interrupted {
			add(nil, cause{reason: landingFailed, detail: failure.Message, command: failure.Hint})
		}
		for _, wp := range ms.m.Plan.Order() {
			add(wp, r.causeOf(ms, wp))
		}
	}
	return all
}

func (ms *mission) causeOfPlanning() cause {
	m := ms.m
	question := questions.OpenFor(ms.decisions, "")
	switch stage := ms.stage(); {
	case stage == awaitsAcceptance:
		asked := acceptances(ms.decisions)
		change := m.Command("decision", "resolve", asked[len(asked)-1].ID, "--final-answer", "what must change")
		detail := "Read the plan in " + m.Dir() + ". Running the mission again accepts it. To have it revised first: " + change
		return cause{reason: planToAccept, detail: detail}
	case stage == declined:
		return cause{reason: planToAccept, detail: "its plan was declined; --yes accepts it after all", command: m.Command("mission", "cancel")}
	case question != nil:
		return ms.asked(question)
	case ms.of(nil).givenUp != "":
		return cause{reason: agenda.GivenUp, detail: ms.of(nil).givenUp, command: m.Command("next")}
	}
	return cause{reason: unfinished, detail: "it has no plan yet"}
}

func (ms *mission) asked(question *questions.Decision) cause {
	answer := agenda.Action{Kind: agenda.Answer, Decision: question.ID}
	return cause{reason: agenda.Question, detail: question.Text, command: spell.Command(ms.m, answer, actor.Actor{})}
}

func (r *runner) causeOf(ms *mission, wp *plan.WP) cause {
	m, st, w := ms.m, ms.m.Of(wp), ms.of(wp)
	byHand := func() string { return spell.Command(m, ms.now.Next(actor.Actor{}, wp), actor.Actor{}) }
	question := ms.questionFor(wp)
	isApproved := st.State == status.Approved && !ms.now.NeedsNewApproval(wp)
	switch {
	case ms.now.IsTakenOut(wp):
		return cause{reason: agenda.LandingLost, detail: "it is no longer in the target; whether it lands again is for a person to say", command: byHand()}
	case st.State.Final():
		return cause{}
	case question != nil && question.WP == wp.ID:
		return ms.asked(question)
	case isApproved:
		return r.causeOfApproved(ms, wp)
	case st.State == status.Blocked:
		answer := agenda.Action{Kind: agenda.AnswerBlock, WP: wp}
		return cause{reason: agenda.Blocked, detail: cmp.Or(st.BlockedBy, "no reason was given"), command: spell.Command(m, answer, actor.Actor{})}
	case w.isStopped || ms.isStopped:
		return cause{reason: wasStopped, detail: "it is " + string(st.State)}
	case w.givenUp != "":
		return cause{reason: agenda.GivenUp, detail: w.givenUp, command: cmp.Or(w.last.hint, byHand())}
	case r.implementer.IsShutOut(st):
		return cause{reason: heldByOther, detail: "it is with " + string(st.Agent)}
	case ms.now.InReviewWithAnother(wp) && st.Actor != r.reviewer.Name:
		return cause{reason: heldByOther, detail: "it is in review with " + string(st.Actor)}
	case ms.now.Facts.Disputed[wp.ID]:
		detail := "it has come back unchanged since " + string(st.Rejection.By) + " sent it back, so that is for a person to settle. " + st.HandIn.Note
		return cause{reason: agenda.AwaitsReview, detail: strings.TrimSpace(detail), command: spell.On(m, wp, "review")}
	case st.State != status.Planned && !actor.HasLiveClaim(st) && !ms.now.MayApprove(wp, r.reviewer.Actor):
		detail := "the reviewer wrote some of it, and review.independent asks for somebody else to approve it"
		return cause{reason: agenda.AwaitsReview, detail: detail, command: spell.On(m, wp, "review")}
	case st.State == status.Planned && ms.beneath(wp) != "":
		return cause{reason: dependency, detail: "it waits for " + ms.beneath(wp)}
	}
	return cause{reason: unfinished, detail: "it is " + string(st.State)}
}

func (r *runner) causeOfApproved(ms *mission, wp *plan.WP) cause {
	isSent := ms.now.Facts.Requests.Work[wp.ID] == agenda.Sent
	isSentWithDocuments := wp.IsPlanning() && ms.now.Facts.Requests.Documents == agenda.Sent
	switch {
	case !r.Land, ms.landing.failure != nil: // that is listed once, for the mission
		return cause{}
	case isSent:
		return cause{reason: onRequest, detail: "it is on " + workflow.PullRequestOf(ms.m, wp).Name()}
	case isSentWithDocuments:
		return cause{reason: onRequest, detail: "it is on " + workflow.PullRequestOf(ms.m, nil).Name()}
	case ms.beneath(wp) != "":
		return cause{reason: dependency, detail: "it is approved, and waits for " + ms.beneath(wp)}
	}
	return cause{reason: unfinished, detail: cmp.Or(ms.landing.waiting[wp.Code], "it is approved, and has not landed")}
}

// beneath names the work that a work package waits for, or returns "".
func (ms *mission) beneath(wp *plan.WP) string {
	earlier, question := ms.now.Facts.Earlier, ms.questionFor(wp)
	blocker := ms.m.Plan.Blocker(wp, ms.m.Board)
	switch waits := ms.now.Waits(wp); {
	case len(waits) > 0:
		return text.List(plan.Codes(waits))
	case earlier != nil && !earlier.State.Satisfies():
		return earlier.Name
	case question != nil:
		return "the answer to " + string(ms.m.Plan.ByID(question.WP).Code)
	case blocker != nil && ms.m.Of(wp).State == status.Planned:
		return string(blocker.Code)
	}
	return ""
}

// unfinished returns the work that is not approved.
func (ms *mission) unfinished() []*plan.WP {
	return slices.DeleteFunc(slices.Clone(ms.m.Plan.Order()), func(wp *plan.WP) bool {
		state := ms.m.Of(wp).State
		return !ms.now.IsTakenOut(wp) && (state.Satisfies() || state == status.Canceled)
	})
}
