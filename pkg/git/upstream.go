package git

import (
	"strings"
)

// Upstream is the branch that a local branch follows.
type Upstream struct {
	// Name is as people type it, such as origin/main.
	Name           string
	Remote, Branch string
	// Tip is as of the last fetch. It is "" if there is no upstream.
	Tip OID
}

// Upstream returns the upstream of a branch.
func (r *Repo) Upstream(branch string) (Upstream, error) {
	remote, theirs, tracking, err := r.db.following(branch)
	if err != nil || remote == "" || theirs == "" {
		return Upstream{}, err
	}
	u := Upstream{Remote: remote, Branch: strings.TrimPrefix(theirs, "refs/heads/")}
	if tracking == "" { // a single-branch clone has no refspec for it
		return r.BranchOn(u.Remote, u.Branch)
	}
	u.Name = strings.TrimPrefix(strings.TrimPrefix(tracking, "refs/remotes/"), "refs/heads/")
	u.Tip, err = r.Ref(tracking)
	return u, err
}

func (r *Repo) trackingByGit(branch string) (string, error) {
	return r.git("for-each-ref", "--format=%(upstream)", BranchRef(branch))
}

// BranchOn returns a remote's branch, as git fetch keeps it by default.
func (r *Repo) BranchOn(remote, branch string) (u Upstream, err error) {
	u = Upstream{Name: remote + "/" + branch, Remote: remote, Branch: branch}
	u.Tip, err = r.Ref(u.trackingRef())
	return u, err
}

func (u Upstream) trackingRef() string { return "refs/remotes/" + u.Name }

// Refreshed fetches an upstream, and returns it with its new tip.
func (r *Repo) Refreshed(u Upstream) (Upstream, error) {
	err := r.Fetch(u.Remote, "+"+BranchRef(u.Branch)+":"+u.trackingRef())
	if err != nil {
		return u, err
	}
	u.Tip, err = r.Ref(u.trackingRef())
	return u, err
}
