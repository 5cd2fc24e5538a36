package test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// standIn is an agent with bad habits, each of which it shows once. Some work packages add a line at the
// end of one shared file, and the tests fail while any file says "broken".
const standIn = `#!/bin/sh
n=$(expr "${KITTY_WP#WP}" + 0)
once() { mkdir "$HOME/$KITTY_WP-$KITTY_ROLE-$1" 2>/dev/null; }
prompt=$(cat)
if [ $((n % 7)) = 3 ] && once crash; then
	perl -MPOSIX -e 'setsid; sleep 600' "$HOME" &
	kill -9 $$
fi
[ "$KITTY_ROLE" = implementer ] || exit 0
case $prompt in *'# Resolve a conflict'*)
	once conflict
	grep -v '^[<=>|]\{7\}' list | sort -u >"$HOME/$KITTY_WP.list" && cp "$HOME/$KITTY_WP.list" list
	case $prompt in *':broken'*) ;; *) exit ;; esac
esac
dir=src/$(echo "$KITTY_WP" | tr A-Z a-z)
mkdir -p "$dir"
if [ $((n % 10)) = 4 ] && once break; then echo broken; else echo fine; fi >"$dir/f"
[ $((n % 5)) -gt 1 ] || grep -q "$KITTY_WP" list || echo "$KITTY_WP" >>list
`

// newBacklog returns a mission of so many work packages, of which two in five add to one list.
func newBacklog(t *testing.T, count int) (m sandbox.Mission, listed int) {
	t.Helper()
	r := newSandbox(t).Project()
	r.Write("../agent", standIn)
	agent := r.Path("../agent")
	r.Commit("list", "")
	r.Commit("src/keep", "")
	r.Commit(".kittify/config.yaml", fmt.Sprintf("merge: {test_command: '! grep -r broken src'}\nrun: {implementer: %s, reviewer: %[1]s, jobs: 8}\n", agent))
	var wps []string
	for n := 1; n <= count; n++ {
		wp := fmt.Sprintf("WP%02d src/wp%02[1]d/**", n)
		if n%5 <= 1 {
			wp += " ~list"
			listed++
		}
		if n > 12 && n%3 == 0 {
			wp += fmt.Sprintf(" <WP%02d", n-11)
		}
		wps = append(wps, wp)
	}
	return r.Mission("m", wps...), listed
}

func requireLandedBacklog(t *testing.T, m sandbox.Mission, count, listed int) {
	t.Helper()
	equal(t, "the work packages that are done", strings.Count(m.Board(), "done"), count)
	equal(t, "the list", len(strings.Fields(m.Read("list"))), listed)
	equal(t, "the files", strings.Count(m.Git("grep", "-h", "fine", "main", "--", "src"), "fine"), count)
	for _, commit := range strings.Fields(m.Git("rev-list", "--first-parent", "main")) {
		equal(t, "what is broken in "+commit, m.Run("git", "grep", "broken", commit, "--", "src").Stdout, "")
	}
	equal(t, "the processes that are left", m.Run("pgrep", "-fl", "sleep 600 "+m.Path("../home")).Stdout, "")
	equal(t, "git status", m.Git("status", "--porcelain"), "")
	equal(t, "the worktrees", strings.Count(m.Git("worktree", "list"), "\n"), 0)
	equal(t, "what needs a person", m.Repo.Must("status").Get("attention"), "[]")
}

// make soak gives it 50.
func TestABacklogLandsWithoutAPerson(t *testing.T) {
	t.Parallel()
	count := scale("KITTY_BACKLOG", 10)
	m, listed := newBacklog(t, count)
	reply := m.Kitty("run", "--land")
	equal(t, "what waits", reply.Get("waiting")+reply.Get("error_code"), "[]<absent>")
	requireLandedBacklog(t, m, count, listed)
	habits := m.Run("ls", m.Path("../home")).Stdout
	conflicts, breaks, crashes := strings.Count(habits, "-conflict"), strings.Count(habits, "-break"), strings.Count(habits, "-crash")
	equal(t, "each habit has shown", conflicts > 0 && breaks > 0 && crashes > 0, true)
	t.Logf("figures: %d work packages in %s turns; %d conflicted, %d broke the tests, %d crashes", count, reply.Get("runs.len"), conflicts, breaks, crashes)
}

// Runs are killed, each a little later than the one before, until one gets to the end.
func TestABacklogLandsThroughKills(t *testing.T) {
	t.Parallel()
	count := scale("KITTY_BACKLOG", 6)
	m, listed := newBacklog(t, count)
	kills := 0
	for ; ; kills++ {
		reply := m.At(m.With(fmt.Sprint("KITTY_KILL_AT=", 10+kills*17))).Kitty("run", "--land")
		if reply.Exit != -1 {
			equal(t, reply.Stdout+": the exit code", reply.Exit, 0)
			break
		}
	}
	m.Must("merge") // the last kill may have come between a landing and its tidying
	equal(t, "a run was killed", kills > 0, true)
	requireLandedBacklog(t, m, count, listed)
	t.Logf("figures: %d kills", kills)
}
