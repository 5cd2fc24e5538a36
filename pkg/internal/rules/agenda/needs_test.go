package agenda

import (
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/rulestest"
	"github.com/git-kitty/git-kitty/pkg/status"
)

func TestNeeds(t *testing.T) {
	first := func(signs WorkSigns) Signs { return Signs{Work: map[status.ID]WorkSigns{"WP01": signs}} }
	landed := func(state landing.State) Facts {
		return Facts{Landings: map[status.ID]landing.Verdict{"WP01": {State: state}}}
	}
	run := &Supervision{Implementer: actor.Actor{Name: "a1", Named: true}, Reviewer: actor.Actor{Name: "r9", Named: true}}
	for _, c := range []struct {
		name, board    string
		facts          Facts
		signs          Signs
		task, rejected bool
		want           string
	}{
		{name: "ordinary work needs nobody", board: "planned, in_progress, approved, done"},
		{name: "most urgent first", board: "for_review, blocked", signs: Signs{OpenDecisions: []string{"D1"}}, want: "question answer, blocked unblock, review review"},
		{name: "a stopped merge", board: "approved", facts: Facts{MergeStopped: true}, want: "merge_stopped resume_merge"},
		{name: "a running one", board: "approved", facts: Facts{MergeStopped: true}, signs: Signs{MergeRunning: true}},
		{name: "returned work, however long ago", board: "in_progress", rejected: true, signs: first(WorkSigns{Stale: true}), want: "returned resume"},
		{name: "until it has a new commit", board: "in_progress", rejected: true, signs: first(WorkSigns{Reworked: true})},
		{name: "or its conflict is being resolved", board: "in_progress", rejected: true, signs: first(WorkSigns{Resolving: true}), want: "conflict catch_up"},
		{name: "a conflict with other work", board: "in_progress", signs: first(WorkSigns{ConflictsWithOthers: true}), want: "conflict show_conflicts"},
		{name: "a stale claim", board: "claimed", signs: first(WorkSigns{Stale: true}), want: "stale_claim take_over"},
		{name: "a lost landing, beside other work", board: "done, in_progress", facts: landed(landing.Lost), want: "landing_lost land"},
		{name: "a reverted one", board: "done", facts: landed(landing.Reverted), want: "landing_lost review_again"},
		{name: "work that can never start", board: "canceled, planned <WP01", want: "dependency_canceled replan"},
		{name: "what a run will see to", board: "in_progress, for_review", rejected: true, signs: Signs{Run: run}},
		{name: "but not a block", board: "blocked", signs: Signs{Run: run}, want: "blocked unblock"},
		{name: "nor landing, unless it lands", board: "approved", task: true, signs: Signs{Run: run}, want: "approved land"},
		{name: "a block under run takes an answer", board: "blocked", signs: first(WorkSigns{BlockedUnderRun: true}), want: "blocked answer_block"},
		{name: "work that run has given up", board: "planned", signs: first(WorkSigns{GivenUp: true}), want: "given_up start"},
		{name: "a silent implementer, sent back or not", board: "in_progress", rejected: true, signs: first(WorkSigns{Stale: true, Silent: true}), want: "stale_claim take_over"},
		{name: "a silent reviewer", board: "in_review", signs: first(WorkSigns{Silent: true}), want: "review review, stale_claim stop_agent"},
		{name: "an approved task", board: "approved", task: true, want: "approved land"},
		{name: "which is in the queue", board: "approved", task: true, signs: Signs{Queued: true}},
		{name: "or waits for another", board: "approved", task: true, facts: Facts{Earlier: &EarlierTask{State: status.InProgress}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			p, board := rulestest.Mission(strings.Split(c.board, ", ")...)
			p.Task = c.task
			if st := board.Of("WP01"); c.rejected {
				st.Rejection = &status.Revision{At: st.At}
			}
			var got []string
			for _, need := range (Situation{Plan: p, Board: board, Facts: c.facts}).Needs(c.signs) {
				got = append(got, string(need.Reason)+" "+string(need.Kind))
			}
			if strings.Join(got, ", ") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
