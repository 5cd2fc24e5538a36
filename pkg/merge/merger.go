package merge

import (
	"cmp"
	"errors"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// merger is one caller's request, for one mission.
type merger struct {
	// site is where it is built, which it shares with the rest of its batch.
	*site
	s *store.Store
	// m is the mission as it would be with its target at what the work is built on.
	m      *store.Mission
	policy project.Config
	options
	actor status.Actor
	// asker is whom the next command is for.
	asker actor.Actor
	// since is the time of the mission's latest event when the request was made.
	since string
	// resumed is set for merge --resume.
	resumed bool
	// omitsLog is set for a pull request beside the mission's first. Two that both had the log would conflict on a forge.
	omitsLog bool
	// chosen is what Select gave for the attempt that is under way.
	chosen []*item
}

// errMoved means that the target, the approvals or the callers changed under the merge.
var errMoved = errors.New("the mission changed during the merge")

// options are kept in the journal, for --resume.
type options struct {
	Strategy string      `json:"strategy"`
	Only     []status.ID `json:"only,omitempty"`
	PR       bool        `json:"pr,omitempty"`
	Push     bool        `json:"push,omitempty"`

	KeepWorktrees bool `json:"keep_worktrees,omitempty"`
	KeepBranches  bool `json:"keep_branches,omitempty"`

	KeepGoing bool `json:"keep_going,omitempty"`
	// Note and WithDependents are a revert's.
	Note           string `json:"note,omitempty"`
	WithDependents bool   `json:"with_dependents,omitempty"`
}

// configure checks that the mission can be merged, reads its policy, and returns the options that are asked for.
func (g *merger) configure(req Request) (options, error) {
	if err := g.readPolicy(); err != nil {
		return options{}, err
	}
	if g.m.ViaRequests() && !req.PR && req.Strategy != previewing {
		return options{}, spell.SubmitRequired(g.m)
	}
	o := req.options()
	o.Strategy = cmp.Or(o.Strategy, g.policy.Merge.Strategy)
	for _, name := range req.WPs {
		wp, err := binding.Lookup(g.m, name)
		if err != nil {
			return o, err
		}
		o.Only = append(o.Only, wp.ID)
	}
	return o, nil
}

// options returns those that need no mission.
func (req Request) options() options {
	return options{
		Strategy:      req.Strategy,
		PR:            req.PR,
		Push:          req.Push,
		KeepWorktrees: req.KeepWorktrees,
		KeepBranches:  req.KeepBranches,
		KeepGoing:     req.KeepGoing || req.All,
	}
}

func (g *merger) readPolicy() (err error) {
	if err := g.m.Workable(); err != nil {
		return err
	}
	if err := g.m.NeedTarget(); err != nil {
		return err
	}
	g.policy, err = g.s.Policy(g.m.Plan.Target)
	return err
}

// reread takes in what has changed since the last attempt.
func (g *merger) reread() error {
	m, err := g.s.Read(g.m.Name())
	if err != nil {
		return err
	}
	g.m = m
	return g.readPolicy()
}

// command returns the command line that merges with these options.
func (g *merger) command(o options) string {
	words := []string{"merge"}
	for _, flag := range []struct {
		name  string
		isSet bool
	}{
		{"--keep-going", o.KeepGoing},
		{"--pr", o.PR},
		{"--push", o.Push},
		{"--keep-worktree", o.KeepWorktrees},
		{"--keep-branch", o.KeepBranches},
	} {
		if flag.isSet {
			words = append(words, flag.name)
		}
	}
	if o.Strategy != g.policy.Merge.Strategy {
		words = append(words, "--strategy", o.Strategy)
	}
	for _, wp := range g.m.Plan.WPs {
		if slices.Contains(o.Only, wp.ID) {
			words = append(words, "--wp", string(wp.Code))
		}
	}
	return g.m.Command(words...)
}

func (g *merger) newResult() *Result {
	return &Result{Mission: g.m.Slug, Target: g.m.Plan.Target, Strategy: g.Strategy, Ready: true, KeepGoing: g.KeepGoing}
}

// finish does all that follows a landing, and reports the work that has landed. Each part can be done again.
func (g *merger) finish(r *Result, landed []status.Code) (err error) {
	g.m, err = g.s.Update(g.m, g.actor, func(tx *store.Tx) error {
		if len(landed) > 0 || tx.Plan.Task {
			ruling.ImportLanding(tx)
		}
		return nil
	})
	if err != nil {
		return err
	}
	r.Commit = g.m.Tip
	for _, wp := range g.m.Plan.Order() {
		if slices.Contains(landed, wp.Code) || g.landedMeanwhile(wp) {
			g.reportLanded(r, wp.Code)
		}
	}
	removed, err := workspace.TidyExcept(g.s, g.m, workspace.Keep{Worktrees: g.KeepWorktrees, Branches: g.KeepBranches})
	r.Removed = append(r.Removed, removed...)
	return err
}

// landedMeanwhile reports whether another merge has landed what this one asked for, while it waited.
func (g *merger) landedMeanwhile(wp *plan.WP) bool {
	st := g.m.Of(wp)
	wasAskedFor := len(g.Only) == 0 || slices.Contains(g.Only, wp.ID)
	return g.since != "" && wasAskedFor && st.State == status.Done && st.At > g.since
}

func (g *merger) reportLanded(r *Result, code status.Code) {
	r.Merged = append(r.Merged, code)
	r.Landed = append(r.Landed, Work{Mission: g.m.Slug, WP: code})
	r.noteApproval(code, g.m.Board.Of(code))
}

// suggestNext gives a result its next command, if the merge has changed anything.
func (g *merger) suggestNext(r *Result) {
	if len(r.Merged)+len(r.Reverted)+len(r.Returned)+len(r.Waiting) == 0 {
		return
	}
	r.Next = situation.NextCommand(g.m, nil, g.asker)
	if r.Next == "" && !g.m.Plan.Task {
		r.Next = g.m.Command("retrospect", "create")
	}
}

// noteApproval lists work whose approval was not an ordinary one.
func (r *Result) noteApproval(code status.Code, st *status.Standing) {
	if st.SelfApproved() {
		r.SelfApproved = append(r.SelfApproved, code)
	}
	if st.Approval != nil && st.Approval.Forced {
		r.Forced = append(r.Forced, code)
	}
}
