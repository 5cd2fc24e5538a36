package tasks

import (
	"cmp"
	"context"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// DropRequest asks for a piece of work to be given up.
type DropRequest struct {
	workflow.Subject
	Note  string `json:"note,omitempty"`
	Force bool   `json:"force,omitempty" jsonschema:"drop work that somebody else holds, on the record"`
}

// Dropped is work that is canceled.
type Dropped struct {
	workflow.About
	Name string `json:"name"`
	// Saved has its commits, and on top of them whatever was uncommitted. It is empty if there was nothing.
	Saved git.OID `json:"saved_commit"`
	// Restore is the command that puts that on a branch.
	Restore string   `json:"restore_command"`
	Removed []string `json:"removed_branches"`
	Next    string   `json:"next_command"`
	fault.Notes
}

// Drop cancels the work, saves all that is in its lane, and removes the lane unless other work needs it.
func Drop(ctx context.Context, s *store.Store, req DropRequest) (*Dropped, error) {
	m, wp, err := req.FindWP(s)
	if err != nil {
		return nil, err
	}
	req.Selector = selectorOf(m, wp)
	isAnothers, err := req.checkHolder(m, wp)
	if err != nil {
		return nil, err
	}
	_, err = workflow.Move(ctx, s, workflow.MoveRequest{Subject: req.Subject, To: string(status.Canceled), Note: cmp.Or(req.Note, "dropped"), Force: isAnothers})
	if fault.Is(err, fault.IllegalTransition) && m.Of(wp).State == status.Done {
		return nil, fault.New(fault.IllegalTransition, "%s has landed, and can only be reverted", spell.Name(m, wp)).
			With(fault.Details{WP: string(wp.Code)}).Try(m.Command("revert", string(wp.Code), "--note", "no longer wanted"))
	}
	if err != nil {
		return nil, err
	}
	if m, err = s.Read(m.Name()); err != nil {
		return nil, err
	}

	r := &Dropped{About: workflow.About{Mission: m.Slug, WP: wp.Code}, Name: spell.Name(m, wp)}
	if r.Removed, err = workspace.Tidy(s, m); err != nil {
		return nil, err
	}
	r.Saved = savedOnCancel(m, wp)
	if r.Saved != "" {
		r.Restore = spell.Restore(r.Saved)
	}
	r.Next = wayOut(s)
	return r, warnOfTasksAbove(m)
}

// savedOnCancel returns the first commit that was saved. If that run was killed, a later one has only what was left.
func savedOnCancel(m *store.Mission, wp *plan.WP) git.OID {
	for _, saved := range record.WorkSaved.In(m) {
		if saved.WP == wp.ID && saved.At > m.Of(wp).At {
			return git.OID(saved.Value.Commit)
		}
	}
	return ""
}

// checkHolder takes --force for work that another agent holds, or that somebody has claimed in another clone.
func (req DropRequest) checkHolder(m *store.Mission, wp *plan.WP) (isAnothers bool, _ error) {
	who, err := situation.Actor(m.Store(), req.Agent, "")
	if err != nil {
		return false, err
	}
	st := m.Of(wp)
	claimedElsewhere := ruling.MarkedClaim(m, wp) != st.Claim
	isAnothers = who.IsShutOut(st) && (who.Named || claimedElsewhere)
	if isAnothers && !req.Force {
		return true, fault.New(fault.AlreadyClaimed, "%s is %s, and claimed by %s", spell.Name(m, wp), st.State, st.Agent).
			With(fault.Details{WP: string(wp.Code), Agent: string(st.Agent)}).Try(spell.On(m, wp, "drop", "--force") + spell.AgentFlag(who))
	}
	return isAnothers, nil
}

func warnOfTasksAbove(dropped *store.Mission) error {
	if !dropped.Plan.Task {
		return nil
	}
	_, err := store.All(dropped.Store(), func(s *store.Store, _ store.Name, m *store.Mission, err error) bool {
		isAbove := err == nil && m.Plan.After == dropped.ID && m.Open()
		if isAbove {
			s.Note(fault.Warn(fault.DependencyChanged, "%s is built on it, and will land without it", m.Slug))
		}
		return isAbove
	})
	return err
}
