//go:build agents

package agents

import (
	"math"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// eachAgent goes through them one at a time, since each takes much memory.
func eachAgent(t *testing.T, test func(t *testing.T, agent string)) {
	t.Helper()
	for _, agent := range []string{"claude", "codex", "gemini", "opencode", "qwen"} {
		t.Run(agent, func(t *testing.T) { test(t, agent) })
	}
}

// runWith runs the mission, and logs what its agents have printed.
func runWith(t *testing.T, m sandbox.Mission, agent string) (reply sandbox.Reply, output string) {
	t.Helper()
	reply = m.Kitty("run", "--with", agent, "--land", "--timeout", "2")
	output = m.Run("git", "kitty", "output").Stdout
	t.Logf("%s %s\n%s", agent, strings.TrimSpace(m.Run(agent, "--version").Stdout), output)
	return reply, output
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

const approval = "git kitty review --approve"

func TestEachImplementsReviewsAndLands(t *testing.T) {
	eachAgent(t, func(t *testing.T, agent string) {
		played := &model{}
		m := newMission(t, played)
		lane := m.Must("status").Get("work_packages.0.workspace_path")
		first := []step{{file: lane + "/src/wp01/f.txt"}}
		hasEditHook := agent != "codex"
		if hasEditHook {
			first = append(first, step{file: lane + "/not-mine.txt"})
		}
		played.script = []scene{
			{cue: "# Implement WP01", steps: first},
			{cue: "# Review WP01", steps: []step{{command: "git kitty review --reject --note 'Say more.'"}}},
			{cue: "## Fix this first", steps: []step{{command: "echo more >src/wp01/f.txt"}}},
			{cue: "## Earlier feedback", steps: []step{{command: approval}}},
		}

		reply, output := runWith(t, m, agent)
		expect(t, "the outcomes", reply.Get("runs.*.outcome"), "[handed_in,rejected,handed_in,approved]")
		expect(t, "the warnings", reply.Get("warnings"), "[]")
		expect(t, "the board", m.Board(), "done")
		expect(t, "the work", m.Run("git", "show", "main:src/wp01/f.txt").Stdout, "more\n")
		expect(t, "git status", m.Git("status", "--porcelain"), "")
		expect(t, "a conversation was resumed", played.resumed, true)
		expect(t, "the write was refused at once", strings.Contains(output, "may not change"), hasEditHook)
		expect(t, "its last words are shown", strings.Contains(output, "\n"+lastWords+"\n"), true)
		// Each of the later turns is one call of a tool and one answer, whatever the agent says of the whole conversation.
		expect(t, "the tokens of the last turn", reply.Get("runs.3.usage.input_tokens"), reply.Get("runs.1.usage.input_tokens"))
		expect(t, "it has used tokens", reply.Get("runs.3.usage.input_tokens") != "0", true)
		expect(t, "the cost of the last turn", reply.Get("runs.3.usage.cost_usd"), reply.Get("runs.1.usage.cost_usd"))
	})
}

func TestABadKeyEndsTheRun(t *testing.T) {
	eachAgent(t, func(t *testing.T, agent string) {
		m := newMission(t, &model{status: http.StatusUnauthorized, failures: math.MaxInt})
		m.HandIn("WP01")
		reply, _ := runWith(t, m, agent)
		expect(t, "the error", reply.Get("error_code"), "AGENT_FAILED")
		expect(t, reply.Get("error")+" has its words", strings.Contains(reply.Get("error"), "the scripted model refuses"), true)
		expect(t, "the outcomes", reply.Get("runs.*.outcome"), "[api_error]")
		expect(t, "the board", m.Board(), "in_review")
	})
}

// Some try again by themselves, and the others are called again.
func TestAPassingErrorCostsNoRound(t *testing.T) {
	eachAgent(t, func(t *testing.T, agent string) {
		script := []scene{{cue: "# Review WP01", steps: []step{{command: approval}}}}
		m := newMission(t, &model{script: script, status: http.StatusServiceUnavailable, failures: 1})
		m.HandIn("WP01")
		reply, _ := runWith(t, m, agent)
		expect(t, "the last round", reply.Get("runs.-1.round"), "1")
		expect(t, "the board", m.Board(), "done")
	})
}

func TestStopEndsWhatEachHasStarted(t *testing.T) {
	eachAgent(t, func(t *testing.T, agent string) {
		const sleeper = "sleep 98765"
		m := newMission(t, &model{script: []scene{{cue: "# Implement WP01", steps: []step{{command: "setsid " + sleeper + " & " + sleeper}}}}})
		run := m.Command("git", "kitty", "run", "--mission", m.Slug, "--with", agent, "--timeout", "2")
		m.OK(run.Start())
		sleepers := func() int { return len(strings.Fields(m.Run("pgrep", "-x", "-f", sleeper).Stdout)) }
		for deadline := time.Now().Add(time.Minute); sleepers() < 2 && time.Now().Before(deadline); {
			time.Sleep(100 * time.Millisecond)
		}
		expect(t, "the sleepers before", sleepers(), 2)
		m.Must("stop")
		expect(t, "the run was interrupted", run.Wait() != nil, true)
		expect(t, "the sleepers after", sleepers(), 0)
		expect(t, "the board", m.Board(), "planned")
	})
}
