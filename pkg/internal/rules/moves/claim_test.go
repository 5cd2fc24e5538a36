package moves

import (
	"slices"
	"testing"

	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/rulestest"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
)

func TestChangesClaimKnowsEveryMoveThatClaims(t *testing.T) {
	variants := map[string]func(*status.Standing){
		"as it is":              func(*status.Standing) {},
		"claimed by Spec Kitty": func(st *status.Standing) { st.Exclusive = false },
		"never started":         func(st *status.Standing) { st.StartedAt = "" },
	}
	var requests []Request
	for _, state := range status.States() {
		requests = append(requests, to(state, a1), forced(to(state, a1)))
	}
	for name, vary := range variants {
		for _, from := range status.States() {
			for _, req := range requests {
				p, board := rulestest.Mission(string(from))
				st := board.Of("WP01")
				vary(st)
				req.WP = p.WP("WP01")
				decision, _ := Decide(p, board, agenda.Policy{}, Facts{Change: handedIn}, req) // a refusal has no events
				claims := slices.ContainsFunc(decision.Events, func(e status.Event) bool { return e.Policy != nil })
				if claims && !ChangesClaim(st, req) {
					t.Errorf("%s to %s, %s, with force %t, claims unforeseen", from, req.To, name, req.Force)
				}
			}
		}
	}
}

func TestWhatMayBeCommittedTo(t *testing.T) {
	for _, c := range []struct {
		name, state              string
		isPlanning, hasSuccessor bool
		want                     bool
	}{
		{name: "work in progress", state: "in_progress", want: true},
		{name: "work in review", state: "in_review", want: true},
		{name: "approved work", state: "approved", want: true},
		{name: "approved work whose lane has gone on", state: "approved", hasSuccessor: true},
		{name: "approved planning work", state: "approved", isPlanning: true},
		{name: "work that is only claimed", state: "claimed"},
		{name: "blocked work", state: "blocked"},
		{name: "work that is done", state: "done"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p, board := rulestest.Mission(c.state, "in_progress <WP01")
			wp := p.WP("WP01")
			if c.isPlanning {
				wp.Mode = plan.Planning
				wp.Lane = ""
			}
			var successor *plan.WP
			if c.hasSuccessor {
				successor = p.WP("WP02")
			}
			reason := CannotCommit(wp, board.Of(wp.Code), successor)
			isAllowed := reason == nil
			if isAllowed != c.want {
				t.Errorf("the refusal is %v", reason)
			}
		})
	}
}
