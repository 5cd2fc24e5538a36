package situation

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/requests"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// requestsOf returns the value for agenda.Facts.Requests.
func requestsOf(m *store.Mission) (facts agenda.Requests, err error) {
	all := requests.Of(m)
	facts.InUse = m.ViaRequests()
	for _, wp := range m.Plan.WPs {
		facts.InUse = facts.InUse || (all.For(wp).IsOpen() && !m.Of(wp).State.Final())
		if landed.BuiltBranch(m, wp) == "" {
			continue
		}
		if facts.Built == nil {
			facts.Built = map[status.ID]bool{}
		}
		facts.Built[wp.ID] = true
	}
	if !facts.InUse {
		return facts, nil
	}

	facts.Work = map[status.ID]agenda.Delivery{}
	for _, wp := range m.Plan.WPs {
		delivery, err := requests.Work{M: m, WP: wp}.Delivery(all.For(wp))
		if err != nil && !fault.Is(err, fault.CommitMissing) { // a task beneath it is in another clone
			return facts, err
		}
		if facts.Built[wp.ID] && delivery == agenda.Due {
			delivery = agenda.Sent
		}
		facts.Work[wp.ID] = delivery
	}
	facts.Documents, err = all.DocumentsDelivery(m)
	return facts, err
}

// WarnOfOtherRules warns if a pull request would be judged by other rules than its work was. check takes them from the base.
func WarnOfOtherRules(m *store.Mission, upstream git.Upstream) {
	s := m.Store()
	here, _ := s.Policy(m.Plan.Target) // the caller has read it
	data, _ := s.Repo.ReadFile(upstream.Tip, s.Prefix.Path(project.ConfigFile))
	there, _, err := s.ParseConfig(project.ConfigFile, data)
	if data == nil || err != nil {
		return
	}
	isSame := here.Review == there.Review && here.Ownership.Enforce == there.Ownership.Enforce && slices.Equal(here.Ownership.Shared, there.Ownership.Shared)
	if !isSame {
		s.Note(fault.Warn(fault.ConfigDiffers, "the config's rules for ownership or review differ between your %s and %s, whose rules check applies; get that change merged first, or pull it", m.Plan.Target, upstream.Name))
	}
}
