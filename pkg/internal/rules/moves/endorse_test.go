package moves

import "testing"

func TestAForgesApprovals(t *testing.T) {
	same, followedUp := Facts{Change: handedIn}, Facts{Change: movedOn}
	check(t, []row{
		{name: "of the hand-in", board: "for_review", req: do(Endorse, r1), facts: same, want: "in_review approved"},
		{name: "of what was approved here", board: "approved", req: do(Endorse, a2), facts: same, want: "approved"},
		{name: "of a follow-up", board: "approved", req: do(Endorse, a2), facts: followedUp, want: "for_review in_review approved"},
		{name: "of work that was sent back", board: "in_progress", req: do(Endorse, r1), facts: same, want: "for_review in_review approved"},
		{name: "by its author, independent", board: "for_review", req: do(Endorse, a1), facts: same, independent: true, want: "SELF_APPROVAL"},
		{name: "after an approved landing", board: "done", req: do(Endorse, a2), facts: same},
		{name: "of canceled work", board: "canceled", req: do(Endorse, r1), facts: same},
	})
}
