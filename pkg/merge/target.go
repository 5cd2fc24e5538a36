package merge

import (
	"errors"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/internal/merging"
	"github.com/git-kitty/git-kitty/pkg/internal/messages"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// target is the branch that some requests land on, through all their attempts.
type target struct {
	// merger is one of those requests. They agree on the branch, and on whether it is pushed.
	*merger
	// local is the branch's tip in this clone, and onto what the work is built on. With --push, that has the upstream too.
	local, onto git.OID

	upstreamName string
	racesLost    int
	// pushed is set once the remote has the landing. If it has refused that for any reason but a race, pushFailure says why.
	pushed      bool
	pushFailure string
}

const (
	// mostAttempts bounds how often work is built again because something has changed here.
	mostAttempts = 10
	// mostRaces bounds how often that is because another clone has pushed first.
	mostRaces = 5
)

// untilSettled runs an attempt again for as long as the target or the approvals change under it.
func (t *target) untilSettled(attempt func() error) error {
	for range mostAttempts {
		err := attempt()
		if !errors.Is(err, errMoved) {
			return err
		}
		t.s.Progress(t.m.Plan.Target + " or the approvals changed; merging again")
	}
	return fault.New(fault.Busy, "%s moved during each of %d attempts to land on it", t.m.Plan.Target, mostAttempts).Try(t.tryAgain())
}

func (t *target) tryAgain() string {
	if t.j.kind == plainSite {
		return "git kitty merge --resume"
	}
	return t.command(t.options)
}

// locate begins an attempt. It reads the requests' missions afresh, and finds what to build on.
func (t *target) locate(requests ...*merger) error {
	if err := t.reread(); err != nil {
		return err
	}
	t.local, t.onto = t.m.Tip, t.m.Tip
	if t.Push && !t.PR {
		if err := t.joinUpstream(); err != nil {
			return err
		}
	}
	for _, g := range requests {
		if err := g.reread(); err != nil {
			return err
		}
		if g.m.Tip != t.local {
			return errMoved
		}
		g.m = landed.WithTargetAt(g.m, t.onto)
	}
	return nil
}

// hasJoinedUpstream reports whether the work is built on a merge of ours, which needs the tests as any code does.
func (t *target) hasJoinedUpstream() bool { return t.onto != t.local }

// joinUpstream takes in what was last fetched. A target that is only behind follows at once, as by a
// pull. One that has diverged stays where it is, until the remote has taken the merge of the two.
func (t *target) joinUpstream() error {
	u, err := t.remote()
	if err != nil {
		return err
	}
	t.upstreamName = u.Name
	forks, err := t.s.Repo.MergeBases(t.local, u.Tip)
	if err != nil || len(forks) == 0 || slices.Contains(forks, u.Tip) {
		return err
	}
	if slices.Contains(forks, t.local) {
		err := workspace.Advance(t.s, t.m, u.Tip)
		if errors.Is(err, git.ErrRaced) {
			return errMoved
		}
		t.local, t.onto = u.Tip, u.Tip
		return err
	}
	joined, err := t.memo(order{Approved: u.Tip, Onto: t.local}, func() (step, error) {
		commit, err := t.mergeUpstream(u, forks[0])
		return step{Result: commit}, err
	})
	t.onto = joined.Result
	return err
}

func (t *target) mergeUpstream(u git.Upstream, fork git.OID) (git.OID, error) {
	name := t.m.Plan.Target
	merged, err := merging.New(t.m).Merge(git.Sides{Base: fork, Ours: t.local, Theirs: u.Tip, In: t.s.Checkout(name)})
	if err != nil {
		return "", err
	}
	if len(merged.Conflicts) > 0 {
		return "", fault.New(fault.TargetNotSynchronized, "%s has diverged from %s, and they conflict in %s; nothing has landed. Pull, resolve that, and merge again", name, u.Name, text.List(merged.Paths())).
			With(fault.Details{Paths: merged.Paths()}).Try(t.pullAndPush(u))
	}
	writer := messages.For(t.m)
	return t.s.Repo.CommitTree(merged.Tree, writer.Signed(writer.Merge(u.Name, name, nil)), git.Person{}, t.local, u.Tip)
}

// pushFirst offers a landing to the remote. If another clone has got there first, it fetches, and fails with errMoved.
func (t *target) pushFirst(landing git.OID) error {
	u, err := t.remote()
	if err != nil {
		return err
	}
	t.pushFailure, err = t.tryPush(u.Remote, git.Update{Ref: git.BranchRef(u.Branch), Commit: landing})
	t.pushed = err == nil && t.pushFailure == ""
	if err != nil || t.pushed {
		return err
	}
	lostRace, err := t.hasMovedOn(u, landing)
	if err != nil || !lostRace {
		return err
	}
	t.j.Landing, t.pushFailure = "", ""
	t.racesLost++
	if t.racesLost == mostRaces {
		return fault.New(fault.PushRejected, "another clone pushed to %s first, %d times in a row; nothing has landed", u.Name, mostRaces).Try(t.command(t.options))
	}
	return errMoved
}

// hasMovedOn fetches the upstream, and reports whether it has commits that a landing lacks.
func (t *target) hasMovedOn(u git.Upstream, landing git.OID) (bool, error) {
	u, err := t.s.Repo.Refreshed(u)
	if fault.Is(err, fault.Interrupted) {
		return false, err
	}
	if err != nil {
		return false, nil //nolint:nilerr // the push's own failure is the one to report
	}
	forks, err := t.s.Repo.MergeBases(landing, u.Tip)
	return len(forks) > 0 && !slices.Contains(forks, u.Tip), err
}

// reportPush completes a request's result. If nothing had to land, the target is pushed as it is.
func (t *target) reportPush(g *merger, r *Result) error {
	switch {
	case !g.Push:
		return nil
	case t.pushed:
		r.Pushed = true
		return nil
	case t.pushFailure == "" && t.hasJoinedUpstream(): // nothing has landed, and the target has diverged
		return nil
	case t.pushFailure == "":
		return g.pushTarget(r)
	}
	u, err := g.remote()
	if err != nil {
		return err
	}
	return notTaken(r, g.m.Plan.Target, u.Remote, t.pushFailure).Try(g.m.Command("merge", "--push"))
}
