package workflow

import (
	"cmp"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// CommitRequest asks for a work package's own files to be committed.
type CommitRequest struct {
	Subject
	Message string `json:"message"`
	Force   bool   `json:"force,omitempty" jsonschema:"commit to work that another agent holds, on the record"`
}

// Committed is a commit of a work package's own files.
type Committed struct {
	About
	Commit git.OID  `json:"commit"`
	Paths  []string `json:"paths"`
	Next   string   `json:"next_command"`
	fault.Notes
}

// Commit commits the changed files that a work package owns, and only those,
// with trailers that name it. Whatever else is changed or staged stays so.
func Commit(s *store.Store, req CommitRequest) (*Committed, error) {
	if strings.TrimSpace(req.Message) == "" {
		return nil, fault.New(fault.Usage, "a commit needs a message").Try("git kitty commit --help")
	}
	m, wp, err := req.FindWP(s)
	if err != nil {
		return nil, err
	}
	who := situation.Named(req.Agent, actor.Role(req.Role))
	if err := ruling.MayWrite(m, wp, who, req.Force); err != nil {
		return nil, err
	}
	st := m.Of(wp)
	if reason := moves.CannotCommit(wp, st, lanes.Successor(m, wp)); reason != nil {
		return nil, reason.Try(cmp.Or(situation.NextCommand(m, wp, who), m.Command("status")))
	}
	release, err := workspace.LockLane(s, m, wp)
	if err != nil {
		return nil, err
	}
	defer release()
	ws, err := workspace.Resolve(s, m, wp)
	if err != nil {
		return nil, err
	}
	policy, err := s.Policy(m.Plan.Target)
	if err != nil {
		return nil, err
	}
	if err := s.Repo.CheckIdentity(); err != nil {
		return nil, err
	}
	if wp.IsPlanning() && m.ViaRequests() && (ws.Worktree == nil || !m.HasOwnBranch()) {
		return nil, refuse(fault.TargetNotCheckedOut, wp, "planning work is committed in the worktree of the mission's documents, which implement makes").Try(spell.On(m, wp, "implement"))
	}
	if ws.Worktree == nil && wp.IsPlanning() {
		return nil, workspace.NotCheckedOut(s, m.Plan.Target, "planning work is committed there")
	}
	if ws.Worktree != nil && len(ws.Worktree.MergeHeads()) > 0 {
		return nil, unfinishedMerge(ws.Path).With(fault.Details{WP: string(wp.Code), Workspace: ws.Path})
	}
	r := &Committed{About: About{Mission: m.Slug, WP: wp.Code}, Next: m.Command("status")}
	if !who.Named || !who.IsShutOut(st) {
		r.Next = spell.Command(m, agenda.Action{Kind: agenda.HandIn, WP: wp}, who)
	}
	if r.Paths, err = ws.DirtyOwned(m, wp, policy.Ownership.Shared); err != nil {
		return nil, err
	}
	if len(r.Paths) == 0 {
		if r.Commit, err = nothingToCommit(s, m, wp, ws); err != nil || r.Commit != "" {
			return r, err
		}
	}
	if err := ws.Usable(); err != nil {
		return nil, err
	}
	if err := ruling.Write(m, wp, who, req.Force); err != nil {
		return nil, err
	}
	if wp.IsPlanning() {
		releaseCheckout, err := s.Lock(project.CheckoutLock)
		if err != nil {
			return nil, err
		}
		defer releaseCheckout()
	}
	r.Commit, err = ws.Worktree.CommitPaths(workspace.WithTrailers(req.Message, m, wp), r.Paths)
	return r, err
}

// nothingToCommit returns the commit that already holds the work. It returns
// none, and no error, if an empty commit should claim what was committed by hand.
func nothingToCommit(s *store.Store, m *store.Mission, wp *plan.WP, ws *workspace.Workspace) (git.OID, error) {
	change, err := workspace.Current(s, m, wp)
	if err != nil || len(change.Files) > 0 {
		return cmp.Or(change, &workspace.Change{}).Tip, err
	}
	if wp.IsPlanning() {
		if byHand, err := workspace.Unclaimed(s, m, wp, ws.Tip); err != nil || len(byHand) > 0 {
			return "", err
		}
	}
	return "", refuse(fault.NoWork, wp, "no file that %s owns has changed in %s", wp.Code, ws.Path).Try(ws.Git("status"))
}

// unfinishedMerge is the refusal to commit only some paths in the middle of a merge.
func unfinishedMerge(dir string) *fault.Error {
	return fault.New(fault.MergeConflict, "a merge is unfinished in %s, and git commits that whole or not at all; resolve it, git add the files, and conclude it", dir).
		Try(text.Command("git", "-C", dir, "commit", "--no-edit"))
}
