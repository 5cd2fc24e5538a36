package test

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// atEachFailpoint runs a command from the same start again and again: killed at
// its first write, then at its second, and so on; then failing at each. After
// each it calls check, with where the command stopped. To save time, a command with
// many writes fails only at every third, unless KITTY_EVERY_FAILURE is set.
func atEachFailpoint(t *testing.T, r sandbox.Repo, args []string, check func(where string, stopped sandbox.Reply)) {
	t.Helper()
	atEachFailpointUntil(t, r, args, 0, check)
}

// atEachFailpointUntil is atEachFailpoint for a command that ends with the given exit code.
func atEachFailpointUntil(t *testing.T, r sandbox.Repo, args []string, exit int, check func(where string, stopped sandbox.Reply)) {
	t.Helper()
	start := r.Copy(r.Dir + ".start")
	attempt := func(variable string, n int) sandbox.Reply {
		r.OK(os.RemoveAll(r.Dir))
		start.Copy(r.Dir) // worktrees know their paths, so it must be the same one
		return r.With(variable + "=" + strconv.Itoa(n)).Kitty(args...)
	}
	var points []string
	for {
		stopped := attempt("KITTY_KILL_AT", len(points)+1)
		if stopped.Exit != -1 {
			equal(t, "the exit code of a run that is not stopped", stopped.Exit, exit)
			break
		}
		where, _, _ := strings.Cut(strings.TrimPrefix(stopped.Stderr, "killed at "), "\n")
		points = append(points, where)
		check("killed at "+where, stopped)
	}
	if len(points) < 2 {
		t.Fatalf("%q passed only the failpoints %q", args, points)
	}
	isLong := len(points) > 20 && os.Getenv("KITTY_EVERY_FAILURE") == ""
	for i, where := range points {
		if !isLong || i%3 == 0 {
			check("failed at "+where, attempt("KITTY_FAIL_AT", i+1))
		}
	}
	t.Logf("stopped at %d points", len(points))
}

func TestMergeLandsAllOrNothing(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ strategy, checkedOut string }{{"merge", "main"}, {"squash", "side"}} {
		t.Run(c.strategy, func(t *testing.T) {
			t.Parallel()
			r := newSandbox(t)
			r.Write("src/wp02/f.txt", "1\n2\n3\n4\n5\n")
			m := r.Project().Mission("m", "WP01", "WP02 <WP01")
			m.Approve("WP01")
			m.Approve("WP02", "src/wp02/f.txt", "lane\n2\n3\n4\n5\n")
			r.Commit("src/wp02/f.txt", "1\n2\n3\n4\ntarget\n") // so that git has to merge in the worktree
			r.Git("switch", "-q", "-C", c.checkedOut)
			r.Write("README.md", "uncommitted\n")
			before, args := r.Git("rev-parse", "main"), []string{"merge", "--strategy", c.strategy, "--mission", m.Slug}
			atEachFailpoint(t, r, args, func(where string, _ sandbox.Reply) {
				landed := func() {
					equal(t, where+": the board", m.Board(), "done done")
					equal(t, where+": the code", r.Git("show", "main:src/wp01/f.txt", "main:src/wp02/f.txt"), "WP01\nlane\n2\n3\n4\ntarget")
					equal(t, where+": our commits", r.Git("rev-list", "--count", "--first-parent", before+"..main"), "3")
				}
				if r.Git("rev-parse", "main") == before {
					equal(t, where+": the board", m.Board(), "approved approved")
				} else {
					landed()
				}
				r.Must(args...)
				landed()
				equal(t, where+": git status", r.Git("status", "--porcelain"), "M README.md")
				equal(t, where+": the worktrees", strings.Count(r.Git("worktree", "list"), "\n"), 0)
				equal(t, where+": the lanes", r.Git("branch", "--list", "kitty/*"), "")
			})
		})
	}
}

// Each of these commands, stopped anywhere, is finished by running it again.
func TestRunningAgainFinishes(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		prepare func(sandbox.Mission)
		args    string
		board   string
	}{
		"finalize":  {func(m sandbox.Mission) { m.WriteWP("WP03") }, "finalize", "planned planned planned"},
		"implement": {func(m sandbox.Mission) { m.Approve("WP01") }, "implement WP02 --agent a1", "approved in_progress"},
		"hand in":   {func(m sandbox.Mission) { m.Start("WP01").Commit("src/wp01/a", "a\n") }, "move WP01 --to for_review", "for_review planned"},
		"cancel":    {func(m sandbox.Mission) { m.Start("WP01").Commit("src/wp01/a", "a\n") }, "mission cancel", "canceled canceled"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newSandbox(t).Project()
			m := r.Mission("m", "WP01", "WP02 <WP01")
			c.prepare(m)
			args := append(strings.Fields(c.args), "--mission", m.Slug)
			atEachFailpoint(t, r, args, func(where string, _ sandbox.Reply) {
				reply := r.Must(args...)
				equal(t, where+": the board", m.Board(), c.board)
				equal(t, where+": git status", r.Git("status", "--porcelain"), "")
				if name == "implement" {
					lane := r.In(reply.Get("workspace_path"))
					equal(t, where+": the dependency", lane.Read("src/wp01/f.txt")+lane.Git("status", "--porcelain"), "WP01\n")
				}
			})
		})
	}
}
