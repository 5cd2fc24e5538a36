package oversight

import (
	"context"
	"slices"
	"time"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/epoch"
	"github.com/git-kitty/git-kitty/pkg/internal/runs"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Transcripts is what agents have printed, as lines for people.
type Transcripts struct {
	Turns []Transcript `json:"turns"`
	fault.Notes
}

// Transcript is that of one turn.
type Transcript struct {
	Agent
	Running bool     `json:"running"`
	Lines   []string `json:"lines"`
}

// Output returns every turn that the selected work package has had in this clone.
// Without one, it returns those of the runs that are alive, or else of the latest.
func Output(s *store.Store, sel binding.Selector) (*Transcripts, error) {
	w, err := newWatcher(s, sel)
	if err != nil {
		return nil, err
	}
	result := &Transcripts{}
	for _, turn := range w.turns() {
		t := Transcript{Agent: describe(w.registry, turn), Running: w.registry.IsRunning(turn)}
		err := w.registry.Tail(turn).More(!t.Running, func(line string) { t.Lines = append(t.Lines, line) })
		if err != nil {
			return nil, err
		}
		result.Turns = append(result.Turns, t)
	}
	return result, nil
}

// Follow passes on the lines of Output, and then each new one. It returns once no run has more to do there, or the context ends.
func Follow(ctx context.Context, s *store.Store, sel binding.Selector, show func(from Agent, line string)) error {
	const interval = 250 * time.Millisecond
	w, err := newWatcher(s, sel)
	if err != nil {
		return err
	}
	tails := map[string]*runs.Tail{}
	isRead := map[string]bool{}
	for {
		isLastLook := !w.expectsMore()
		for _, turn := range w.turns() {
			if isRead[turn.Log] {
				continue
			}
			if tails[turn.Log] == nil {
				tails[turn.Log] = w.registry.Tail(turn)
			}
			isRead[turn.Log] = !w.registry.IsRunning(turn)
			from := describe(w.registry, turn)
			if err := tails[turn.Log].More(isRead[turn.Log], func(line string) { show(from, line) }); err != nil {
				return err
			}
		}
		if isLastLook {
			return nil
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(interval):
		}
	}
}

// watcher finds the turns that a request is about.
type watcher struct {
	s        *store.Store
	registry runs.Registry
	scope
	// seen is the runs that have been alive while it watched.
	seen []runs.Run
}

func newWatcher(s *store.Store, sel binding.Selector) (*watcher, error) {
	w := &watcher{s: s, registry: registryOf(s)}
	alive, _ := w.registry.List()
	var err error
	w.scope, err = findScope(s, sel, current(w.registry.AllTurns(""), alive))
	return w, err
}

func (w *watcher) turns() []runs.Turn {
	if w.wp != "" {
		return w.registry.Turns(w.missionID, w.wp)
	}
	alive, _ := w.registry.List()
	for _, run := range w.among(alive) {
		if !slices.ContainsFunc(w.seen, func(other runs.Run) bool { return other.ID == run.ID }) {
			w.seen = append(w.seen, run)
		}
	}
	return current(w.registry.AllTurns(w.missionID), w.seen)
}

// expectsMore holds while a run has the mission, unless the work package is over.
func (w *watcher) expectsMore() bool {
	alive, _ := w.registry.List()
	if len(w.among(alive)) == 0 {
		return false
	}
	latest := w.registry.Latest(w.missionID, w.wp)
	if w.wp == "" || latest == nil || w.registry.IsRunning(*latest) {
		return true
	}
	epoch.Advance()
	m, err := w.s.Read(nameOf(latest.Mission))
	if err != nil {
		return false
	}
	wp := m.Plan.ByID(w.wp)
	return wp != nil && !m.Of(wp).State.Final()
}
