package moves

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/rulestest"
	"github.com/git-kitty/git-kitty/pkg/status"
)

const freeLane = "lane-free"

// outcome reads as "in_progress in lane-free", or is an error's code.
func outcome(decision Decision, err error) string {
	if err != nil {
		return string(fault.From(err).Code)
	}
	var events []string
	for _, e := range decision.Events {
		words := cmp.Or(string(e.To), e.Type)
		if e.NewLane != "" {
			words += " in " + e.NewLane
		}
		events = append(events, words)
	}
	return strings.Join(events, ", ")
}

func TestReopening(t *testing.T) {
	for _, c := range []struct {
		name string
		req  Request
		// isLast is set if no work has continued the lane.
		isLast bool
		// hasNoCommit is set for an approval by Spec Kitty.
		hasNoCommit bool
		want        string
	}{
		{name: "rejected", req: do(Reject, r1), want: "in_progress in lane-free"},
		{name: "moved to planned", req: to(status.Planned, r1), want: "planned in lane-free"},
		{name: "blocked", req: to(status.Blocked, person), want: "blocked in lane-free"},
		{name: "forced back to work", req: forced(to(status.InProgress, a1)), want: "in_progress in lane-free"},
		{name: "forced back to review", req: forced(to(status.ForReview, a1)), want: "for_review in lane-free"},

		{name: "canceled", req: to(status.Canceled, person), want: "canceled"},
		{name: "canceled by force", req: forced(to(status.Canceled, r1)), want: "canceled"},
		{name: "done by force", req: forced(to(status.Done, r1)), want: "done"},
		{name: "rejected as the last of its lane", req: do(Reject, r1), isLast: true, want: "in_progress"},

		{name: "rejected without a commit", req: do(Reject, r1), hasNoCommit: true, want: "ILLEGAL_TRANSITION"},
		{name: "blocked without a commit", req: to(status.Blocked, person), hasNoCommit: true, want: "ILLEGAL_TRANSITION"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p, board := rulestest.Mission("approved", "in_progress <WP01")
			c.req.WP = p.WP("WP01")
			facts := Facts{Change: handedIn}
			if !c.isLast {
				facts.Successor, facts.FreeLane = p.WP("WP02"), freeLane
			}
			if c.hasNoCommit {
				board.Of("WP01").HandIn = nil
				board.Of("WP01").Approval = nil
			}

			decision, err := Decide(p, board, agenda.Policy{}, facts, c.req)
			if got := outcome(decision, err); got != c.want {
				t.Errorf("got %q (%v), want %q", got, err, c.want)
			}
			isWarned := slices.ContainsFunc(decision.Warnings, func(w fault.Warning) bool { return w.Code == fault.LaneChanged })
			if isWarned != strings.Contains(c.want, freeLane) {
				t.Errorf("got the warnings %v with %q", decision.Warnings, c.want)
			}
		})
	}
}

// In each row the first and the last work package have one lane, and the last is claimed.
func TestClaimingInALaneWithOtherWork(t *testing.T) {
	for _, c := range []struct {
		name, board string
		isAdopted   bool
		hasCommits  bool
		want        string
	}{
		{name: "after approved work", board: "approved, planned <WP01", want: "claimed"},
		{name: "beside work that it does not need", board: "in_progress, planned", want: "claimed in lane-free"},
		{name: "beside such work in review", board: "for_review, planned", want: "claimed in lane-free"},
		{name: "beside work that it needs through another", board: "in_progress, approved <WP01, planned <WP02", want: "DEPENDENCY_NOT_READY"},
		{name: "with commits of its own there", board: "in_progress, planned", hasCommits: true, want: "LANE_BUSY"},
		{name: "in one of Spec Kitty's lanes", board: "in_progress, planned", isAdopted: true, want: "LANE_BUSY"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p, board := rulestest.Mission(strings.Split(c.board, ", ")...)
			p.Adopted = c.isAdopted
			req := do(Claim, a2)
			req.WP = p.WPs[len(p.WPs)-1]
			req.WP.Lane = p.WPs[0].Lane
			if c.hasCommits {
				board.Of(req.WP.Code).StartedAt = "2026-01-01"
			}

			decision, err := Decide(p, board, agenda.Policy{}, Facts{FreeLane: freeLane}, req)
			if got := outcome(decision, err); got != c.want {
				t.Errorf("got %q (%v), want %q", got, err, c.want)
			}
		})
	}
}
