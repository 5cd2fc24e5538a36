package test

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// The ways in which a hook or a filter stops the command that it is part of.
// $KITTY is the process of git kitty, which leads a group of its own.
var stops = map[string]string{
	"Ctrl-C":            "kill -INT -$KITTY; sleep 5",
	"a kill of all":     "kill -KILL -$KITTY",
	"a kill of our own": "kill -KILL $KITTY; sleep 1",
	"a kill of git":     "kill -KILL $PPID",
}

// once returns a script that stops the first command that runs it under stopped, if the condition holds.
func once(r sandbox.Repo, condition, stop string) string {
	return "#!/bin/sh\nif [ -n \"$KITTY\" ] && " + condition + " && mkdir '" + r.Dir + ".stopped' 2>/dev/null; then " + stop + "; fi\n"
}

// stopped runs a command that a script from once has to stop.
func stopped(t *testing.T, m sandbox.Mission, args ...string) {
	t.Helper()
	cmd := m.Command("sh", append([]string{"-c", `KITTY=$$ exec git-kitty "$@"`, "sh"}, append(args, "--mission", m.Slug)...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	out, err := cmd.CombinedOutput()
	if _, notStopped := os.Stat(m.Dir + ".stopped"); notStopped != nil {
		t.Fatalf("%q was not stopped: %v\n%s", args, err, out)
	}
}

// stopInCheckout has a checkout of the given folder stopped as git comes to a file named stop.
func stopInCheckout(r sandbox.Repo, dir, stop string) {
	r.Write(".git/stop", once(r, "[ \"$PWD\" = '"+dir+"' ]", stop)+"exec cat\n")
	r.Write(".git/info/attributes", "stop filter=stop\n")
	r.Git("config", "filter.stop.smudge", "exec "+r.Path(".git/stop"))
}

// changeOfEveryKind approves work that edits, deletes and adds files, on both sides of the one named stop.
func changeOfEveryKind(t *testing.T) sandbox.Mission {
	r := newSandbox(t)
	for _, name := range []string{"edited", "gone", "place", "untouched"} {
		r.Write("src/wp01/"+name, "old\n")
	}
	m := r.Project().Mission("m", "WP01")
	m.Approve("WP01",
		"src/wp01/added", "new\nlines\n", "src/wp01/edited", "new\n", "src/wp01/gone", "-",
		"src/wp01/place", "-", "src/wp01/place/inner", "new\n", "src/wp01/stop", "new\n", "src/wp01/untouched", "new\n")
	r.Write("README.md", "staged\n")
	r.Git("add", "README.md")
	return m
}

func mergedWhole(t *testing.T, m sandbox.Mission) {
	t.Helper()
	equal(t, "the board", m.Board(), "done")
	equal(t, "git status", m.Git("status", "--porcelain"), "M  README.md")
	equal(t, "the locks", m.Run("find", ".git", "-name", "*.lock").Stdout, "")
	equal(t, "doctor's findings", strings.Contains(m.Repo.Kitty("doctor").Stdout, "INTERRUPTED"), false)
}

func TestMergeStoppedInTheCheckoutIsFinishedByRunningItAgain(t *testing.T) {
	t.Parallel()
	for name, stop := range stops {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := changeOfEveryKind(t)
			stopInCheckout(m.Repo, m.Dir, stop)
			before := m.Checkout()
			stopped(t, m, "merge")
			if name == "Ctrl-C" || name == "a kill of git" {
				equal(t, "the checkout", m.Checkout(), before)
			}
			if name == "a kill of git" {
				m.Must("merge")
			} else {
				m.Must("merge", "--resume")
			}
			mergedWhole(t, m)
		})
	}
}

func TestMergeStoppedAsTheBranchMovesIsFinishedByRunningItAgain(t *testing.T) {
	t.Parallel()
	for _, checkedOut := range []string{"main", "side"} {
		for _, ref := range []string{"refs/heads/main", "refs/heads/kitty/"} {
			t.Run(checkedOut+" "+ref, func(t *testing.T) {
				t.Parallel()
				m := changeOfEveryKind(t)
				m.Git("switch", "-q", "-C", checkedOut)
				m.Write(".git/hooks/reference-transaction", once(m.Repo, `[ "$1" = prepared ] && grep -q `+ref, stops["a kill of all"]))
				stopped(t, m, "merge")
				m.Must("merge")
				mergedWhole(t, m)
				equal(t, "the lanes", m.Git("branch", "--list", "kitty/*"), "")
			})
		}
	}
}

func TestACheckoutIsTakenBackThroughItsFiltersAndItsCone(t *testing.T) {
	t.Parallel()
	r := newSandbox(t)
	r.Write("src/wp01/edited", "old\nlines\n")
	r.Write("src/far/edited", "old\n")
	r.Write("src/far/gone", "old\n")
	m := r.Project().Mission("m", "WP01 src/**")
	m.Approve("WP01", "src/wp01/added", "new\nlines\n", "src/wp01/edited", "new\nlines\n", "src/far/edited", "new\n", "src/far/gone", "-")
	r.Git("config", "core.autocrlf", "true")
	r.Git("sparse-checkout", "set", "--sparse-index", "src/wp01", "kitty-specs", ".kittify")
	// By then the files and the index are written.
	r.Write(".git/hooks/reference-transaction", once(r, `[ "$1" = prepared ] && grep -q refs/heads/main`, stops["a kill of all"]))
	stopped(t, m, "merge")
	r.Write("src/wp01/added", "new\r\nli")

	r.Kitty("doctor", "--fix")
	equal(t, "git status", r.Git("status", "--porcelain"), "")
	equal(t, "the edited file", r.Read("src/wp01/edited"), "old\r\nlines\r\n")
	equal(t, "what is outside the cone", r.Git("ls-files", "-t", "src/far"), "S src/far/edited\nS src/far/gone")
	m.Must("merge")
	equal(t, "the added file", r.Read("src/wp01/added"), "new\r\nlines\r\n")
}

func TestOnlyOurHalfOfACheckoutIsTakenBack(t *testing.T) {
	t.Parallel()
	m := changeOfEveryKind(t)
	stopInCheckout(m.Repo, m.Dir, stops["a kill of all"])
	stopped(t, m, "merge")
	m.Write("src/wp01/added", "new\nli") // as a full disk leaves it
	m.Write("src/wp01/edited", "the user's\n")

	refused := m.Kitty("merge")
	equal(t, "the refusal", refused.Get("error_code")+" "+refused.Get("paths"), "TARGET_CHECKOUT_DIRTY [src/wp01/edited]")
	equal(t, "the user's edit", m.Read("src/wp01/edited"), "the user's\n")
	equal(t, "git status", m.Git("status", "--porcelain"), "M  README.md\n M src/wp01/edited")
}

func TestAUsersFileThatLooksLikeHalfOfOursStays(t *testing.T) {
	t.Parallel()
	m := changeOfEveryKind(t)
	m.Write("src/wp01/added", "new\n")
	before := m.Checkout()
	equal(t, "the refusal", m.Kitty("merge").Get("error_code"), "TARGET_CHECKOUT_DIRTY")
	equal(t, "the checkout", m.Checkout(), before)
}

func TestALockThatIsNotOursStays(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string]func(sandbox.Mission){
		"from before we started": func(m sandbox.Mission) {
			m.Write(".git/index.lock", "")
			m.Write(".git/hooks/reference-transaction", once(m.Repo, "grep -q ORIG_HEAD && [ -e .git/kitty-attempt ]", stops["a kill of all"]))
			stopped(t, m, "merge")
		},
		"from after we died": func(m sandbox.Mission) {
			stopInCheckout(m.Repo, m.Dir, stops["a kill of all"])
			stopped(t, m, "merge")
			m.Run("sh", "-c", "rm .git/index.lock; sleep 1.5; touch .git/index.lock")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := changeOfEveryKind(t)
			leave(m)
			equal(t, "the exit code", m.Kitty("merge").Exit, 1)
			m.OK(os.Remove(m.Path(".git/index.lock")))
			m.Must("merge")
			mergedWhole(t, m)
		})
	}
}

func TestClearingUpCanBeStoppedToo(t *testing.T) {
	t.Parallel()
	m := changeOfEveryKind(t)
	stopInCheckout(m.Repo, m.Dir, stops["a kill of all"])
	before := m.Checkout()
	stopped(t, m, "merge")
	equal(t, "the first finding", m.Repo.Kitty("doctor").Get("findings.0.code"), "INTERRUPTED")
	for _, point := range []string{"clear index.lock", "undo files", "restore files"} {
		equal(t, "the exit code at "+point, m.With("KITTY_KILL_AT="+point).Kitty("doctor", "--fix").Exit, -1)
	}
	m.Repo.Must("doctor", "--fix")
	equal(t, "the checkout", m.Checkout(), before)
}

func TestALaneStoppedInItsCheckoutIsFinishedByRunningItAgain(t *testing.T) {
	t.Parallel()
	t.Run("fast-forward", func(t *testing.T) {
		t.Parallel()
		r := newSandbox(t).Project()
		m := r.Mission("m", "WP01", "WP02 src/wp01/** <WP01")
		lane := m.Approve("WP01")
		r.Commit("docs/a", "new\n")
		r.Commit("docs/stop", "new\n")
		stopInCheckout(r, lane.Dir, stops["a kill of all"])
		stopped(t, m, "implement", "WP02", "--agent", "a1")
		m.Start("WP02")
		equal(t, "the lane", lane.Read("docs/stop")+lane.Git("status", "--porcelain"), "new\n")
	})
	t.Run("reset", func(t *testing.T) {
		t.Parallel()
		r := newSandbox(t)
		r.Write("src/wp01/a", "old\n")
		r.Write("src/wp01/stop", "old\n")
		m := r.Project().Mission("m", "WP01")
		lane := m.HandIn("WP01", "src/wp01/a", "new\n", "src/wp01/stop", "new\n")
		stopInCheckout(r, lane.Dir, stops["a kill of all"])
		cancel := []string{"move", "WP01", "--to", "canceled", "--note", "Not needed", "--force"}
		stopped(t, m, cancel...)
		m.Must(cancel...)
		equal(t, "the lane", lane.Read("src/wp01/a")+lane.Read("src/wp01/stop")+lane.Git("status", "--porcelain"), "old\nold\n")
	})
}

func TestFinalizeStoppedInItsCommitIsFinishedByRunningItAgain(t *testing.T) {
	t.Parallel()
	moments := map[string]struct{ hook, condition string }{
		"before the commit":    {"pre-commit", "true"},
		"as the branch moves":  {"reference-transaction", `[ "$1" = prepared ]`},
		"after the branch has": {"reference-transaction", `[ "$1" = committed ]`},
		"after the commit":     {"post-commit", "true"},
	}
	for when, moment := range moments {
		for how, stop := range stops {
			t.Run(how+" "+when, func(t *testing.T) {
				t.Parallel()
				r := newSandbox(t).Project()
				m := r.Mission("m", "WP01")
				m.WriteWP("WP02")
				r.Write("README.md", "staged\n")
				r.Git("add", "README.md")
				r.Write(".git/hooks/"+moment.hook, once(r, moment.condition, stop))
				before, head := r.Checkout(), r.Git("rev-parse", "HEAD")
				stopped(t, m, "finalize")
				if how == "Ctrl-C" && r.Git("rev-parse", "HEAD") == head {
					equal(t, "the checkout", r.Checkout(), before)
				}
				equal(t, "an intent to add", strings.Contains(r.Git("--no-optional-locks", "status", "--porcelain"), "\n A"), false)

				m.Must("finalize")
				equal(t, "the board", m.Board(), "planned planned")
				equal(t, "git status", r.Git("status", "--porcelain"), "M  README.md")
				equal(t, "our commits", r.Git("rev-list", "--count", head+".."), "1")
				equal(t, "the locks", r.Run("find", ".git", "-name", "*.lock").Stdout, "")
			})
		}
	}
}

func TestCommitKilledBeforeItsIndexIsWrittenMakesNoSecondCommit(t *testing.T) {
	t.Parallel()
	r := newSandbox(t)
	r.Write("src/wp01/f", "old\n")
	m := r.Project().Mission("m", "WP01")
	r.Write(".git/hooks/reference-transaction", once(r, `[ "$1" = committed ]`, stops["a kill of all"]))
	lane := m.Start("WP01")
	lane.Write("src/wp01/f", "new\n")
	args := []string{"commit", "--wp", "WP01", "--message", "Work", "--agent", "a1"}
	stopped(t, m, args...)
	m.Must(args...)
	equal(t, "the lane", lane.Git("log", "--format=%s", "main..")+lane.Git("status", "--porcelain"), "Work")
}

func TestNothingOfALaneIsLostWhereverItsRemovalStops(t *testing.T) {
	t.Parallel()
	r := newSandbox(t)
	lib := r.In("../lib")
	lib.Write("lib.txt", "one\n")
	lib.Git("init", "-q")
	lib.Commit("lib.txt", "one\n")
	r.Write(".gitignore", ".env\n")
	r.Project().Git("submodule", "add", "-q", lib.Dir, "lib")
	r.Git("commit", "-q", "-m", "Add the library")
	r.Git("submodule", "deinit", "-q", "lib")
	r.OK(os.RemoveAll(r.Path(".git/modules")))
	m := r.Mission("m", "WP01 lib")
	lane := m.Start("WP01")
	lane.Git("submodule", "update", "-q", "--init")
	lane.In("lib").Commit("lib.txt", "two\n")
	lane.Git("commit", "-q", "-a", "-m", "Use the new library")
	lane.Write(".env", "secret\n")
	m.Must("move", "WP01", "--to", "for_review", "--agent", "a1")
	m.Must("review", "WP01", "--approve", "--agent", "r1")
	equal(t, "the exit code", m.With("KITTY_KILL_AT=copy submodule").Kitty("merge", "--mission", m.Slug).Exit, -1)

	atEachFailpoint(t, r, []string{"merge", "--mission", m.Slug}, func(where string, _ sandbox.Reply) {
		m.Must("merge")
		r.Git("submodule", "update", "-q", "--init")
		equal(t, where+": the submodule", r.Read("lib/lib.txt"), "two\n")
		equal(t, where+": the ignored file", r.Run("sh", "-c", "cat .kittify/saved/worktrees/*/.env").Stdout, "secret\n")
		equal(t, where+": the worktrees", strings.Count(r.Git("worktree", "list"), "\n"), 0)
	})
}
