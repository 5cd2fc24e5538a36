package test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// judgedBy gives a project a test command that notes each tree, and then runs the script beside the repository.
func judgedBy(r sandbox.Repo, script string) {
	r.Write("../test.sh", script+"\n")
	r.Commit(".kittify/config.yaml", r.Read(".kittify/config.yaml")+
		fmt.Sprintf("merge:\n  test_command: git rev-parse HEAD^{tree} >>'%s' && sh '%s'\n", r.Path("../trees"), r.Path("../test.sh")))
}

func testedTrees(r sandbox.Repo) []string {
	trees, _ := os.ReadFile(r.Path("../trees")) // absent until the first run
	return strings.Fields(string(trees))
}

func approvedMission(r sandbox.Repo, count int) sandbox.Mission {
	var codes []string
	for n := 1; n <= count; n++ {
		codes = append(codes, fmt.Sprintf("WP%02d", n))
	}
	m := r.Mission("m", codes...)
	for _, code := range codes {
		m.Approve(code)
	}
	return m
}

func TestTheQueueFindsBadWorkInFewRuns(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	judgedBy(r, "true")
	m := approvedMission(r, 32)
	start := r.Copy(r.Dir + ".start")
	for _, c := range []struct {
		failsIf, returned string
		mostRuns          int
	}{
		{"false", "[]", 1},
		{"test -e src/wp01", "[WP01]", 8},
		{"test -e src/wp19", "[WP19]", 8},
		{"test -e src/wp32", "[WP32]", 8},
		{"test -e src/wp01 -o -e src/wp02", "[WP01,WP02]", 14},
		{"test -e src/wp05 -o -e src/wp27", "[WP05,WP27]", 14},
		{"test -e src/wp04 -a -e src/wp21", "[WP21]", 14},
	} {
		r.OK(os.RemoveAll(r.Dir))
		r.OK(os.RemoveAll(r.Path("../trees")))
		start.Copy(r.Dir)
		r.Write("../test.sh", "! "+c.failsIf+"\n")
		reply := m.Must("merge", "--keep-going")
		equal(t, c.failsIf+": returned", reply.Get("returned.*.wp_id"), c.returned)
		equal(t, c.failsIf+": landed", len(reply.List("merged_wps")), 32-len(reply.List("returned.*.wp_id")))
		equal(t, c.failsIf+": the target passes", r.Run("sh", "../test.sh").Exit, 0)
		trees := testedTrees(r)
		if len(trees) > c.mostRuns {
			t.Errorf("%s: %d runs, and at most %d are allowed", c.failsIf, len(trees), c.mostRuns)
		}
		equal(t, c.failsIf+": distinct trees", len(slices.Compact(slices.Sorted(slices.Values(trees)))), len(trees))
	}
}

// merging is a merge in the background.
type merging struct {
	r      sandbox.Repo
	args   []string
	cmd    *exec.Cmd
	stdout strings.Builder
}

func startMerge(m sandbox.Mission, args ...string) *merging {
	c := &merging{r: m.Repo, args: slices.Concat([]string{"merge", "--mission", m.Slug, "--json"}, args)}
	c.cmd = m.Command("git", append([]string{"kitty"}, c.args...)...)
	c.cmd.Stdout = &c.stdout
	c.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	m.OK(c.cmd.Start())
	return c
}

func (c *merging) reply() sandbox.Reply {
	_ = c.cmd.Wait() // the exit code says all that the error does
	return c.r.Reply(c.args, sandbox.Result{Stdout: c.stdout.String(), Exit: c.cmd.ProcessState.ExitCode()})
}

func (c *merging) stop(signal syscall.Signal) {
	c.r.OK(syscall.Kill(-c.cmd.Process.Pid, signal))
	_ = c.cmd.Wait() // it was meant to fail
}

// awaitQueue waits until status shows a value at a path.
func awaitQueue(m sandbox.Mission, path, want string) {
	for began := time.Now(); m.Must("status").Get(path) != want; time.Sleep(50 * time.Millisecond) {
		if time.Since(began) > 2*time.Minute {
			m.Fatalf("%s never became %s: %s", path, want, m.Must("status").Get("queue"))
		}
	}
}

// heldMission has approved work, and tests that wait for a file before they run a script.
func heldMission(t *testing.T, count int, script string) (m sandbox.Mission, letGo func()) {
	r := newSandbox(t).Project()
	judgedBy(r, fmt.Sprintf("ls src > '%s'; until test -e '%s'; do sleep 0.1; done; %s", r.Path("../testing"), r.Path("../go"), script))
	letGo = func() { r.Write("../go", "") }
	t.Cleanup(letGo)
	return approvedMission(r, count), letGo
}

// queueBehindFirst starts a plain merge of each work package, in order, while the first is being tested.
func queueBehindFirst(m sandbox.Mission, count int) []*merging {
	callers := []*merging{startMerge(m, "--wp", "WP01")}
	awaitQueue(m, "queue.testing.*.wp_id", "[WP01]")
	for n := 2; n <= count; n++ {
		callers = append(callers, startMerge(m, "--wp", fmt.Sprintf("WP%02d", n)))
		awaitQueue(m, "queue.waiting.len", fmt.Sprint(n-1))
	}
	return callers
}

func TestCallersShareABatch(t *testing.T) {
	t.Parallel()
	m, letGo := heldMission(t, 8, "true")
	callers := queueBehindFirst(m, 8)
	equal(t, "the last in the queue", m.Must("status").Get("queue.waiting.-1.wp_ids"), "[WP08]")
	letGo()
	for i, c := range callers {
		equal(t, "what a caller landed", c.reply().Get("merged_wps"), fmt.Sprintf("[WP%02d]", i+1))
	}
	equal(t, "the test runs", len(testedTrees(m.Repo)), 2)
	equal(t, "the queue afterwards", m.Must("status").Get("queue"), "<absent>")
	equal(t, "the worktrees", strings.Count(m.Git("worktree", "list"), "\n"), 0)
}

func TestBadWorkFailsOnlyItsOwnCaller(t *testing.T) {
	t.Parallel()
	for _, bad := range []int{1, 3, 4} {
		t.Run(fmt.Sprint("caller ", bad), func(t *testing.T) {
			t.Parallel()
			m, letGo := heldMission(t, 4, fmt.Sprintf("! test -e src/wp%02d", bad))
			callers := queueBehindFirst(m, 4)
			letGo()
			for i, c := range callers {
				reply := c.reply()
				if i+1 != bad {
					equal(t, "what a good caller landed", reply.Get("merged_wps"), fmt.Sprintf("[WP%02d]", i+1))
					continue
				}
				equal(t, "the bad caller's error", reply.Get("error_code"), "MERGE_TESTS_FAILED")
				equal(t, "its merged result", m.In(reply.Get("workspace_path")).Read(fmt.Sprintf("src/wp%02d/f.txt", bad)), fmt.Sprintf("WP%02d\n", bad))
			}
			equal(t, "its work", m.Must("status").Get(fmt.Sprintf("work_packages.%d.lane", bad-1)), "approved")
			m.Write("../test.sh", "true\n")
			m.Must("merge", "--resume")
			equal(t, "the board", m.Board(), "done done done done")
		})
	}
}

func TestTwoBadCallersEachHearOfTheirOwn(t *testing.T) {
	t.Parallel()
	m, letGo := heldMission(t, 4, "! ls -d src/wp02 src/wp03 2>/dev/null | grep .")
	callers := queueBehindFirst(m, 4)
	letGo()
	equal(t, "the second's output", callers[1].reply().Get("output"), "src/wp02")
	equal(t, "the third's output", callers[2].reply().Get("output"), "src/wp03")
	equal(t, "the first's exit code", callers[0].reply().Exit, 0)
	equal(t, "the fourth's exit code", callers[3].reply().Exit, 0)
	equal(t, "the board", m.Board(), "done approved approved done")
}

func TestTheNextTakesOverFromAKilledLeader(t *testing.T) {
	t.Parallel()
	m, letGo := heldMission(t, 3, "true")
	callers := queueBehindFirst(m, 3)
	callers[0].stop(syscall.SIGKILL)
	awaitQueue(m, "queue.testing.*.wp_id", "[WP02,WP03]")
	letGo()
	equal(t, "the second", callers[1].reply().Get("merged_wps"), "[WP02]")
	equal(t, "the third", callers[2].reply().Get("merged_wps"), "[WP03]")
	equal(t, "the board", m.Board(), "approved done done")
	m.Must("merge")
}

func TestAnInterruptedCallerIsWithdrawn(t *testing.T) {
	t.Parallel()
	for _, stopped := range []int{1, 2} { // one of them leads the batch
		t.Run(fmt.Sprint("caller ", stopped+1), func(t *testing.T) {
			t.Parallel()
			m, letGo := heldMission(t, 3, "true")
			callers := queueBehindFirst(m, 3)
			callers[0].stop(syscall.SIGKILL)
			awaitQueue(m, "queue.testing.*.wp_id", "[WP02,WP03]")
			for !strings.Contains(m.Read("../testing"), "wp03") { // until its tests run, Ctrl-C simply ends a leader
				time.Sleep(10 * time.Millisecond)
			}
			callers[stopped].stop(syscall.SIGINT)
			equal(t, "what it says", strings.Contains(callers[stopped].stdout.String(), "INTERRUPTED"), true)
			letGo()
			equal(t, "the other's exit code", callers[3-stopped].reply().Exit, 0)
			board := strings.Fields(m.Board())
			equal(t, "the withdrawn work", board[stopped], "approved")
			equal(t, "the other's", board[3-stopped], "done")
		})
	}
}

func TestACallerMayNeedAnothersWork(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	judgedBy(r, fmt.Sprintf("until test -e '%s'; do sleep 0.1; done", r.Path("../go")))
	m := r.Mission("m", "WP01", "WP02", "WP03 <WP02")
	for _, code := range []string{"WP01", "WP02", "WP03"} {
		m.Approve(code)
	}
	callers := queueBehindFirst(m, 3)
	same := startMerge(m, "--wp", "WP02")
	awaitQueue(m, "queue.waiting.len", "3")
	r.Write("../go", "")
	for i, c := range callers {
		equal(t, "what a caller landed", c.reply().Get("merged_wps"), fmt.Sprintf("[WP%02d]", i+1))
	}
	equal(t, "what a second caller for the same work landed", same.reply().Get("merged_wps"), "[WP02]")
	equal(t, "its landings", r.Git("rev-list", "--count", "--grep=^Merge WP02", "main"), "1")
}
