package pulls

import (
	"maps"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/requests"
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/feedback"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// isOnRequest reports whether what was last handed in has been submitted.
func isOnRequest(st *status.Standing, r record.Request) bool {
	return st.StandsFor(r.Work) || st.StandsFor(r.Head)
}

// changesOnRecord gives the change that was handed in, for each commit that holds the same work.
func changesOnRecord(st *status.Standing) map[string]moves.Change {
	reviewed := st.Reviewed()
	changes := map[string]moves.Change{}
	for _, commit := range append([]string{reviewed.Commit}, st.SameAs...) {
		changes[commit] = moves.Change{Base: reviewed.Base, Commit: reviewed.Commit}
	}
	return changes
}

// hear acts on the reviews and the checks of an open request.
func (g *reading) hear() error {
	if len(g.said.Reviews)+len(g.said.Failures) == 0 {
		return nil
	}
	lane, err := LaneOf(g.m, g.wp)
	if err != nil {
		return err
	}
	st := lane.M.Of(lane.WP)
	work := feedback.Work{Head: g.now.Head}
	changes := map[string]moves.Change{}
	if landing.IsHandedIn(st.State) {
		changes = changesOnRecord(st)
		work.IsSuperseded = !isOnRequest(st, g.now)
	} else if st.Rejection != nil {
		work.ReturnedAt, _ = status.ParseTime(st.Rejection.At) // we have stamped it
	}
	if string(lane.Commit) == g.now.Head {
		change, err := lane.Change()
		if err != nil {
			return err
		}
		changes[g.now.Head] = moves.Change{Base: string(change.Base), Commit: g.now.Head}
	}
	return g.update(func(tx *store.Tx) error {
		if tx.Of(lane.WP).EventID != st.EventID { // the next sync looks again
			return nil
		}
		work.Heard = requests.Of(tx.Mission).For(g.wp).Heard
		heard, err := g.weigh(tx, lane.WP, g.said, work, changes)
		if err != nil {
			return err
		}
		return g.note(tx, heard)
	})
}

// weigh adds the verdict that some feedback comes to, and returns what the request's record is to say of that.
// changes has the change that an approval of each commit would be of.
func (g *reading) weigh(tx *store.Tx, wp *plan.WP, said forge.Feedback, work feedback.Work, changes map[string]moves.Change) (record.RequestChange, error) {
	work.Commits = slices.Collect(maps.Keys(changes))
	outcome := feedback.Weigh(said, work)
	heard := record.RequestChange{Heard: outcome.Heard}
	for _, review := range outcome.Ignored {
		g.s.Note(fault.Warn(fault.ReviewIgnored, "the review of %s by %s does not count, since the forge gives them no say in this repository", g.name(), text.Line(review.By)))
	}
	switch {
	case outcome.Approval != nil:
		return heard, g.approve(tx, wp, outcome.Approval.By, changes[outcome.Approval.Commit])
	case outcome.Objection == "":
		return heard, nil
	case !landing.IsHandedIn(tx.Of(wp).State):
		heard.Feedback = outcome.Objection
		return heard, nil
	}
	objector := actor.Actor{Name: status.Actor(outcome.Objector), Named: true}
	return heard, decide(tx, moves.Facts{}, moves.Request{Verb: moves.Reject, WP: wp, Actor: objector, Note: outcome.Objection})
}

func (g *reading) approve(tx *store.Tx, wp *plan.WP, by string, change moves.Change) error {
	reviewer := actor.Actor{Name: status.Actor(by), Named: true}
	err := decide(tx, moves.Facts{Change: change}, moves.Request{Verb: moves.Endorse, WP: wp, Actor: reviewer, Note: "on " + g.now.URL})
	if fault.Is(err, fault.SelfApproval) {
		g.s.Note(fault.Warn(fault.ReviewIgnored, "an approval on %s does not count: %v", g.now.URL, err))
		return nil
	}
	return err
}
