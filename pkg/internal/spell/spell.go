// Package spell turns an action into the command that takes it, for a hint or a next_command.
package spell

import (
	"errors"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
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
	case agenda.Replan:
		return m.Command("topology")
	case agenda.ShowLog:
		return m.Command("log", string(a.WP.Code))
	}
	if a.Kind == agenda.Resume && !who.Named && a.Holder != "" { // without the name it would be a rival's claim
		return m.Command(append(words(a), "--agent", string(a.Holder))...)
	}
	return m.Command(words(a)...) + AgentFlag(who)
}

// AgentFlag returns what to add to a command for it to be this actor's.
func AgentFlag(who actor.Actor) string {
	if !who.Named {
		return ""
	}
	return " " + text.Command("--agent="+string(who.Name))
}

// placeholderNote stands where the note goes in a command that needs one.
const placeholderNote = "what must change"

func words(a agenda.Action) []string {
	if a.WP == nil {
		if a.Kind == agenda.StartOther {
			return []string{"implement", "--next"}
		}
		return []string{"merge"}
	}
	code := string(a.WP.Code)
	switch a.Kind {
	case agenda.Start, agenda.Resume:
		return []string{"implement", code}
	case agenda.HandIn:
		return []string{"move", code, "--to", string(status.ForReview)}
	case agenda.Unblock:
		return []string{"move", code, "--to", string(status.InProgress)}
	case agenda.MoveWithNote:
		return []string{"move", code, "--to", string(a.To), "--note", placeholderNote}
	case agenda.ForceRelease:
		return []string{"release", code, "--force", "--note", "its agent is gone"}
	case agenda.Approve:
		return append([]string{"review", code, "--approve"}, CommitFlag(a.Commit)...)
	case agenda.Reject:
		return []string{"review", code, "--reject", "--note", placeholderNote}
	case agenda.Land:
		return []string{"merge", "--wp", code}
	}
	return []string{"review", code}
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
