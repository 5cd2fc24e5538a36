package ruling

import (
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// SetAside rewinds the lane of work that is canceled, as the log has it once the lane is locked.
// It follows the event, and is repeated by canceling again, so a kill between the two loses nothing.
func SetAside(m *store.Mission, wp *plan.WP) error {
	s := m.Store()
	release, err := workspace.LockLane(s, m, wp)
	if err != nil {
		return err
	}
	defer release()
	m, err = s.Read(m.Name())
	if err != nil {
		return err
	}
	wp = m.Plan.ByID(wp.ID)
	isCanceled := wp != nil && m.Of(wp).State == status.Canceled
	if !isCanceled || m.Plan.Occupant(wp, m.Board) != nil {
		return nil
	}
	return workspace.SetAside(s, m, wp)
}
