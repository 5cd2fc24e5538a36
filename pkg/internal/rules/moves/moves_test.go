package moves

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/rulestest"
	"github.com/git-kitty/git-kitty/pkg/status"
)

const later = "1a7e400000000000000000000000000000000000"

var (
	a1, a2, r1 = rulestest.Agent("a1"), rulestest.Agent("a2"), rulestest.Agent("r1")
	person     = rulestest.Person

	handedIn = Change{Base: rulestest.Base, Commit: rulestest.Commit}
	movedOn  = Change{Base: rulestest.Base, Commit: later}
	reverted = agenda.Facts{Landings: map[status.ID]landing.Verdict{"WP01": {State: landing.Reverted}}}
)

// row is a request about the last work package of a board. want is the events, or an error's code.
type row struct {
	name, board string
	req         Request
	facts       Facts
	independent bool
	want        string
}

func to(state status.State, who actor.Actor) Request {
	return Request{Verb: Move, To: state, Actor: who, Note: "why"}
}

func do(verb Verb, who actor.Actor) Request { return Request{Verb: verb, Actor: who, Note: "why"} }

func forced(req Request) Request {
	req.Force = true
	return req
}

func about(commit string, req Request) Request {
	req.Commit = commit
	return req
}

func TestClaims(t *testing.T) {
	takeOver := Request{Verb: Claim, Actor: a2, TakeOver: true}
	check(t, []row{
		{name: "ready work", board: "planned", req: do(Claim, a1), want: "claimed"},
		{name: "again", board: "in_progress", req: do(Claim, a1)},
		{name: "another's", board: "in_progress", req: do(Claim, a2), want: "ALREADY_CLAIMED"},
		{name: "before its dependency", board: "for_review, planned <WP01", req: do(Claim, a2), want: "DEPENDENCY_NOT_READY"},
		{name: "on reverted work", board: "done, planned <WP01", req: do(Claim, a2), facts: Facts{Facts: reverted}, want: "DEPENDENCY_NOT_READY"},
		{name: "taking a live one over", board: "in_progress", req: takeOver, facts: Facts{Idle: time.Minute}, want: "ALREADY_CLAIMED"},
		{name: "taking a stale one over", board: "in_progress", req: takeOver, facts: Facts{Idle: time.Hour}, want: "in_progress"},
		{name: "its workspace is ready", board: "claimed", req: do(Begin, a1), facts: Facts{Prepared: Preparation{Holder: "a1"}}, want: "in_progress"},
		{name: "its workspace failed", board: "claimed", req: do(Begin, a1), facts: Facts{Prepared: Preparation{Holder: "a1", Failure: fault.SetupFailed}}, want: "planned"},
		{name: "taken while it was prepared", board: "claimed", req: do(Begin, a2), facts: Facts{Prepared: Preparation{Holder: "a2"}}, want: "ALREADY_CLAIMED"},

		{name: "released by its holder", board: "in_progress", req: do(Release, a1), want: "planned"},
		{name: "released by another", board: "in_progress", req: do(Release, a2), want: "ALREADY_CLAIMED"},
		{name: "released while blocked", board: "blocked", req: do(Release, a2), want: "ALREADY_CLAIMED"},
		{name: "released by force", board: "in_progress", req: forced(do(Release, a2)), want: "planned!"},
		{name: "moved to planned by another", board: "in_progress", req: to(status.Planned, a2), want: "ALREADY_CLAIMED"},
		{name: "moved to planned by a person", board: "in_progress", req: to(status.Planned, person), want: "ALREADY_CLAIMED"},
		{name: "canceled by another", board: "in_progress", req: to(status.Canceled, a2), want: "ALREADY_CLAIMED"},
		{name: "canceled by a person", board: "in_progress", req: to(status.Canceled, person), want: "canceled"},

		{name: "a commit by its holder", board: "in_progress", req: do(Write, a1)},
		{name: "a commit without a name", board: "in_progress", req: do(Write, person)},
		{name: "a commit by another", board: "in_progress", req: do(Write, a2), want: "ALREADY_CLAIMED"},
		{name: "a commit by force", board: "in_progress", req: forced(do(Write, a2)), want: "WorkAuthored!"},
		{name: "a reviewer's fix", board: "in_review", req: do(Write, r1), want: "WorkAuthored"},
		{name: "widened by another", board: "in_progress", req: do(Widen, a2), want: "ALREADY_CLAIMED"},
		{name: "widened by force", board: "in_progress", req: forced(do(Widen, a2)), want: "note!"},
		{name: "widened when done", board: "done", req: do(Widen, a1), want: "ILLEGAL_TRANSITION"},
	})
}

func TestReviews(t *testing.T) {
	var (
		same        = Facts{Change: handedIn}
		shownOther  = Facts{Change: handedIn, Shown: later}
		undone      = Facts{Change: handedIn, Facts: reverted}
		implementer = actor.Actor{Name: "any-name", Named: true, Role: actor.Implementer}
	)
	check(t, []row{
		{name: "handed in by its holder", board: "in_progress", req: to(status.ForReview, a1), facts: same, want: "for_review"},
		{name: "handed in without a name", board: "in_progress", req: to(status.ForReview, person), facts: same, want: "for_review"},
		{name: "handed in by another", board: "in_progress", req: to(status.ForReview, a2), facts: same, want: "ALREADY_CLAIMED"},
		{name: "handed in twice", board: "for_review", req: to(status.ForReview, a1), facts: same},
		{
			name: "held by a gate", board: "in_progress", req: to(status.ForReview, a1),
			facts: Facts{Change: handedIn, HandInProblem: fault.New(fault.WorktreeDirty, "dirty")}, want: "WORKTREE_DIRTY",
		},

		{name: "taken into review", board: "for_review", req: do(Review, r1), facts: same, want: "in_review"},
		{name: "with commits since", board: "approved", req: do(Review, r1), facts: Facts{Change: movedOn}, want: "for_review in_review"},
		{name: "seen by a second reviewer", board: "in_review", req: do(Review, a2), facts: same, want: "ReviewShown"},
		{name: "seen again", board: "in_review", req: do(Review, r1), facts: Facts{Change: handedIn, Shown: rulestest.Commit}},
		{name: "seen by an author who may not approve", board: "for_review", req: do(Review, a1), facts: same, independent: true, want: "ReviewShown"},

		{name: "approved straight after hand-in", board: "for_review", req: do(Approve, r1), facts: same, want: "in_review approved"},
		{name: "approved before hand-in", board: "in_progress", req: to(status.Approved, r1), facts: same, want: "for_review in_review approved"},
		{name: "approved with commits since", board: "in_review", req: do(Approve, r1), facts: Facts{Change: movedOn}, want: "APPROVAL_STALE"},
		{name: "approved after seeing another commit", board: "for_review", req: do(Approve, r1), facts: shownOther, want: "APPROVAL_STALE"},
		{name: "also by a move", board: "for_review", req: to(status.Approved, r1), facts: shownOther, want: "APPROVAL_STALE"},
		{name: "unless it names this one", board: "in_review", req: about("c0ffee", do(Approve, r1)), facts: shownOther, want: "approved"},
		{name: "naming another", board: "in_review", req: about(later, do(Approve, r1)), facts: same, want: "APPROVAL_STALE"},
		{name: "naming another when approved", board: "approved", req: about(later, do(Approve, r1)), facts: same, want: "APPROVAL_STALE"},
		{name: "naming another when done", board: "done", req: about(later, do(Approve, r1)), facts: same, want: "APPROVAL_STALE"},

		{name: "by its author", board: "in_review", req: do(Approve, a1), facts: same, want: "approved"},
		{name: "by its author, independent", board: "in_review", req: do(Approve, a1), facts: same, independent: true, want: "SELF_APPROVAL"},
		{name: "by run's implementer", board: "in_review", req: do(Approve, implementer), facts: same, independent: true, want: "SELF_APPROVAL"},
		{name: "by a commit's author", board: "in_review", req: do(Approve, r1), facts: Facts{Change: handedIn, WroteCommits: true}, want: "WorkAuthored approved"},
		{name: "by force", board: "in_progress", req: forced(to(status.Approved, a1)), facts: same, independent: true, want: "approved!"},

		{name: "rejected", board: "for_review", req: do(Reject, r1), want: "in_review in_progress"},
		{name: "rejected without a note", board: "for_review", req: Request{Verb: Reject, Actor: r1}, want: "USAGE"},

		{name: "done once landed", board: "approved", req: to(status.Done, r1), facts: Facts{Landing: landing.Verdict{State: landing.Landed}}, want: "done"},
		{name: "not while git cannot tell", board: "approved", req: to(status.Done, r1), facts: Facts{Landing: landing.Verdict{State: landing.Unclear}}, want: "NOT_MERGED"},
		{name: "done is final", board: "done", req: do(Reject, r1), want: "ILLEGAL_TRANSITION"},
		{name: "reverted, and approved again", board: "done", req: do(Approve, r1), facts: undone, want: "for_review in_review approved"},
		{name: "reverted, and rejected", board: "done", req: do(Reject, r1), facts: undone, want: "for_review in_review in_progress"},
		{name: "reverted, and canceled", board: "done", req: to(status.Canceled, r1), facts: undone, want: "canceled"},
	})
}

func check(t *testing.T, rows []row) {
	t.Helper()
	for _, c := range rows {
		t.Run(c.name, func(t *testing.T) {
			p, board := rulestest.Mission(strings.Split(c.board, ", ")...)
			c.req.WP = p.WPs[len(p.WPs)-1]
			decision, err := Decide(p, board, agenda.Policy{Independent: c.independent, StaleAfter: 10 * time.Minute}, c.facts, c.req)
			var got []string
			for _, e := range decision.Events {
				word := cmp.Or(string(e.To), e.Type, "note")
				if e.Forced() {
					word += "!"
				}
				got = append(got, word)
			}
			if err != nil {
				got = append(got, string(fault.From(err).Code))
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %q (%v), want %q", got, err, c.want)
			}
		})
	}
}

func TestShown(t *testing.T) {
	by := func(who status.Actor, e *status.Event) *status.Event {
		e.WP, e.Actor = "WP01", who
		return e
	}
	var (
		began    = by("r1", &status.Event{To: status.InReview, Git: &status.Git{Commit: "A"}})
		looked   = by("r1", record.ReviewShown.New(record.Shown{Commit: "B"}))
		rejected = by("r1", &status.Event{To: status.InProgress, Verdict: &status.Verdict{}})
		another  = by("r2", &status.Event{To: status.InProgress, Verdict: &status.Verdict{}})
	)
	for name, c := range map[string]struct {
		events []*status.Event
		want   string
	}{
		"nothing yet":                      {nil, ""},
		"taken into review":                {[]*status.Event{began}, "A"},
		"shown a later one":                {[]*status.Event{began, looked}, "B"},
		"a verdict ends it":                {[]*status.Event{began, rejected}, ""},
		"somebody else's verdict does not": {[]*status.Event{began, another}, "A"},
	} {
		if got := Shown(c.events, "WP01", "r1"); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
