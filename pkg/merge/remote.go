package merge

import (
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

func (g *merger) upstream() (git.Upstream, error) { return g.s.UpstreamOf(g.m.Plan.Target, g.policy) }

// remote returns where git would push the target: its upstream, or the branch of its name in a fork.
func (g *merger) remote() (git.Upstream, error) {
	target := g.m.Plan.Target
	u, err := g.upstream()
	if err != nil {
		return u, err
	}
	if fork := g.s.Repo.PushRemote(target); fork != "" && fork != u.Remote {
		u, err = g.s.Repo.BranchOn(fork, target)
	}
	if err == nil && !g.s.Repo.HasRemote(u.Remote) {
		err = fault.New(fault.PushRejected, "there is nowhere to push %s: this clone has no remote %s", target, u.Remote).Try("git remote -v")
	}
	return u, err
}

// pushTarget pushes the target as it is.
func (g *merger) pushTarget(r *Result) error {
	u, err := g.remote()
	if err != nil {
		return err
	}
	return g.push(r, u.Remote, git.Update{Ref: git.BranchRef(u.Branch), Commit: r.Commit}, r.Target, g.pullAndPush(u))
}

func (g *merger) pullAndPush(u git.Upstream) string {
	again := g.m.Command("merge", "--push")
	if w := g.s.Checkout(g.m.Plan.Target); w != nil {
		again = text.Command("git", "-C", w.Path, "pull", "--no-rebase", "--no-edit", u.Remote, u.Branch) + " && " + again
	}
	return again
}

func (g *merger) push(r *Result, remote string, update git.Update, branch, again string) error {
	why, err := g.tryPush(remote, update)
	if err != nil {
		return err
	}
	if why != "" {
		return notTaken(r, branch, remote, why).Try(again)
	}
	r.Pushed = true
	return nil
}

// tryPush returns why the remote did not take an update, or "" if it did.
func (g *merger) tryPush(remote string, update git.Update) (why string, _ error) {
	g.s.Progress("pushing to " + remote)
	refused, err := g.s.Repo.Push(remote, update)
	switch {
	case fault.Is(err, fault.Interrupted):
		return "", err
	case err != nil:
		return err.Error(), nil //nolint:nilerr // that is the reason
	}
	return refused[update.Ref], nil
}

func notTaken(r *Result, branch, remote, why string) *fault.Error {
	return fault.New(fault.PushRejected, "the work is merged and safe on %s here, but %s did not take it: %s", branch, remote, why).
		With(fault.Details{Mission: r.Mission, WPs: text.Strings(r.Merged)})
}
