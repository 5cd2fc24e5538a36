package landed

import (
	"cmp"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// ResolutionOf returns the latest resolution of a conflict of a work package's approved commit, or nil.
// One that the first release recorded names no commit, and is taken to be of the approval that came before it.
func ResolutionOf(m *store.Mission, wp *plan.WP) *record.Resolution {
	approval := m.Of(wp).Approval
	if approval == nil {
		return nil
	}
	for _, entry := range slices.Backward(record.MergeConflicted.In(m)) {
		resolution := entry.Value
		isOfWork := resolution.Approved == approval.Commit || (resolution.Approved == "" && resolution.WP == wp.Code)
		if isOfWork && entry.At > approval.At {
			resolution.By = cmp.Or(resolution.By, entry.Actor)
			return &resolution
		}
	}
	return nil
}
