package situation

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// RivalGrants returns the overlaps between work packages whose files were changed mid-flight. One
// clone refuses those, but two can each give or add the same file before they hear of each other.
func RivalGrants(m *store.Mission) ([]*fault.Error, error) {
	hasGrants := func(wp *plan.WP) bool { return len(m.Of(wp).Grants) > 0 }
	if !slices.ContainsFunc(m.Plan.WPs, hasGrants) {
		return nil, nil
	}
	policy, err := m.Store().Policy(m.Plan.Target)
	if err != nil {
		return nil, err
	}
	isFile := func(path string) bool {
		entry, _ := m.Store().Repo.Entry(m.Tip, path) // what cannot be read is no file
		return entry.IsFile()
	}
	changed := slices.DeleteFunc(m.Plan.Holdings(m.Board, policy.Ownership.Shared), func(h plan.Holding) bool { return !hasGrants(h.WP) })
	var rivals []*fault.Error
	for i, first := range changed {
		for _, second := range changed[i+1:] {
			o, overlaps := first.Overlap(second, isFile)
			if !overlaps || m.Plan.Permits(o) {
				continue
			}
			rivals = append(rivals, fault.New(fault.OwnedFilesOverlap, "in %s, %s; one must give it to the other", m.Slug, o).
				With(fault.Details{Path: o.Path}).Try(spell.Give(m, o.B, o.A, o.Subject)))
		}
	}
	return rivals, nil
}
