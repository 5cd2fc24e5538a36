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
	config, err := r.lib.Config()
	if err != nil {
		return Upstream{}, wrap("read the configuration", err)
	}
	defer config.Free()
	remote, _ := config.LookupString("branch." + branch + ".remote") // what is not set is ""
	theirs, _ := config.LookupString("branch." + branch + ".merge")
	if remote == "" || theirs == "" {
		return Upstream{}, nil
	}

	u := Upstream{Remote: remote, Branch: strings.TrimPrefix(theirs, "refs/heads/")}
	tracking, err := r.lib.UpstreamName(BranchRef(branch))
	if err != nil { // libgit2 1.5 cannot read a negative refspec
		tracking, err = r.git("for-each-ref", "--format=%(upstream)", BranchRef(branch))
	}
	if err != nil {
		return Upstream{}, err
	}
	if tracking == "" { // a single-branch clone has no refspec for it
		return r.BranchOn(u.Remote, u.Branch)
	}
	u.Name = strings.TrimPrefix(strings.TrimPrefix(tracking, "refs/remotes/"), "refs/heads/")
	u.Tip, err = r.Ref(tracking)
	return u, err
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
