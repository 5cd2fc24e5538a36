package landed

import (
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Change returns what done work changed in the target, as it landed in a commit. Where a
// forge has squashed several work packages into that commit, it is this one's part.
func Change(m *store.Mission, wp *plan.WP, at git.OID) ([]git.Change, error) {
	s := newSurvey(m)
	w, _, err := s.asLanded(wp, at)
	if err != nil {
		return nil, err
	}
	if len(w.change.Files) > 0 {
		return w.change.Files, nil
	}
	// The landing added nothing, since the target had the change already.
	reviewed, err := s.workAt(wp, m.Of(wp).Reviewed())
	if err != nil || reviewed.change == nil {
		return nil, err
	}
	return reviewed.change.Files, nil
}
