package oversight

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/interrupt"
	"github.com/git-kitty/git-kitty/pkg/internal/runs"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Stopped says what has been stopped.
type Stopped struct {
	// Runs counts those that have ended, and Killed those that were dead already and have been cleared up after.
	Runs   int `json:"runs_stopped"`
	Killed int `json:"killed_runs_cleared"`
	// Withdrawn names the work that a run which goes on will leave alone.
	Withdrawn string  `json:"withdrawn"`
	Agents    []Agent `json:"agents"`
	fault.Notes
}

const pollInterval = 100 * time.Millisecond

// Stop stops the selected work package's agent, a mission's agents, or every run. It returns once they have ended.
func Stop(ctx context.Context, s *store.Store, sel binding.Selector) (*Stopped, error) {
	registry := registryOf(s)
	alive, _ := registry.List()
	turns := current(registry.AllTurns(""), alive)
	what, err := findScope(s, sel, turns)
	if err != nil {
		return nil, err
	}
	result := &Stopped{}
	for _, turn := range turns {
		if what.covers(turn) && registry.IsRunning(turn) {
			result.Agents = append(result.Agents, describe(registry, turn))
		}
	}

	request := cmp.Or(string(what.wp), what.missionID, runs.Everything)
	asked := what.among(alive)
	for _, run := range asked {
		err := registry.AskToStop(run.ID, request)
		if err != nil && registry.IsAlive(run.ID) {
			return nil, err
		}
	}
	for _, run := range asked {
		if err := awaitStop(ctx, registry, run, request); err != nil {
			return nil, err
		}
		if registry.IsAlive(run.ID) || what.wp != "" {
			result.Withdrawn = what.name
		} else {
			result.Runs++
		}
	}
	result.Killed = len(Sweep(s))
	return result, nil
}

func awaitStop(ctx context.Context, registry runs.Registry, run runs.Run, request string) error {
	const patience = 90 * time.Second
	ctx, stop := interrupt.Wait(ctx)
	defer stop()
	deadline := time.After(patience)
	for registry.IsAlive(run.ID) {
		isCarriedOut := request != runs.Everything && !slices.Contains(registry.StopRequests(run.ID), request)
		if isCarriedOut {
			return nil
		}
		select {
		case <-ctx.Done():
			return interrupt.Error("the run to stop")
		case <-deadline:
			return fault.New(fault.Busy, "the run has not answered for %s; it may be suspended. If you kill it, stop clears up after it", patience).
				Try(fmt.Sprintf("kill -KILL %d && git kitty stop", run.Process))
		case <-time.After(pollInterval):
		}
	}
	return nil
}
