package test

import (
	"testing"
	"time"

	"github.com/git-kitty/git-kitty/pkg/project"
)

func TestAnOpenProjectSeesChanges(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	p, err := project.Open(r.Dir)
	r.OK(err)
	defer p.Close()
	strategy := func(target string) string {
		policy, err := p.Policy(target)
		r.OK(err)
		return policy.Merge.Strategy
	}
	equal(t, "the strategies at first", strategy("")+" "+strategy("main"), "merge merge")
	r.Write(project.ConfigFile, "merge: {strategy: squash}\n")
	equal(t, "after an edit", strategy("")+" "+strategy("main"), "squash merge")
	r.Git("commit", "-qam", "Squash")
	equal(t, "after its commit", strategy("")+" "+strategy("main"), "squash squash")

	equal(t, "the worktrees at first", len(p.Worktrees()), 1)
	r.Git("worktree", "add", "-q", "-b", "side", "../side")
	equal(t, "a new worktree is seen", p.Checkout("side") != nil, true)
	r.In("../side").Git("switch", "-q", "-c", "other")
	time.Sleep(10 * time.Millisecond) // another program's change in a linked worktree may take a millisecond a worktree to show
	equal(t, "its switch is seen", p.Checkout("side") == nil && p.Checkout("other") != nil, true)
	r.Git("switch", "-q", "side")
	equal(t, "the main checkout's switch is seen", p.Checkout("main") == nil, true)
	r.Git("worktree", "remove", "../side")
	equal(t, "the worktrees at last", len(p.Worktrees()), 1)
}
