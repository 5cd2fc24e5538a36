package situation

import (
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// ChangeToShow returns a work package's change. Work that waits for a verdict or has one is shown as it
// is on record, and newer is then its lane's tip, if that has commits which nobody has handed in.
func ChangeToShow(m *store.Mission, wp *plan.WP) (_ *workspace.Change, newer git.OID, _ error) {
	current, err := workspace.Current(m.Store(), m, wp)
	if err != nil {
		return nil, "", err
	}
	st := m.Of(wp)
	reviewed := st.Reviewed()
	isOnRecord := landing.IsHandedIn(st.State) && reviewed.Commit != ""
	if !isOnRecord || git.OID(reviewed.Commit) == current.Tip {
		return current, "", nil
	}
	recorded, err := workspace.Recorded(m.Store(), wp, reviewed)
	return recorded, current.Tip, err
}
