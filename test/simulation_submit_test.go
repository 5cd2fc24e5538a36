package test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/test/forges"
	"github.com/git-kitty/git-kitty/test/sandbox"
)

// Two clones submit and sync at random, and are killed at random writes, while
// people review, push to and merge the requests. make soak runs more and longer histories.
func TestClonesAgreeOnPullRequests(t *testing.T) {
	t.Parallel()
	for seed := range scale("KITTY_SEEDS", 1) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			w := newForgeWorld(t, seed)
			for range scale("KITTY_STEPS", 60) {
				w.step()
			}
			w.finish()
			w.verify()
		})
	}
}

// forgeWorld is a world whose remote is a forge.
type forgeWorld struct {
	*world
	team      *team
	colleague sandbox.Repo
	// pushed has the files that have been on a request, all of which must land.
	pushed map[string]bool
}

func newForgeWorld(t *testing.T, seed int) *forgeWorld {
	t.Helper()
	tm := newTeam(t, forges.StartGitHub(t), "")
	m := tm.dev.Mission("m", "WP01", "WP02 <WP01 src/wp01/** src/wp02/**", "WP03 <WP02", "WP04", "WP05 <WP01 <WP04")
	w := &forgeWorld{
		world:     &world{T: t, random: rand.New(rand.NewPCG(uint64(seed), 11)), events: map[string]bool{}},
		team:      tm,
		colleague: tm.clone(forges.Bob),
		pushed:    map[string]bool{},
	}
	w.clones = []sandbox.Mission{m, m.At(tm.clone(forges.Ann))}
	w.syncAll()
	return w
}

func (w *forgeWorld) openRequests() []forges.Request {
	return slices.DeleteFunc(w.team.repo.Requests(), func(r forges.Request) bool { return r.State != "open" })
}

func (w *forgeWorld) step() {
	m := w.clones[w.random.IntN(len(w.clones))]
	open := w.openRequests()
	switch roll := w.random.IntN(10); {
	case roll < 3:
		w.work(w.random.IntN(5))
	case roll < 5 || len(open) == 0:
		w.submit(m)
	case roll < 7:
		w.run(m.Repo, "sync")
	default:
		w.actOnForge(open[w.random.IntN(len(open))])
	}
}

// work takes a work package one step on, in the first clone.
func (w *forgeWorld) work(n int) {
	m, wp := w.clones[0], fmt.Sprintf("WP%02d", n+1)
	run := func(args ...string) sandbox.Reply { return w.run(m.Repo, append(args, "--mission", m.Slug)...) }
	switch strings.Fields(m.Board())[n] {
	case "planned", "claimed", "in_progress":
		started := run("implement", wp, "--agent", "a1")
		if started.Exit != 0 {
			return
		}
		m.In(started.Get("workspace_path")).Commit(fmt.Sprintf("src/wp%02d/%d", n+1, w.commands), "work\n")
		run("move", wp, "--to", "for_review", "--agent", "a1")
		fallthrough
	case "for_review":
		run("review", wp, "--approve", "--agent", "r1")
	}
}

// submit checks that each request of a run that succeeds shows its own files alone.
func (w *forgeWorld) submit(m sandbox.Mission) {
	reply := w.run(m.Repo, "submit", "--mission", m.Slug)
	if reply.Exit > 0 {
		w.Fatal(reply.Stdout)
	}
	if reply.Exit != 0 {
		return
	}
	lanes := strings.Fields(m.Board())
	for _, wp := range reply.List("pull_requests.*.wp_id") {
		if wp == "null" || lanes[wp[3]-'1'] == "in_progress" || slices.Contains(reply.List("waiting.*.wp_id"), wp) {
			continue
		}
		files, _, _ := strings.Cut(w.team.shows(wp), " in ")
		for file := range strings.FieldsSeq(files) {
			equal(w.T, wp+" shows "+file, strings.HasPrefix(file, "src/"+strings.ToLower(wp)), true)
			w.pushed[file] = true
		}
	}
}

func (w *forgeWorld) actOnForge(r forges.Request) {
	_, ending, _ := strings.Cut(strings.TrimPrefix(r.Branch, "kitty/pr/m-"), "-")
	roll := w.random.IntN(6)
	w.Logf("forge: %d on %s", roll, ending)
	w.colleague.Git("fetch", "-q", "--prune")
	isBehind := w.colleague.Run("git", "merge-base", "--is-ancestor", "origin/"+r.Base, "origin/"+r.Branch).Exit != 0
	switch {
	case roll == 0:
		w.team.repo.Approve(r.Number, forges.Bob)
	case roll == 1:
		w.team.repo.RequestChanges(r.Number, forges.Bob, "Again.")
	case roll == 2 && ending != "docs":
		file := fmt.Sprintf("src/%s/theirs-%d", strings.ToLower(ending), len(w.pushed))
		w.team.pushTo(w.colleague, ending, file, "theirs\n")
		w.pushed[file] = true
	case roll == 3 && isBehind:
		w.team.repo.UpdateBranch(r.Number)
	case roll > 3:
		w.merge(r)
	}
}

func (w *forgeWorld) merge(r forges.Request) {
	if r.Base != "main" {
		return
	}
	style := []forges.MergeStyle{forges.MergeCommit, forges.Squash, forges.Rebase}[w.random.IntN(3)]
	w.Logf("forge: %s %s", style, r.Branch)
	w.team.repo.Merge(r.Number, style, w.random.IntN(2) == 0)
}

func (w *forgeWorld) finish() {
	const mostRounds = 20
	m := w.clones[0]
	w.syncAll()
	for round := 0; m.Must("status").Get("finished") != "true"; round++ {
		equal(w.T, "it ends: "+m.Board(), round < mostRounds, true)
		for n := range 5 {
			w.work(n)
		}
		w.submit(m)
		for _, r := range w.openRequests() {
			w.merge(r)
		}
		w.run(m.Repo, "sync")
	}
}

func (w *forgeWorld) verify() {
	w.syncAll()
	for _, m := range w.clones {
		equal(w.T, "commits on the local target", m.Git("rev-list", "origin/main..main"), "")
		m.Git("pull", "-q", "--ff-only")
		equal(w.T, "the board", m.Board(), "done done done done done")
		equal(w.T, "what a further sync exchanges", m.Repo.Must("sync").Get("missions"), "[]")
		landed := strings.Fields(m.Git("ls-files", "src"))
		for file := range w.pushed {
			equal(w.T, file+" has landed", slices.Contains(landed, file), true)
		}
	}
	equal(w.T, "requests", len(w.team.repo.Requests()), 6)
	w.Logf("figures: %d commands, %d killed, %d files", w.commands, w.killed, len(w.pushed))
}
