package moves

import "testing"

func TestVouching(t *testing.T) {
	var (
		same      = Facts{Change: handedIn}
		moved     = Facts{Change: movedOn}
		elsewhere = Facts{Change: handedIn, ClaimedElsewhere: true}
	)
	check(t, []row{
		{name: "by its author", board: "in_progress", req: do(Vouch, a1), facts: same, want: "for_review in_review approved"},
		{name: "by a person in the author's clone", board: "in_progress", req: do(Vouch, person), facts: same, want: "for_review in_review approved"},
		{name: "not from another clone", board: "in_progress", req: do(Vouch, person), facts: elsewhere, want: "ALREADY_CLAIMED"},
		{name: "nor by another agent", board: "in_progress", req: do(Vouch, a2), facts: same, want: "ALREADY_CLAIMED"},
		{name: "who has to review it", board: "for_review", req: do(Vouch, a2), facts: same},
		{name: "a review that has begun is left to finish", board: "in_review", req: do(Vouch, a1), facts: same},
		{name: "an independent review is owed", board: "in_progress", req: do(Vouch, a1), facts: same, independent: true, want: "for_review"},
		{name: "an approval stands", board: "approved", req: do(Vouch, a1), facts: same, independent: true},
		{name: "but not for a later commit", board: "approved", req: do(Vouch, a1), facts: moved, independent: true, want: "for_review"},
		{name: "work that has not begun", board: "planned", req: do(Vouch, a1), want: "ILLEGAL_TRANSITION"},
		{name: "blocked work", board: "blocked", req: do(Vouch, a1), facts: same, want: "ILLEGAL_TRANSITION"},
		{name: "done already", board: "done", req: do(Vouch, a1)},
	})
}
