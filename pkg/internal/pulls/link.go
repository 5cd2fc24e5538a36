// Package pulls reads pull requests back: their verdicts, the commits that others have pushed, and their merges.
//
// A request's tip is the work's own commit, and never a copy that is made for the forge. So an approval
// there names a commit that the log knows, and what others push comes into the lane by an ordinary merge.
package pulls

import (
	"cmp"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
	"github.com/git-kitty/git-kitty/pkg/internal/lock"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// lockName lets a clone read or change its requests in one command at a time. It is taken before a lane's.
const lockName = "requests"

// Links has a Link for each target that has been asked for.
type Links struct {
	s        *store.Store
	byTarget map[string]*Link
	release  func()
}

// Open waits for the clone's turn.
func Open(s *store.Store) (*Links, error) {
	release, err := s.Lock(lockName)
	return &Links{s: s, byTarget: map[string]*Link{}, release: release}, err
}

// IsNested reports whether this process was started by a hook of a command that has Links open.
func IsNested(s *store.Store) bool { return lock.HeldByAncestor(s.Repo.CommonDir, lockName) }

// Close ends the turn.
func (ls *Links) Close() {
	for _, link := range ls.byTarget {
		if link.session != nil {
			link.session.Close()
		}
	}
	ls.release()
}

// To returns the link of a mission's target, and has fetched for it.
func (ls *Links) To(m *store.Mission) (*Link, error) {
	if link := ls.byTarget[m.Plan.Target]; link != nil {
		return link, nil
	}
	link, err := Locate(m)
	if err != nil {
		return nil, err
	}
	if err := link.fetch(); err != nil {
		return nil, err
	}
	if link.NoForge == nil {
		if err := link.connect(); err != nil {
			return nil, err
		}
	}
	ls.byTarget[m.Plan.Target] = link
	return link, nil
}

// Link leads to the remote that takes a target's requests, and to its forge.
type Link struct {
	// IsReopening is set by a caller that is about to open closed requests again, and so needs no warning of them.
	IsReopening bool
	// Target is the branch that the requests are for.
	Target git.Upstream
	// PushTo has their branches. It is Target's remote, or a fork.
	PushTo string
	Place  forge.Place
	// Forge is nil if there is none, or no token for it. NoForge then says which.
	Forge   forge.Client
	NoForge error

	s       *store.Store
	session *forge.Session
}

// Locate returns a Link as the config describes it, without the network and so without a Forge.
func Locate(m *store.Mission) (*Link, error) {
	s, target := m.Store(), m.Plan.Target
	policy, err := s.Policy(target)
	if err != nil {
		return nil, err
	}
	l := &Link{s: s}
	if l.Target, err = s.UpstreamOf(target, policy); err != nil {
		return nil, err
	}
	l.PushTo = cmp.Or(s.Repo.PushRemote(target), l.Target.Remote)
	for _, remote := range []string{l.Target.Remote, l.PushTo} {
		if !s.Repo.HasRemote(remote) {
			return nil, fault.New(fault.RemoteUnreachable, "pull requests for %s need a remote, and this clone has none called %q; add it with git remote add", target, remote).Try("git remote -v")
		}
	}
	l.Place, l.NoForge = forge.Locate(forge.Remotes{
		Base: s.Repo.RemoteURLs(l.Target.Remote),
		Head: s.Repo.RemoteURLs(l.PushTo),
		Kind: s.Repo.Setting("kitty.forge"),
		Site: s.Repo.Setting("kitty.forgeurl"),
	})
	if l.NoForge != nil && !fault.Is(l.NoForge, fault.ForgeUnknown) {
		return nil, l.NoForge
	}
	return l, nil
}

func (l *Link) connect() error {
	session, err := forge.Connect(l.s.Repo.Context(), l.s.Root, l.Place)
	if fault.Is(err, fault.ForgeTokenMissing) {
		l.NoForge = err
		return nil
	}
	if err == nil {
		l.session, l.Forge = session, session
	}
	return err
}

// IsFromFork reports whether the branches are in another repository than the target. None can then be a request's base.
func (l *Link) IsFromFork() bool { return l.PushTo != l.Target.Remote }

func (l *Link) tracking(branch string) string {
	return places.RemoteRefs + text.RefPart(l.PushTo) + "/heads/" + branch
}

// Tip returns what a request's branch had on the remote when it was fetched, or "".
func (l *Link) Tip(branch string) (git.OID, error) { return l.s.Repo.Ref(l.tracking(branch)) }

// fetch names its refs, so that it also works in a single-branch clone.
func (l *Link) fetch() error {
	l.s.Progress("fetching from " + l.Target.Remote)
	if err := l.fetchTarget(); err != nil {
		return err
	}
	all := places.PullRequestBranches + "*"
	return unreachable(l.PushTo, l.s.Repo.Fetch(l.PushTo, "+"+git.BranchRef(all)+":"+l.tracking(all)))
}

func (l *Link) fetchTarget() (err error) {
	l.Target, err = l.s.Repo.Refreshed(l.Target)
	return unreachable(l.Target.Remote, err)
}

// fetchHead gets the tip of a request whose branch is gone, or is in somebody else's fork.
func (l *Link) fetchHead(number int) error {
	ref := l.Place.HeadRef(number)
	kept := places.RemoteRefs + text.RefPart(l.Target.Remote) + "/request"
	return unreachable(l.Target.Remote, l.s.Repo.Fetch(l.Target.Remote, "+"+ref+":"+kept))
}

func unreachable(remote string, err error) error {
	if !fault.Is(err, fault.GitFailed) {
		return err
	}
	return fault.New(fault.RemoteUnreachable, "cannot fetch from %s: %v", remote, err).Try(text.Command("git", "ls-remote", "--", remote))
}

// Push moves a request's branch from the tip that was fetched, and from no other.
func (l *Link) Push(branch string, commit git.OID) error {
	old, err := l.Tip(branch)
	if err != nil {
		return err
	}
	update := git.Update{Ref: git.BranchRef(branch), Commit: commit, Replaces: old}
	l.s.Progress("pushing " + branch + " to " + l.PushTo)
	refused, err := l.s.Repo.Push(l.PushTo, update)
	if fault.Is(err, fault.GitFailed) {
		return fault.New(fault.PushRejected, "cannot push to %s: %v", l.PushTo, err)
	}
	if err != nil {
		return err
	}
	if why := refused[update.Ref]; why != "" {
		return fault.New(fault.PushRejected, "%s did not take %s: %s", l.PushTo, branch, why)
	}
	l.s.Repo.ClearRefLock(l.tracking(branch))
	return l.s.Repo.SetRef(l.tracking(branch), commit)
}
