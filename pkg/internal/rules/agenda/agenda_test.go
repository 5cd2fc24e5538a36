package agenda

import (
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/rulestest"
	"github.com/git-kitty/git-kitty/pkg/status"
)

func TestAgenda(t *testing.T) {
	var (
		a1, a2, r1 = rulestest.Agent("a1"), rulestest.Agent("a2"), rulestest.Agent("r1")
		person     = rulestest.Person
		reviewer   = actor.Actor{Name: "later-reviewer", Named: true, Role: actor.Reviewer}

		independent = Policy{Independent: true}
		first       = func(state landing.State) Facts {
			return Facts{Landings: map[status.ID]landing.Verdict{"WP01": {State: state}}}
		}
	)
	for _, c := range []struct {
		name   string
		board  string
		who    actor.Actor
		policy Policy
		facts  Facts
		want   string
	}{
		{name: "reviews come before new work", board: "planned, for_review", who: a2, want: "review WP02, start WP01"},
		{name: "the longest chain starts first", board: "planned, planned, planned <WP02", who: a2, want: "start WP02, start WP01"},
		{name: "one's own work comes first", board: "for_review, in_progress", who: a1, want: "hand_in WP02, review WP01"},
		{name: "a claim that was cut short", board: "planned, claimed", who: a1, want: "resume WP02, start WP01"},
		{name: "a review in hand", board: "planned, in_review", who: r1, want: "approve WP02, start WP01"},
		{name: "one's own review comes last", board: "for_review, planned", who: a1, want: "start WP02, review WP01"},
		{name: "or never", board: "for_review, planned", who: a1, policy: independent, want: "start WP02"},
		{
			name: "nor for a role that wrote some of it", board: "for_review", who: reviewer, policy: independent,
			facts: Facts{Roles: map[status.ID][]actor.Role{"WP01": {actor.Reviewer}}},
		},
		{name: "an agent is not told of others' work", board: "in_progress, in_review, blocked", who: a2},
		{name: "a person is", board: "in_progress, in_review, blocked", who: person, want: "review WP02, hand_in WP01, unblock WP03"},
		{name: "work that waits", board: "in_progress, planned <WP01", who: a2},
		{name: "work that waits for canceled work", board: "canceled, planned <WP01", who: a2, want: "replan WP02"},

		{name: "all approved", board: "done, approved, canceled", who: a2, want: "land"},
		{name: "not all approved", board: "approved, in_progress", who: a2},
		{name: "a stopped merge", board: "approved, planned", who: person, facts: Facts{MergeStopped: true}, want: "resume_merge, start WP02"},
		{name: "which keeps no agent from its work", board: "approved, planned", who: a2, facts: Facts{MergeStopped: true}, want: "start WP02, resume_merge"},
		{name: "commits after the approval", board: "approved", who: r1, facts: Facts{Outgrown: map[status.ID]bool{"WP01": true}}, want: "review_again WP01"},
		{name: "a lost landing is landed again", board: "done", who: a2, facts: first(landing.Lost), want: "land"},
		{name: "and holds nothing up", board: "done, planned <WP01", who: a2, facts: first(landing.Lost), want: "start WP02"},
		{name: "a reverted one needs a review", board: "done", who: a2, facts: first(landing.Reverted), want: "review_again WP01"},
		{name: "and all that is built on it waits", board: "done, done <WP01, planned <WP02", who: a2, facts: first(landing.Reverted), want: "review_again WP01"},
		{name: "also to land", board: "done, approved <WP01", who: a2, facts: first(landing.Reverted), want: "review_again WP01"},
		{name: "other work still lands", board: "done, approved", who: a2, facts: first(landing.Reverted), want: "review_again WP01, land"},
		{name: "finished", board: "done, canceled", who: person, facts: first(landing.Landed)},
	} {
		t.Run(c.name, func(t *testing.T) {
			p, board := rulestest.Mission(strings.Split(c.board, ", ")...)
			got := inWords(Situation{Plan: p, Board: board, Policy: c.policy, Facts: c.facts}.Agenda(c.who))
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func inWords(actions []Action) string {
	var all []string
	for _, action := range actions {
		words := string(action.Kind)
		if action.WP != nil {
			words += " " + string(action.WP.Code)
		}
		all = append(all, words)
	}
	return strings.Join(all, ", ")
}
