package project

import (
	"cmp"

	"github.com/git-kitty/git-kitty/pkg/git"
)

// defaultRemote is the value of sync.remote unless it is set.
const defaultRemote = "origin"

// SyncRemote returns the remote that a value of sync.remote means here. Remotes are named
// in each clone, so in one that has no origin, the default is its only remote.
func (p *Project) SyncRemote(configured string) string {
	configured = cmp.Or(configured, defaultRemote)
	if configured != defaultRemote || p.Repo.HasRemote(configured) {
		return configured
	}
	if all, _ := p.Repo.Remotes(); len(all) == 1 { // otherwise the default is reported as missing
		return all[0]
	}
	return configured
}

// UpstreamOf returns the remote's branch that a target follows, or else the branch of its name on sync.remote.
func (p *Project) UpstreamOf(target string, policy Config) (git.Upstream, error) {
	u, err := p.Repo.Upstream(target)
	followsRemote := u.Remote != "" && u.Remote != "."
	if err != nil || followsRemote {
		return u, err
	}
	u, err = p.Repo.BranchOn(policy.Sync.Remote, target)
	if err != nil || u.Tip != "" {
		return u, err
	}
	return p.Repo.BranchOn(p.SyncRemote(policy.Sync.Remote), target)
}
