package plan_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
)

const seeds = 200

// graph is a random plan, and the test's own record of its order.
type graph struct {
	specs []string
	// upstream has all that each work package depends on, directly or not.
	upstream map[status.Code]map[status.Code]bool
	longest  int
}

// randomGraph has few files for its work packages, so that many overlap. Their codes
// are in no order. One that overlaps an earlier one is made to depend on it.
func randomGraph(random *rand.Rand, size int) graph {
	g := graph{upstream: map[status.Code]map[status.Code]bool{}}
	type file struct {
		number  int
		isOwned bool
	}
	var earlier []status.Code
	files, chain := map[status.Code][]file{}, map[status.Code]int{}
	for _, n := range random.Perm(size) {
		code := status.Code(fmt.Sprintf("WP%02d", n+1))
		spec := string(code)
		for _, number := range random.Perm(size + 2)[:1+random.IntN(3)] {
			f := file{number: number, isOwned: random.IntN(3) > 0}
			files[code] = append(files[code], f)
			if f.isOwned {
				spec += fmt.Sprintf(" src/%d.go", number)
			} else {
				spec += fmt.Sprintf(" ~src/%d.go", number)
			}
		}
		g.upstream[code] = map[status.Code]bool{}
		for _, other := range slices.Backward(earlier) {
			overlaps := slices.ContainsFunc(files[code], func(f file) bool {
				isTheirs := slices.Contains(files[other], file{number: f.number, isOwned: true})
				isShared := slices.Contains(files[other], file{number: f.number})
				return isTheirs || (isShared && f.isOwned)
			})
			needsIt := overlaps || random.IntN(8) == 0
			if !needsIt || g.upstream[code][other] {
				continue
			}
			spec += " <" + string(other)
			chain[code] = max(chain[code], chain[other])
			g.upstream[code][other] = true
			for further := range g.upstream[other] {
				g.upstream[code][further] = true
			}
		}
		chain[code]++
		g.longest = max(g.longest, chain[code])
		g.specs = append(g.specs, spec)
		earlier = append(earlier, code)
	}
	return g
}

// unorderedMates returns the pairs of unfinished work that have one lane, and no order.
func (g graph) unorderedMates(m mission) [][2]*plan.WP {
	var pairs [][2]*plan.WP
	open := slices.DeleteFunc(slices.Clone(m.plan.WPs), func(wp *plan.WP) bool { return m.board.Of(wp.Code).State.Final() })
	for i, a := range open {
		for _, b := range open[:i] {
			areOrdered := g.upstream[a.Code][b.Code] || g.upstream[b.Code][a.Code]
			if a.Lane == b.Lane && !areOrdered {
				pairs = append(pairs, [2]*plan.WP{a, b})
			}
		}
	}
	return pairs
}

// startAll starts all that is ready, one at a time as agents would, and returns it.
func (m *mission) startAll() []*plan.WP {
	var started []*plan.WP
	for {
		ready := m.plan.Startable(m.board)
		if len(ready) == 0 {
			return started
		}
		m.move(ready[0].Code, status.InProgress)
		started = append(started, ready[0])
	}
}

func (m *mission) approve(wps []*plan.WP) {
	for _, wp := range wps {
		m.move(wp.Code, status.Approved)
	}
}

func forEachSeed(t *testing.T, check func(*testing.T, *rand.Rand)) {
	t.Helper()
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { check(t, rand.New(rand.NewPCG(seed, 0))) })
	}
}

func TestUnorderedWorkNeverSharesALane(t *testing.T) {
	forEachSeed(t, func(t *testing.T, random *rand.Rand) {
		var m mission
		g := randomGraph(random, 2+random.IntN(14))
		m.finalize(t, g.specs...)
		for _, pair := range g.unorderedMates(m) {
			t.Errorf("%s and %s are both in %s, in the plan %q", pair[0].Code, pair[1].Code, pair[0].Lane, g.specs)
		}
	})
}

func TestRoundsEqualTheLongestChain(t *testing.T) {
	forEachSeed(t, func(t *testing.T, random *rand.Rand) {
		var m mission
		g := randomGraph(random, 2+random.IntN(14))
		promised := m.finalize(t, g.specs...).Width
		rounds, widest := 0, 0
		for started := m.startAll(); len(started) > 0; started = m.startAll() {
			m.approve(started)
			rounds++
			widest = max(widest, len(started))
		}
		if left := m.plan.Unfinished(m.board); len(left) > 0 {
			t.Errorf("%s never started, in the plan %q", plan.Codes(left), g.specs)
		}
		if rounds != g.longest || rounds != promised.Rounds || widest != promised.Widest {
			t.Errorf("it took %d rounds of up to %d; the longest chain is %d, and finalize said %+v of %q", rounds, widest, g.longest, promised, g.specs)
		}
	})
}

// The second plan has the same work packages and some more, with other files and another order.
func TestStartedWorkKeepsItsLane(t *testing.T) {
	forEachSeed(t, func(t *testing.T, random *rand.Rand) {
		var m mission
		size := 2 + random.IntN(10)
		first, second := randomGraph(random, size), randomGraph(random, size+random.IntN(4))
		m.finalize(t, first.specs...)
		var started []*plan.WP
		for range 1 + random.IntN(3) {
			m.approve(started)
			started = append(started, m.startAll()...)
		}

		m.finalize(t, second.specs...)
		for _, was := range started {
			if now := m.plan.WP(was.Code).Lane; now != was.Lane {
				t.Errorf("%s went from %s to %s, between %q and %q", was.Code, was.Lane, now, first.specs, second.specs)
			}
		}
		for _, pair := range second.unorderedMates(m) {
			haveStarted := m.board.Of(pair[0].Code).StartedAt != "" && m.board.Of(pair[1].Code).StartedAt != ""
			if !haveStarted {
				t.Errorf("%s and %s are both in %s, after %q and %q", pair[0].Code, pair[1].Code, pair[0].Lane, first.specs, second.specs)
			}
		}

		before := m.lanes()
		m.finalize(t, second.specs...)
		if m.lanes() != before {
			t.Errorf("the same plan again changed the lanes from %q to %q, after %q and %q", before, m.lanes(), first.specs, second.specs)
		}
	})
}
