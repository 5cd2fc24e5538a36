package runner

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
)

// conclude completes the result.
func (r *runner) conclude() {
	result := r.result
	var landingFailure *fault.Error
	for _, ms := range r.missions {
		ms.read(r.s)
		result.Waiting = append(result.Waiting, r.waiting(ms)...)
		landingFailure = cmp.Or(landingFailure, ms.landing.failure)
	}
	board := "git kitty status"
	if !r.All {
		r.describeMission(r.missions[0])
		board = r.missions[0].m.Command("status")
	}

	// A plan and a pull request are where a run is meant to stop.
	var left []string
	for _, w := range result.Waiting {
		if !w.is(planToAccept, onRequest) {
			left = append(left, w.Name)
		}
	}
	switch {
	case r.ctx.Err() != nil:
		result.Fail(fault.New(fault.Interrupted, "the run was interrupted, and its agents are stopped; run it again to carry on").Try(board))
	case r.halt != nil:
		result.Fail(r.halt)
	case landingFailure != nil:
		result.Fail(landingFailure.Try(cmp.Or(landingFailure.Hint, board)))
	case len(left) > 0:
		result.Fail(fault.New(fault.RunIncomplete, "the run has left %s unfinished; once that is seen to, run it again to carry on", listBriefly(left)).Try(board))
	}
	if result.Failure() != nil {
		result.Next = ""
	}
}

// describeMission fills in what a run of one mission says of it.
func (r *runner) describeMission(ms *mission) {
	result := r.result
	result.Mission = ms.name.Slug
	for _, work := range result.Landed {
		result.Merged = append(result.Merged, work.WP)
	}
	if ms.problem != nil {
		return
	}
	result.Unfinished = plan.Codes(ms.unfinished())
	switch ms.stage() {
	case working:
		result.Next = situation.NextCommand(ms.m, nil, actor.Actor{})
	case awaitsAcceptance:
		result.Next = ms.m.Command(r.repeated()...)
	}
}

// repeated returns the words that run a mission with the same agents and budget.
func (r *runner) repeated() []string {
	words := []string{"run"}
	flags := [][2]string{
		{"--with", r.With}, {"--review-with", r.ReviewWith}, {"--implementer", r.Implementer}, {"--reviewer", r.Reviewer},
		{"--budget", r.Budget}, {"--agent", r.Agent},
	}
	for _, flag := range flags {
		if flag[1] != "" {
			words = append(words, flag[0], flag[1])
		}
	}
	if r.Land {
		words = append(words, "--land")
	}
	if r.Merge {
		words = append(words, "--merge")
	}
	return words
}

func listBriefly(names []string) string {
	const mostNamed = 3
	if len(names) <= mostNamed {
		return text.List(names)
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:mostNamed], ", "), len(names)-mostNamed)
}
