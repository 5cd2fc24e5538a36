package agenda

import (
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/rulestest"
	"github.com/git-kitty/git-kitty/pkg/status"
)

func TestAgendaWithRequests(t *testing.T) {
	author, other, person := rulestest.Agent("a1"), rulestest.Agent("a2"), rulestest.Person
	first := func(delivery Delivery) Requests {
		return Requests{InUse: true, Work: map[status.ID]Delivery{"WP01": delivery}}
	}
	built := Requests{Built: map[status.ID]bool{"WP01": true}}
	for _, c := range []struct {
		name     string
		board    string
		who      actor.Actor
		requests Requests
		want     string
	}{
		{name: "its author submits it before new work", board: "for_review, planned", who: author, requests: first(Due), want: "submit WP01, start WP02"},
		{name: "another agent reviews it", board: "for_review", who: other, requests: first(Due), want: "review WP01"},
		{name: "anybody submits approved work", board: "approved", who: other, requests: first(Due), want: "submit WP01"},
		{name: "nothing is merged here", board: "approved", who: person, requests: first(Sent), want: "await_requests"},
		{name: "a closed request is for a person", board: "approved", who: person, requests: first(RequestClosed), want: "resubmit WP01"},
		{name: "and not for an agent", board: "approved", who: author, requests: first(RequestClosed)},
		{name: "the documents go up last", board: "planned", who: person, requests: Requests{InUse: true, Documents: Due}, want: "start WP01, submit"},
		{name: "a built branch waits for its merge", board: "approved", who: person, requests: built, want: "await_pull"},
		{name: "later work gets a branch too", board: "approved, approved", who: person, requests: built, want: "build_branch WP02"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p, board := rulestest.Mission(strings.Split(c.board, ", ")...)
			situation := Situation{Plan: p, Board: board, Facts: Facts{Requests: c.requests}}
			got := inWords(situation.Agenda(c.who))
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
