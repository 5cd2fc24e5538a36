package test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// Several clones run random commands with skewed clocks, and are killed at
// random writes. make soak runs more and longer histories.
func TestClonesAgreeAndLoseNothing(t *testing.T) {
	t.Parallel()
	for seed := range scale("KITTY_SEEDS", 2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, seed)
			for n := range scale("KITTY_STEPS", 120) {
				w.step()
				if n%5 == 0 {
					w.taskStep()
				}
			}
			w.verify()
		})
	}
}

// changelog is shared by all work packages. It has a line for each file that they have written.
const changelog = "CHANGELOG.md"

// world is a remote with its clones, and all that their commands have acknowledged.
type world struct {
	*testing.T
	random           *rand.Rand
	clones           []sandbox.Mission
	events, handedIn map[string]bool
	commands, killed int
	caughtUp         int
	tasks            []*simulatedTask
}

func newWorld(t *testing.T, seed int) *world {
	w := &world{T: t, random: rand.New(rand.NewPCG(uint64(seed), 7)), events: map[string]bool{}, handedIn: map[string]bool{}}
	r := newSandbox(t).Project()
	config := "merge: {resolve: {" + changelog + ": union}}\n"
	if seed%2 == 1 {
		config += "sync: {online: true}\n"
	}
	r.Commit(".kittify/config.yaml", r.Read(".kittify/config.yaml")+config)
	r.Commit(changelog, "# Changes\n")
	wps := []string{"WP01", "WP02", "WP03 <WP01", "WP04 src/wp02/** <WP02"}
	for n := 5; n <= 4+scale("KITTY_STEPS", 120)/50; n++ {
		wps = append(wps, fmt.Sprintf("WP%02d", n))
	}
	for i := range wps {
		wps[i] += fmt.Sprintf(" src/wp%02d/** ~%s", i+1, changelog)
	}
	m := r.Mission("m", wps...)
	r.Git("clone", "-q", "--bare", ".", "../origin.git")
	for i, skew := range []string{"0s", "-26h", "3h"} {
		r.Git("clone", "-q", "../origin.git", fmt.Sprint("../clone", i))
		clone := r.In(fmt.Sprint("../clone", i)).With("KITTY_CLOCK_SKEW=" + skew)
		clone.Must("init")
		w.clones = append(w.clones, m.At(clone))
	}
	return w
}

// run runs a command, and one time in eight kills it at one of its first writes. Refusals are expected, failures are not.
func (w *world) run(r sandbox.Repo, args ...string) sandbox.Reply {
	mortal := r
	if w.commands++; w.random.IntN(8) == 0 {
		mortal = r.With(fmt.Sprint("KITTY_KILL_AT=", 1+w.random.IntN(6)))
	}
	reply := mortal.Kitty(args...)
	if reply.Get("error_code") == "COMMIT_MISSING" { // git pull brings the log's copy without the commits that it names
		w.syncAll()
		reply = r.Kitty(args...)
	}
	code := reply.Get("error_code")
	w.Logf("%s %v: exit %d %s %s", r.Dir[len(r.Dir)-6:], args, reply.Exit, code, reply.Get("warnings.*.code"))
	if slices.Contains([]string{"FAILED", "GIT_FAILED", "BUSY", "FILE_INVALID", "COMMIT_MISSING"}, code) || strings.Contains(reply.Get("warnings"), "MISSION_UNREADABLE") {
		w.Fatal(reply.Stdout)
	}
	if id := reply.Get("event_id"); reply.Exit == 0 && len(id) == 26 {
		w.events[id] = true
	}
	if reply.Exit == -1 {
		w.killed++
	}
	return reply
}

func (w *world) step() {
	i := w.random.IntN(len(w.clones))
	m := w.clones[i]
	board := m.Must("status")
	lanes := board.List("work_packages.*.lane")
	n := w.random.IntN(len(lanes))
	wp := fmt.Sprintf("WP%02d", n+1)
	run := func(args ...string) sandbox.Reply {
		return w.run(m.Repo, append(args, agent(i), "--mission", m.Slug)...)
	}
	hasBegun := slices.Contains([]string{"in_progress", "for_review", "approved"}, lanes[n])
	switch roll := w.random.IntN(15); {
	case roll >= 12 && hasBegun:
		w.clones[0].Run("git", "commit", "-q", "--allow-empty", "--only", "-m", "Move the target on")
		w.clones[0].Run("git", "push", "-q")
		m.Run("git", "pull", "-q", "--ff-only")
		if run("catch-up", wp).Get("changed") == "true" {
			w.caughtUp++
		}
	case roll < 3:
		w.run(m.Repo, "sync")
	case lanes[n] == "approved" && i == 0 && roll < 6: // one clone lands, as a team's would
		run("merge", "--keep-going", "--push")
	case lanes[n] == "approved" && i == 0 && roll < 9:
		run("merge", "--wp", wp, "--push")
	case lanes[n] == "done":
		m.Run("git", "pull", "-q", "--ff-only")
	case lanes[n] == "for_review" && roll < 8:
		run("review", wp, "--approve")
	case lanes[n] == "for_review", lanes[n] == "approved" && roll == 11:
		run("review", wp, "--reject", "--note", "Again.")
	case lanes[n] == "in_progress" && roll == 3:
		run("release", wp)
	case lanes[n] != "approved":
		started := run("implement", wp)
		if started.Exit != 0 {
			return
		}
		lane := m.In(started.Get("workspace_path"))
		file := fmt.Sprintf("src/%s/%d", strings.ToLower(wp), w.commands)
		lane.Write(changelog, lane.Read(changelog)+file+"\n")
		lane.Git("add", changelog)
		lane.Commit(file, "work\n")
		if tip := lane.Git("rev-parse", "HEAD"); roll > 5 && run("move", wp, "--to", "for_review").Exit == 0 {
			w.handedIn[tip] = true
		}
	}
}

func (w *world) syncAll() {
	for _, m := range slices.Concat(w.clones, w.clones) {
		m.Repo.Must("sync")
	}
}

// landWhatIsHandedIn approves and lands all that can, so that the clones have landings to agree on.
func (w *world) landWhatIsHandedIn() {
	w.syncAll()
	m := w.clones[0]
	for n, lane := range strings.Fields(m.Board()) {
		wp := fmt.Sprintf("WP%02d", n+1)
		if lane == "for_review" || lane == "approved" {
			w.run(m.Repo, "review", wp, "--approve", agent(0), "--mission", m.Slug)
			w.run(m.Repo, "merge", "--wp", wp, agent(0), "--mission", m.Slug)
		}
	}
}

func (w *world) verify() {
	w.clones[0].Must("merge", "--abort")
	w.landWhatIsHandedIn()
	w.clones[0].Must("merge", "--abort")
	w.landTasks()
	w.clones[0].Git("push", "-q")
	for _, m := range slices.Concat(w.clones, w.clones, w.clones) {
		m.Git("pull", "-q", "--ff-only")
		m.Repo.Must("sync")
	}
	board := func(m sandbox.Mission) string {
		status := m.Must("status")
		return status.Get("work_packages.*.lane") + status.Get("work_packages.*.agent") + m.Git("rev-parse", "refs/kitty/missions/"+m.ID)
	}
	for _, m := range w.clones {
		equal(w.T, "the board of "+m.Dir, board(m), board(w.clones[0]))
		equal(w.T, "what a further sync exchanges", m.Repo.Must("sync").Get("missions"), "[]")
		m.Git("reflog", "expire", "--expire=now", "--all")
		m.Git("gc", "-q", "--prune=now")
		m.Git("fsck", "--strict")
		m.Git(append([]string{"rev-list", "--objects", "--quiet"}, slices.Collect(maps.Keys(w.handedIn))...)...)
		log := m.Must("log").List("events.*.event_id")
		for _, task := range w.tasks {
			log = append(log, m.Repo.Must("log", task.name).List("events.*.event_id")...)
		}
		for id := range w.events {
			equal(w.T, m.Dir+" has the event "+id, slices.Contains(log, id), true)
		}
		w.verifyTasks(m.Repo)
		entries := strings.Fields(strings.TrimPrefix(m.Read(changelog), "# Changes"))
		slices.Sort(entries)
		equal(w.T, "the changelog of "+m.Dir, strings.Join(entries, "\n"), m.Git("ls-files", "src"))
		for n, lane := range strings.Fields(m.Board()) {
			equal(w.T, fmt.Sprintf("WP%02d has its code if done", n+1), lane == "done", m.Git("ls-files", fmt.Sprintf("src/wp%02d", n+1)) != "")
		}
	}
	equal(w.T, "the run did something", len(w.handedIn) > 0 && w.killed > 0 && w.caughtUp > 0, true)
	w.Logf("figures: %d commands, %d killed, %d events acknowledged, %d hand-ins, %d catch-ups, %d landed",
		w.commands, w.killed, len(w.events), len(w.handedIn), w.caughtUp, strings.Count(w.clones[0].Board(), "done"))
}
