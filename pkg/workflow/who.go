package workflow

import (
	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/ownership"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Ownership names the owners of paths.
type Ownership struct {
	Paths []PathOwners `json:"paths"`
	fault.Notes
}

// PathOwners is who owns one repository path.
type PathOwners struct {
	Path   string  `json:"path"`
	Owners []Owner `json:"owners"`
	// Sharers is the work packages that have it among their shared files.
	Sharers []Owner `json:"sharers"`
	// Shared is set if any work package may touch it.
	Shared bool `json:"shared"`
}

// Owner is a work package that owns or shares a path.
type Owner struct {
	About
	State status.State `json:"lane"`
	Agent status.Actor `json:"agent"`
}

// Who names the owners of paths, which are absolute or relative to dir: in the
// mission that the selector names, or else in every open one.
func Who(s *store.Store, sel binding.Selector, dir string, paths []string) (*Ownership, error) {
	missions, target, err := missionsAskedAbout(s, sel)
	if err != nil {
		return nil, err
	}
	policy, err := s.Policy(target)
	if err != nil {
		return nil, err
	}
	r := &Ownership{}
	for _, typed := range paths {
		path, err := s.RepoPath(dir, typed)
		if err != nil {
			return nil, err
		}
		entry := PathOwners{Path: path, Shared: ownership.NewManifest(policy.Ownership.Shared...).Owns(path)}
		for _, m := range missions {
			entry.Owners = append(entry.Owners, describeOwners(m, m.Plan.Owners(path, m.Board))...)
			entry.Sharers = append(entry.Sharers, describeOwners(m, m.Plan.Sharers(path, m.Board))...)
		}
		r.Paths = append(r.Paths, entry)
	}
	return r, nil
}

// missionsAskedAbout also returns the branch whose config applies, or "" for the checkout's.
func missionsAskedAbout(s *store.Store, sel binding.Selector) (missions []*store.Mission, target string, err error) {
	if sel.Context == "" && sel.Mission == "" {
		missions, err = openMissions(s)
		return missions, "", err
	}
	m, err := sel.FindMission(s)
	if err != nil {
		return nil, "", err
	}
	return []*store.Mission{m}, m.Plan.Target, nil
}

func describeOwners(m *store.Mission, wps []*plan.WP) []Owner {
	var owners []Owner
	for _, wp := range wps {
		st := m.Of(wp)
		owners = append(owners, Owner{About: About{Mission: m.Slug, WP: wp.Code}, State: st.State, Agent: st.Agent})
	}
	return owners
}
