// Package spell turns an action into the command that takes it, for a hint or a next_command.
package spell

import (
	"errors"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Command returns the command by which an actor takes an action, or "" for none.
// It carries the actor's name if the request did, since git's user.name would otherwise stand in.
func Command(m *store.Mission, a agenda.Action, who actor.Actor) string {
	switch a.Kind {
	case "":
		return ""
	case agenda.ResumeMerge:
		return "git kitty merge --resume"
	case agenda.ShowBoard:
		return m.Command("status")
	case agenda.ShowConflicts:
		return m.Command("conflicts")
	case agenda.Answer:
		return m.Command("decision", "resolve", a.Decision, "--final-answer", placeholderAnswer)
	case agenda.Submit:
		return Submit(m, nil) + AgentFlag(who)
	case agenda.Resubmit:
		return Resubmit(m, a.WP)
	case agenda.AwaitRequests:
		return "git kitty sync"
	case agenda.BuildBranch:
		return m.Command("merge", "--pr", "--wp", string(a.WP.Code))
	case agenda.AwaitPull:
		return "git pull --no-rebase"
	case agenda.ShowLog:
		return On(m, a.WP, "log")
	case agenda.StopAgent:
		return On(m, a.WP, "stop")
	case agenda.StartOther:
		return m.Command("implement", "--next") + AgentFlag(who)
	}

	// A person lands a task in one command. An agent hands it in, as any other work.
	personHandsIn := a.Kind == agenda.HandIn && !who.Named
	landsTask := m.Plan.Task && (a.Kind == agenda.Land || personHandsIn)
	landsByRequest := a.Kind == agenda.Land && m.ViaRequests()
	isLandingLost := landsByRequest && a.WP != nil && m.Of(a.WP).State == status.Done
	switch {
	case landsTask:
		return Land(m, m.Plan.WPs[0]) + AgentFlag(who)
	case a.Kind == agenda.Replan && m.Plan.Task: // it can go on without the one that was dropped
		return On(m, a.WP, "implement") + AgentFlag(who)
	case a.Kind == agenda.Replan:
		return m.Command("topology")
	case isLandingLost: // its request is over
		a.Kind = agenda.Reject
	case landsByRequest:
		return Submit(m, nil) + AgentFlag(who)
	case a.Kind == agenda.Land && a.WP == nil:
		return m.Command("merge") + AgentFlag(who)
	case a.Kind == agenda.Land:
		return m.Command("merge", "--wp", string(a.WP.Code)) + AgentFlag(who)
	}

	verb, flags := words(a)
	if a.Kind == agenda.Resume && !who.Named && a.Holder != "" { // without the name it would be a rival's claim
		flags = append(flags, "--agent", string(a.Holder))
	}
	return On(m, a.WP, verb, flags...) + AgentFlag(who)
}

// Work is a work package as a result has it, without its mission at hand.
type Work struct {
	Mission string
	Code    status.Code
	IsTask  bool
}

func workOf(m *store.Mission, wp *plan.WP) Work {
	if m.Plan.Task {
		return Work{Mission: m.Slug, IsTask: true}
	}
	return Work{Mission: m.Slug, Code: wp.Code}
}

// Command returns a command whose argument is the work. A task goes by its name.
func (w Work) Command(verb string, flags ...string) string {
	if w.IsTask {
		return text.Command(slices.Concat([]string{"git", "kitty", verb, w.Mission}, flags)...)
	}
	m := store.Mission{Slug: w.Mission}
	return m.Command(slices.Concat([]string{verb, string(w.Code)}, flags)...)
}

// Name returns what people call the work when its mission does not go without saying.
func (w Work) Name() string {
	if w.IsTask {
		return w.Mission
	}
	return string(w.Code) + " of " + w.Mission
}

// On is Work.Command for a work package of a mission.
func On(m *store.Mission, wp *plan.WP, verb string, flags ...string) string {
	return workOf(m, wp).Command(verb, flags...)
}

// Name is Work.Name for a work package of a mission.
func Name(m *store.Mission, wp *plan.WP) string { return workOf(m, wp).Name() }

// Land returns the command that takes one work package from where it stands to its target.
func Land(m *store.Mission, wp *plan.WP) string { return On(m, wp, "land") }

// Identity returns the flags that name a work package by its token, and the agent if one is given.
func Identity(token string, agent status.Actor) string {
	if agent == "" {
		return "--context " + token
	}
	return text.Command("--context", token, "--agent="+string(agent))
}

// Reject returns the command that sends back the work of an Identity.
func Reject(identity string) string {
	return text.Command("git", "kitty", "review", "--reject", "--note", placeholderNote) + " " + identity
}

// AgentFlag returns what to add to a command for it to be this actor's.
func AgentFlag(who actor.Actor) string {
	if !who.Named {
		return ""
	}
	return " " + text.Command("--agent="+string(who.Name))
}

// These stand where a command needs the user's own words.
const (
	placeholderNote   = "what must change"
	placeholderAnswer = "your answer"
)

// words returns the verb and the flags of an action on a work package.
func words(a agenda.Action) (verb string, flags []string) {
	switch a.Kind {
	case agenda.Start, agenda.Resume:
		return "implement", nil
	case agenda.TakeOver:
		return "implement", []string{"--take-over"}
	case agenda.CatchUp:
		return "catch-up", nil
	case agenda.HandIn:
		return "move", []string{"--to", string(status.ForReview)}
	case agenda.Unblock:
		return "move", []string{"--to", string(status.InProgress)}
	case agenda.AnswerBlock:
		return "move", []string{"--to", string(status.InProgress), "--note", placeholderAnswer}
	case agenda.MoveWithNote:
		return "move", []string{"--to", string(a.To), "--note", placeholderNote}
	case agenda.ForceRelease:
		return "release", []string{"--force", "--note", "its agent is gone"}
	case agenda.Approve:
		return "review", append([]string{"--approve"}, CommitFlag(a.Commit)...)
	case agenda.Reject:
		return "review", []string{"--reject", "--note", placeholderNote}
	}
	return "review", nil
}

// CommitFlag returns the words that tie a verdict to a commit, if there is one.
func CommitFlag(commit string) []string {
	if commit == "" {
		return nil
	}
	return []string{"--commit", git.OID(commit).Short()}
}

// Refusal gives a refusal of the rules its hint. Any other error stays as it is.
func Refusal(m *store.Mission, err error, who actor.Actor) error {
	refusal, ok := errors.AsType[*moves.Refusal](err)
	if !ok {
		return err
	}
	return refusal.Reason.Try(Command(m, refusal.Next, who))
}

// Restore returns the command that puts a saved commit on a branch.
func Restore(saved git.OID) string { return "git branch saved-" + saved.Short() + " " + saved.Short() }
