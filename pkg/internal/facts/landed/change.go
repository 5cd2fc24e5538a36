package landed

import (
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Change returns what done work changed in the target, as it landed in a commit. Where a
// forge has squashed several work packages into that commit, it is this one's part.
func Change(m *store.Mission, wp *plan.WP, at git.OID) ([]git.Change, error) {
	w, _, err := newSurvey(m).asLanded(wp, at)
	if err != nil {
		return nil, err
	}
	return w.change.Files, nil
}
