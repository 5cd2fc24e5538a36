package tasks

import (
	"cmp"
	"context"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// DropRequest asks for a piece of work to be given up.
type DropRequest struct {
	workflow.Subject
	Note string `json:"note,omitempty"`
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
	_, err = workflow.Move(ctx, s, workflow.MoveRequest{Subject: req.Subject, To: string(status.Canceled), Note: cmp.Or(req.Note, "dropped")})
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
	for _, saved := range record.WorkSaved.In(m) {
		if saved.WP == wp.ID {
			r.Saved = git.OID(saved.Value.Commit)
			r.Restore = text.Command("git", "branch", "saved/"+text.RefPart(m.Slug)+"-"+string(wp.Code), r.Saved.Short())
		}
	}
	r.Next = wayOut(s)
	return r, nil
}
