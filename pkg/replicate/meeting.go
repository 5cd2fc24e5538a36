package replicate

// meeting is a lane's branch as this clone has it, and as the remote does.
type meeting struct {
	ours, theirs side
	same         bool
	// theirsDead is set if their tip was made under a claim that no longer holds.
	theirsDead bool
}

// side is one of the two tips.
type side struct {
	exists bool
	// empty is set if it holds nothing that the target lacks.
	empty bool
	// hasOther is set if the other tip is among its commits.
	hasOther bool
	// unchanged is set if it is the tip that both had at the last sync. dropped is
	// set if it has lost commits of that tip, by a reset or a rebase.
	unchanged, dropped bool
}

// outcome is what to do about a meeting.
type outcome int

const (
	leave outcome = iota
	agree
	send
	follow
	diverged
)

// decide lets the side that has changed since the last sync win, also if it has
// gone back. Being ahead is not enough: that would undo the other side's reset.
func (m meeting) decide() outcome {
	ours, theirs := m.ours, m.theirs
	switch {
	case m.same:
		return agree
	case ours.dropped && theirs.unchanged:
		return send
	case ours.empty && (!theirs.exists || ours.hasOther || (ours.exists && theirs.empty)):
		return leave
	case m.theirsDead, !theirs.exists:
		return send
	case ours.empty, ours.unchanged && theirs.dropped:
		return follow
	case ours.hasOther && theirs.dropped && !ours.dropped, theirs.hasOther && ours.dropped && !theirs.dropped:
		return diverged // one has built on what the other has dropped
	case ours.hasOther:
		return send
	case theirs.hasOther:
		return follow
	case theirs.unchanged, theirs.empty:
		return send
	case ours.unchanged:
		return follow
	}
	return diverged
}

// followingDrops reports whether our tip has commits that would be lost by following theirs.
func (m meeting) followingDrops() bool { return !m.theirs.hasOther && !m.ours.empty }
