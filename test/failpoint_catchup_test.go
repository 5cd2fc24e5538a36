package test

import (
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// An approval survives a clean catch-up, wherever that is stopped, and with it the author's uncommitted file.
func TestACatchUpKeepsTheApprovalThroughAKill(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	m := r.Mission("m", "WP01")
	lane := m.Approve("WP01")
	lane.Write("src/wp01/notes", "mine\n")
	r.Commit("other", "target\n")
	args := []string{"catch-up", "WP01", "--mission", m.Slug}
	atEachFailpoint(t, r, args, func(where string, _ sandbox.Reply) {
		equal(t, where+": it could land", m.Must("merge", "--dry-run").Get("ready"), "true")
		equal(t, where+": the approval is kept", r.Must(args...).Get("approval_kept"), "true")
		equal(t, where+": the target's file", lane.Read("other"), "target\n")
		equal(t, where+": git status", lane.Git("status", "--porcelain"), "?? src/wp01/notes")
	})
}

// So it does when a command has to write a file again in the worktree.
func TestACatchUpWithACommandSurvivesAKill(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	r.Commit(".kittify/config.yaml", r.Read(".kittify/config.yaml")+"merge:\n  resolve:\n    lock: {command: echo again >lock}\n")
	m := r.Mission("m", "WP01 lock")
	lane := m.Approve("WP01", "lock", "lane\n")
	r.Commit("lock", "target\n")
	args := []string{"catch-up", "WP01", "--mission", m.Slug}
	atEachFailpoint(t, r, args, func(where string, _ sandbox.Reply) {
		again := r.Kitty(args...)
		if again.Get("error_code") == "MERGE_CONFLICT" { // the merge is there, and what the command did is not on record
			lane.Git("merge", "--abort")
			again = r.Must(args...)
		}
		equal(t, where+": the approval is kept", again.Get("approval_kept"), "true")
		equal(t, where+": the file", lane.Read("lock"), "again\n")
		equal(t, where+": git status", lane.Git("status", "--porcelain"), "")
	})
}

// A conflict is left whole or not at all, so that no commit can take the target's changes for the lane's own.
func TestAConflictIsLeftWholeThroughAKill(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	m := r.Mission("m", "WP01 README.md")
	lane := m.Approve("WP01", "README.md", "lane\n")
	r.Commit("README.md", "target\n")
	r.Commit("other", "target\n")
	args := []string{"catch-up", "WP01", "--mission", m.Slug}
	atEachFailpointUntil(t, r, args, 1, func(where string, _ sandbox.Reply) {
		equal(t, where+": the paths", r.Kitty(args...).Get("paths"), "[README.md]")
		equal(t, where+": git status", lane.Git("status", "--porcelain"), "UU README.md\nA  other")
		equal(t, where+": the markers", strings.Count(lane.Read("README.md"), "<<<<<<<"), 1)
		equal(t, where+": what is merged", lane.Git("rev-parse", "MERGE_HEAD"), r.Git("rev-parse", "main"))
	})
}
