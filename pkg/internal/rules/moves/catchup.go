package moves

import (
	"cmp"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Intake is other work that has been merged into a work package's without anybody's decision.
type Intake struct {
	// Git has the commit that this gave, and all that it holds.
	Git status.Git
	// Merged names the target and the work packages that were merged.
	Merged    []string
	Automatic []record.Automatic
	// Note, if set, says what has happened in place of Merged.
	Note string
}

// catchUp changes no state. A clean merge adds nothing of the actor's, so it makes nobody an author.
func (d *decider) catchUp() error {
	if err := d.requireLane(); err != nil {
		return err
	}
	if d.isIntruder() {
		return d.heldByAnother(agenda.Action{Kind: agenda.ShowBoard}, ", so only they can merge into its lane")
	}
	if d.facts.Intake != nil {
		d.recordIntake(*d.facts.Intake)
		return nil
	}
	if d.facts.Successor == nil || !d.facts.Behind {
		return nil
	}
	if err := d.requireReopenable(); err != nil {
		return err
	}
	d.record(d.reopening(*record.CaughtUp.New(record.CatchUp{Note: "moved to " + string(d.facts.FreeLane)})))
	return nil
}

// requireLane fails unless the work has begun, and has yet to land.
func (d *decider) requireLane() error {
	switch {
	case d.state.Final():
		return d.refuse(d.next(d.wp), fault.IllegalTransition, "%s is %s, so there is nothing to bring up to date", d.wp.Code, d.state)
	case d.facts.Landing.State == landing.Landed:
		return d.refuse(d.action(agenda.Land), fault.IllegalTransition, "%s is in %s already, and only has to be put on record as done", d.wp.Code, d.situation.Plan.Target)
	case d.st.StartedAt == "", d.state == status.Planned, d.state == status.Claimed:
		return d.refuse(d.next(d.wp), fault.IllegalTransition, "%s is %s; implement it first", d.wp.Code, d.state)
	}
	return nil
}

func (d *decider) recordIntake(intake Intake) {
	note := "began a merge"
	if len(intake.Merged) > 0 {
		note = "merged " + text.List(intake.Merged)
	}
	e := record.CaughtUp.New(record.CatchUp{Note: cmp.Or(intake.Note, note)})
	e.Git = &intake.Git
	carriesReview := d.awaitsVerdictOrLanding() && intake.Git.From == d.st.Reviewed().Commit
	if !carriesReview {
		e.Git.From, e.Git.Base = "", ""
	}
	d.record(*e)
	for _, merge := range intake.Automatic {
		d.record(*record.MergedByRule.New(merge))
	}
}
