package test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// race runs n processes at once.
func race(n int, run func(i int) sandbox.Reply) []sandbox.Reply {
	replies := make([]sandbox.Reply, n)
	var wg sync.WaitGroup
	for i := range n {
		wg.Go(func() { replies[i] = run(i) })
	}
	wg.Wait()
	return replies
}

// tally counts the replies by their value at a path, such as "1 ok, 31 ALREADY_CLAIMED".
func tally(replies []sandbox.Reply, path string) string {
	counts := map[string]int{}
	for _, reply := range replies {
		counts[strings.Replace(reply.Get(path), "<absent>", "ok", 1)]++
	}
	var parts []string
	for _, value := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprint(counts[value], " ", value))
	}
	return strings.Join(parts, ", ")
}

func agent(i int) string { return fmt.Sprint("--agent=a", i) }

func numbered(format string, n int) []string {
	list := make([]string, n)
	for i := range list {
		list[i] = fmt.Sprintf(format, i+1)
	}
	return list
}

func TestOneClaimWins(t *testing.T) {
	t.Parallel()
	m := newSandbox(t).Project().Mission("m", "WP01", "WP02")
	equal(t, "claims of WP01", tally(race(32, func(i int) sandbox.Reply { return m.Kitty("implement", "WP01", agent(i)) }), "error_code"), "31 ALREADY_CLAIMED, 1 ok")
	equal(t, "claims of the last one", tally(race(8, func(i int) sandbox.Reply { return m.Kitty("implement", "--next", agent(i)) }), "error_code"), "7 NO_READY_WP, 1 ok")
}

func TestFiftyAgentsGetOneEach(t *testing.T) {
	t.Parallel()
	codes := numbered("WP%02d", 50)
	m := newSandbox(t).Project().Mission("m", codes...)
	started := race(50, func(i int) sandbox.Reply { return m.Kitty("implement", "--next", agent(i)) })
	equal(t, "the work packages", tally(started, "wp_id"), "1 "+strings.Join(codes, ", 1 "))

	equal(t, "hand-ins, approvals and merges", tally(race(50, func(i int) sandbox.Reply {
		wp, lane := started[i].Get("wp_id"), m.In(started[i].Get("workspace_path"))
		lane.Commit("src/"+strings.ToLower(wp)+"/f", wp)
		m.Must("move", wp, "--to", "for_review", agent(i))
		m.Must("review", wp, "--approve")
		return m.Kitty("merge", "--wp", wp)
	}), "error_code"), "50 ok")
	equal(t, "the board", m.Board(), strings.TrimSpace(strings.Repeat("done ", 50)))
	equal(t, "the files", len(strings.Fields(m.Git("ls-files", "src"))), 50)
	equal(t, "git status", m.Git("status", "--porcelain"), "")
}

func TestRivalMovesAreJudgedInTurn(t *testing.T) {
	t.Parallel()
	m := newSandbox(t).Project().Mission("m", "WP01")
	equal(t, "the same move", tally(race(8, func(int) sandbox.Reply { return m.Kitty("move", "WP01", "--to", "blocked") }), "changed"), "7 false, 1 true")
	race(8, func(i int) sandbox.Reply {
		if i%2 == 0 { // without a name, since a named agent may not cancel what another has just claimed
			return m.Kitty("move", "WP01", "--to", "canceled")
		}
		return m.Kitty("move", "WP01", "--to", "in_progress", agent(i))
	})
	log := m.Must("log", "WP01")
	from, to := log.List("events.*.from_lane"), log.List("events.*.to_lane")
	equal(t, "each move starts where the last ended", strings.Join(from[1:], " "), strings.Join(to[:len(to)-1], " "))
	equal(t, "the board", m.Board(), "canceled")
}

// Writers race with each other and with git packing the refs. None that was acknowledged may be lost.
func TestRacingWritersLoseNothing(t *testing.T) {
	t.Parallel()
	subtasks := numbered("T%03d", 40)
	m := newSandbox(t).Project().Mission("m", "WP01 +"+strings.Join(subtasks, " +"))
	replies := race(len(subtasks), func(i int) sandbox.Reply {
		if i%5 == 0 {
			m.Run("git", "pack-refs", "--all")
		}
		return m.Kitty("mark", subtasks[i])
	})
	equal(t, "the marks", tally(replies, "error_code"), "40 ok")
	m.Git("gc", "-q", "--prune=now")
	equal(t, "the subtasks that are done", m.Must("status").Get("work_packages.0.subtasks_done"), "40")
	times := m.Must("log").List("events.*.at")
	equal(t, "the events with a time of their own", len(slices.Compact(times)), 42)
}
