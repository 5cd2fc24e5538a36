package replicate

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
)

// comparison finds out how the two tips of a branch stand to each other.
type comparison struct {
	*syncer
	branch string
	// isEmpty reports whether a tip holds nothing that has yet to land.
	isEmpty func(git.OID) (bool, error)
}

// between gathers what the two tips have of each other, and of the one that was last agreed on.
func (c comparison) between(ours, theirs git.OID) (meeting, error) {
	agreed, err := c.s.Repo.Ref(c.agreedRef(c.branch))
	if err != nil {
		return meeting{}, err
	}
	m := meeting{same: ours == theirs}
	if m.ours, err = c.sideOf(ours, theirs, agreed); err != nil {
		return m, err
	}
	if m.theirs, err = c.sideOf(theirs, ours, agreed); err != nil {
		return m, err
	}
	// A branch that was deleted here and made again from the target has dropped nothing.
	if m.ours.empty && m.ours.dropped {
		m.ours.dropped = slices.Contains(c.s.Repo.Reflog(git.BranchRef(c.branch)), agreed)
	}
	return m, nil
}

func (c comparison) sideOf(tip, other, agreed git.OID) (s side, err error) {
	s = side{exists: tip != "", unchanged: tip == agreed}
	if s.empty, err = c.isEmpty(tip); err != nil {
		return s, err
	}
	if s.hasOther, err = c.s.Repo.Contains(tip, other); err != nil {
		return s, err
	}
	hasAgreed, err := c.s.Repo.Contains(tip, agreed)
	if err != nil || hasAgreed || !s.exists {
		return s, err
	}
	wasEmpty, err := c.isEmpty(agreed)
	s.dropped = !wasEmpty
	return s, err
}

// warnOfDropped names what a branch had here before it followed the remote's.
func (y *syncer) warnOfDropped(branch string, ours git.OID) {
	y.s.Note(fault.Warn(fault.WorkSaved, "%s was reset or rebased in another clone; what it had here is kept as commit %s", branch, ours.Short()))
}
