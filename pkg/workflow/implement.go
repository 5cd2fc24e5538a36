package workflow

import (
	"context"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/documents"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// ImplementRequest asks for a work package to work on.
type ImplementRequest struct {
	Subject
	Next        bool `json:"next,omitempty" jsonschema:"resume your claim whose preparation was cut short, or else take the ready work package that heads the longest chain"`
	TakeOver    bool `json:"take_over,omitempty" jsonschema:"take a stale claim from its holder, keeping its commits"`
	NotBulkEdit bool `json:"acknowledge_not_bulk_edit,omitempty" jsonschema:"go on although the spec reads like a bulk edit"`
}

// Started is a work package that is in progress, and where to work on it.
type Started struct {
	About
	Title     string       `json:"title"`
	Token     string       `json:"token"`
	Agent     status.Actor `json:"agent"`
	State     status.State `json:"lane"`
	Lane      *plan.Lane   `json:"lane_id"`
	Mode      plan.Mode    `json:"execution_mode"`
	Workspace string       `json:"workspace_path"`
	// Project is the project's folder there.
	Project string   `json:"project_path"`
	Branch  string   `json:"branch"`
	Owned   []string `json:"owned_files"`
	Shared  []string `json:"shared_files"`
	Prompt  string   `json:"prompt_file"`
	// Port is the first of ten that no other worktree of the repository has.
	Port int `json:"port"`
	// Task is set if its mission is one, and so has no other work package.
	Task bool `json:"task"`
	// Completion is what to run, in order, once the work is committed.
	Completion []string `json:"completion_commands"`
	fault.Notes
}

// Implement claims a work package, prepares its workspace and puts it in
// progress. It is safe to repeat. The claim comes first, so that the loser of a
// race has done nothing; if the workspace cannot be made, the claim is undone.
func Implement(ctx context.Context, s *store.Store, req ImplementRequest) (*Started, error) {
	m, named, err := req.find(s)
	if err != nil {
		return nil, err
	}
	who, err := req.actor(s)
	if err != nil {
		return nil, err
	}
	if err := m.NeedTarget(); err != nil {
		return nil, err
	}
	c := &claimer{req: req, who: who, named: named}
	defer c.stopPreparing()
	claimed, err := s.Claim(m, who.Name, c.claim)
	if err != nil {
		return nil, err
	}
	m, ws, err := start(ctx, s, claimed, c.wp, who)
	if err != nil {
		// Online, other clones learn that the claim was undone; if not now, at the next sync.
		_, _ = s.Claim(claimed, who.Name, func(*store.Tx) error { return nil })
		return nil, err
	}
	return describeStart(m, c.wp, ws, who, req.given())
}

func describeStart(m *store.Mission, wp *plan.WP, ws *workspace.Workspace, who actor.Actor, given status.Actor) (*Started, error) {
	s := m.Store()
	token, err := binding.Issue(s, m, wp)
	if err != nil {
		return nil, err
	}
	r := &Started{
		About:      About{Mission: m.Slug, WP: wp.Code},
		Title:      wp.Title,
		Token:      token.Token,
		Agent:      who.Name,
		State:      m.Of(wp).State,
		Lane:       laneOf(wp),
		Mode:       wp.Mode,
		Task:       m.Plan.Task,
		Workspace:  ws.Path,
		Project:    filepath.Join(ws.Path, string(m.Plan.Prefix)),
		Branch:     ws.Branch,
		Owned:      wp.Patterns(m.Board),
		Shared:     wp.SharedPatterns(m.Board),
		Completion: completion(m, wp, spell.Identity(token.Token, given)),
	}
	if r.Port, err = s.Port(ws.Worktree); err != nil {
		return nil, err
	}
	prompt, err := ImplementPrompt(s, m, wp, given)
	if err != nil {
		return nil, err
	}
	r.Prompt, err = writePrompt(s, m, wp, "implement", prompt)
	return r, err
}

func (req ImplementRequest) find(s *store.Store) (*store.Mission, *plan.WP, error) {
	if !req.Next {
		return req.FindWP(s)
	}
	if req.WP != "" {
		return nil, nil, fault.New(fault.Usage, "--next chooses the work package, so it cannot be given %s too", req.WP).Try("git kitty implement --help")
	}
	m, err := req.FindMission(s)
	if err != nil {
		return nil, nil, err
	}
	return m, nil, m.Workable()
}

// start prepares the workspace of claimed work, and records what went into it.
func start(ctx context.Context, s *store.Store, m *store.Mission, wp *plan.WP, who actor.Actor) (*store.Mission, *workspace.Workspace, error) {
	release, err := workspace.LockLane(s, m, wp)
	if err != nil {
		return nil, nil, err
	}
	defer release()
	prepared := moves.Preparation{Holder: m.Of(wp).Agent}
	ws, inputs, failure := prepare(ctx, m, wp)
	switch {
	case fault.Is(failure, fault.MergeConflict): // the workspace is there, and its holder is to resolve it
		again := spell.Command(m, agenda.Action{Kind: agenda.Resume, WP: wp, Holder: prepared.Holder}, actor.Actor{})
		return nil, nil, explainConflict(m, wp, who, fault.From(failure).Try(again))
	case failure != nil:
		prepared.Failure = fault.From(failure).Code
	default:
		prepared.Start = inputs
	}
	m, _, err = updateWP(s, m, wp, who.Name, func(tx *store.Tx, wp *plan.WP) error {
		_, err := decide(tx, question{Request: moves.Request{Verb: moves.Begin, WP: wp, Actor: who}, prepared: prepared})
		return err
	})
	if failure != nil {
		return nil, nil, failure
	}
	return m, ws, err
}

func prepare(ctx context.Context, m *store.Mission, wp *plan.WP) (*workspace.Workspace, *status.Git, error) {
	if wp.IsPlanning() && documents.Belong(m) {
		opened, err := documents.Open(m)
		if err != nil {
			return nil, nil, err
		}
		return workspace.Prepare(ctx, m.Store(), opened, wp)
	}
	if m.ViaRequests() && m.Of(wp).Start == nil {
		warnOfUnpushed(m)
	}
	return workspace.Prepare(ctx, m.Store(), m, wp)
}

// warnOfUnpushed is for work that begins on the remote's target, which lacks what was committed only here.
func warnOfUnpushed(m *store.Mission) {
	s := m.Store()
	local, _ := s.Repo.Branch(m.Plan.Target) // it is only advice
	isPushed, err := s.Repo.Contains(m.Tip, local)
	if err == nil && local != "" && !isPushed {
		s.Note(fault.Warn(fault.TargetNotSynchronized, "your %s has commits that the remote's lacks; under merge.via: pr work begins without them", m.Plan.Target))
	}
}
