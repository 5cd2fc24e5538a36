package test

import (
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// Wherever the queue is stopped, the target passes its tests, and running it again finishes two missions' work.
func TestTheQueueSurvivesAKill(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	judgedBy(r, "! test -e src/wp02")
	other := r.Mission("other", "WP01 other/**")
	other.Approve("WP01", "other/f", "x\n")
	m := approvedMission(r, 2)
	atEachFailpoint(t, r, []string{"merge", "--all"}, func(where string, _ sandbox.Reply) {
		equal(t, where+": the target passes", r.Run("sh", "../test.sh").Exit, 0)
		hasLanded := r.Git("ls-tree", "main", "other") != ""
		equal(t, where+": one mission is done", other.Board() == "done", hasLanded)
		equal(t, where+": and so is the other", strings.HasPrefix(m.Board(), "done"), hasLanded)
		r.Must("merge", "--all")
		equal(t, where+": the boards", other.Board()+" "+m.Board(), "done done in_progress")
		equal(t, where+": git status", r.Git("status", "--porcelain"), "")
		equal(t, where+": the queue's worktree", strings.Contains(r.Git("worktree", "list"), "queue"), false)
	})
}

// A revert is whole or nothing, and the work has its change in its lane afterwards.
func TestARevertSurvivesAKill(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	m := approvedMission(r, 1)
	m.Must("merge")
	args := []string{"revert", "WP01", "--note", "Wrong", "--mission", m.Slug}
	atEachFailpoint(t, r, args, func(where string, _ sandbox.Reply) {
		isThere := r.Git("ls-tree", "main", "src") != ""
		equal(t, where+": it is done while it is there", m.Board() == "done", isThere)
		if again := r.Kitty(args...); again.Exit != 0 {
			equal(t, where+": the refusal", again.Get("error_code"), "NOT_MERGED")
		}
		equal(t, where+": the board", m.Board(), "in_progress")
		equal(t, where+": the reverts", r.Git("rev-list", "--count", "--grep=^revert:", "main"), "1")
		equal(t, where+": the lane", m.Start("WP01").Read("src/wp01/f.txt"), "WP01\n")
	})
}

// With --push the remote moves first. Wherever that is stopped, the work lands once, here and there.
func TestAPushedLandingSurvivesAKill(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	r.Git("init", "-q", "--bare", ".git/origin.git") // inside, so that each run gets it afresh
	r.Git("remote", "add", "origin", r.Path(".git/origin.git"))
	r.Git("push", "-q", "-u", "origin", "main")
	m := approvedMission(r, 1)
	args := []string{"merge", "--push", "--mission", m.Slug}
	atEachFailpoint(t, r, args, func(where string, _ sandbox.Reply) {
		r.Must(args...)
		equal(t, where+": the board", m.Board(), "done")
		equal(t, where+": the remote", r.Git("-C", ".git/origin.git", "rev-parse", "main"), r.Git("rev-parse", "main"))
		equal(t, where+": the landings", r.Git("rev-list", "--count", "--grep=^Merge WP01", "main"), "1")
	})
}

func TestAPreviewSurvivesAKill(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	m := approvedMission(r, 1)
	refs := r.Git("for-each-ref")
	args := []string{"preview", "--mission", m.Slug}
	atEachFailpoint(t, r, args, func(where string, _ sandbox.Reply) {
		preview := r.In(r.Must(args...).Get("workspace_path"))
		equal(t, where+": the work", preview.Read("src/wp01/f.txt"), "WP01\n")
		equal(t, where+": the refs", r.Git("for-each-ref"), refs)
	})
}
