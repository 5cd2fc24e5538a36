package moves

import (
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// revert sends done work back to its holder, as a rejection does. Facts.Change is its change again,
// on top of the revert, and Prepared.Start what that holds. FreeLane is set if it must leave its lane.
func (d *decider) revert() error {
	if d.state != status.Done {
		return d.refuse(d.next(d.wp), fault.IllegalTransition, "%s is %s, and only work that has landed can be reverted", d.wp.Code, d.state)
	}
	e := d.verdict(status.InProgress, status.VerdictRejected, d.facts.Change)
	e.ReviewRef = e.Verdict.Reference
	e.Git.Onto = d.facts.Prepared.Start.Onto
	e.Git.Inputs = d.facts.Prepared.Start.Inputs
	if d.facts.FreeLane != "" {
		e.OldLane = string(d.wp.Lane)
		e.NewLane = string(d.facts.FreeLane)
		d.warn(fault.LaneChanged, "%s is reopened in %s; whatever else is in %s stays there", d.wp.Code, e.NewLane, e.OldLane)
	}
	d.record(e)
	return nil
}
