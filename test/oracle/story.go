package oracle

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// step is one habit, done to one work package. It has its own source of
// chance, so that it plays in the same way when other steps are left out.
type step struct {
	habit  *habit
	wp     string
	chance uint64
}

// violation is a broken property, and the number of steps that had been played when it was found.
type violation struct {
	kind  kind
	text  string
	steps int
}

// outcome is how a story went.
type outcome struct {
	played     []step
	transcript []string
	violations []violation

	commands, deaths, hints, landings, returns, takenBack int
}

func (o *outcome) has(k kind) bool {
	return slices.ContainsFunc(o.violations, func(v violation) bool { return v.kind == k })
}

func (w *world) tell(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	line = strings.ReplaceAll(line, w.repo.Dir+"/", "")
	line = strings.ReplaceAll(line, w.mission, "m")
	w.transcript = append(w.transcript, line)
}

// improvise plays a story of so many steps, and then finishes the mission.
func improvise(r sandbox.Repo, seed, steps int) outcome {
	w := newWorld(r, seed)
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	deck := newDeck(random)
	for len(w.played) < steps {
		h := deck[random.IntN(len(deck))]
		chance := random.Uint64()
		order := random.Perm(len(w.works))
		i := slices.IndexFunc(order, func(n int) bool { return h.when(w, w.works[n]) })
		if i >= 0 {
			w.play(step{habit: h, wp: w.works[order[i]].code, chance: chance})
		}
	}
	w.end()
	return w.outcome
}

// newDeck returns the habits to draw from. Each story lacks half of them and has
// more of the rest, so that those few meet each other often.
func newDeck(random *rand.Rand) []*habit {
	var deck []*habit
	for i := range habits {
		h := &habits[i]
		copies := h.weight
		if !h.everyStory {
			copies *= 2 * random.IntN(2)
		}
		deck = append(deck, slices.Repeat([]*habit{h}, copies)...)
	}
	return deck
}

func (w *world) play(s step) {
	wp := w.work(s.wp)
	if !s.habit.when(w, wp) {
		return
	}
	w.played = append(w.played, s)
	w.tell("%d. %s (%s)", len(w.played), s.habit.name, s.wp)
	w.random = rand.New(rand.NewPCG(s.chance, 2))
	s.habit.do(w, wp)
	w.readBoard()
}

func (w *world) end() {
	w.random = rand.New(rand.NewPCG(0, 3))
	w.finish()
}

// shrink leaves out ever smaller runs of steps, as long as the story still shows its first violation.
func shrink(newRepo func() sandbox.Repo, seed int, failed outcome) outcome {
	first := failed.violations[0]
	replay := func(steps []step) outcome {
		w := newWorld(newRepo(), seed)
		for _, s := range steps {
			if !w.has(first.kind) {
				w.play(s)
			}
		}
		if !w.has(first.kind) && first.steps == len(failed.played) {
			w.end()
		}
		return w.outcome
	}
	best := replay(failed.played)
	for size := len(best.played) / 2; size > 0; size /= 2 {
		for end := len(best.played); end > 0; end = min(end-size, len(best.played)) {
			shorter := replay(slices.Delete(slices.Clone(best.played), max(end-size, 0), end))
			if shorter.has(first.kind) {
				best = shorter
			}
		}
	}
	return best
}
