package merge

import (
	"cmp"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/status"
)

type options struct {
	Strategy string      `json:"strategy"`
	Only     []status.ID `json:"only,omitempty"`
	PR       bool        `json:"pr,omitempty"`
	Push     bool        `json:"push,omitempty"`

	KeepWorktrees bool `json:"keep_worktrees,omitempty"`
	KeepBranches  bool `json:"keep_branches,omitempty"`
}

// configure checks that the mission can be merged, reads its policy, and returns the options that are asked for.
func (g *merger) configure(req Request) (o options, err error) {
	if err := cmp.Or(g.m.Workable(), g.m.NeedTarget()); err != nil {
		return o, err
	}
	if g.policy, err = g.s.Policy(g.m.Plan.Target); err != nil {
		return o, err
	}
	o = options{Strategy: cmp.Or(req.Strategy, g.policy.Merge.Strategy), PR: req.PR, Push: req.Push, KeepWorktrees: req.KeepWorktrees, KeepBranches: req.KeepBranches}
	for _, name := range req.WPs {
		wp, err := binding.Lookup(g.m, name)
		if err != nil {
			return o, err
		}
		o.Only = append(o.Only, wp.ID)
	}
	return o, nil
}

// command returns the command line that merges with these options.
func (g *merger) command(o options) string {
	words := []string{"merge"}
	if o.PR {
		words = append(words, "--pr")
	}
	if o.Push {
		words = append(words, "--push")
	}
	if o.KeepWorktrees {
		words = append(words, "--keep-worktree")
	}
	if o.KeepBranches {
		words = append(words, "--keep-branch")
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
