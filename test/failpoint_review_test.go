package test

import (
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// A resolution lands once and with its author, wherever merge --resume is stopped.
func TestAResolutionSurvivesAKill(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	m := r.Mission("m", "WP01 README.md")
	m.Approve("WP01", "README.md", "lane\n")
	r.Commit("README.md", "main\n")
	r.In(m.Kitty("merge").Get("workspace_path")).Write("README.md", "both\n")
	args := []string{"merge", "--resume", "--agent", "m1"}
	atEachFailpoint(t, r, args, func(where string, _ sandbox.Reply) {
		if again := r.Kitty(args...); again.Exit != 0 {
			equal(t, where+": the refusal", again.Get("error_code"), "NO_MERGE_IN_PROGRESS")
		}
		equal(t, where+": the file", r.Read("README.md"), "both\n")
		equal(t, where+": the resolver", m.Must("status").Get("work_packages.0.resolved_by"), "m1")
		equal(t, where+": the records", strings.Count(m.Must("log").Get("events.*.event_type"), "MergeConflicted"), 1)
	})
}

// Reverted work is either still flagged or approved again, wherever the approval is stopped.
func TestApprovingAgainIsWhole(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	m := r.Mission("m", "WP01")
	m.Approve("WP01")
	m.Must("merge")
	r.Git("revert", "--no-edit", "-m", "1", "HEAD~")
	args := []string{"review", "WP01", "--approve", "--agent", "r2", "--mission", m.Slug}
	atEachFailpoint(t, r, args, func(where string, _ sandbox.Reply) {
		board := m.Must("status")
		equal(t, where+": it is flagged while it is done", board.Get("work_packages.0.landing_reverted") == "true", board.Get("work_packages.0.lane") == "done")
		r.Must(args...)
		equal(t, where+": the board", m.Board(), "approved")
	})
}

// Whoever forces a commit is an author by the time that it exists.
func TestAForcedCommitIsNeverOffTheRecord(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	m := r.Mission("m", "WP01")
	lane := m.Start("WP01")
	lane.Write("src/wp01/f.txt", "work\n")
	args := []string{"commit", "--wp", "WP01", "-m", "Work", "--force", "--agent", "a2", "--mission", m.Slug}
	atEachFailpoint(t, r, args, func(where string, _ sandbox.Reply) {
		committed := lane.Git("log", "--oneline", "--", "src") != ""
		recorded := strings.Contains(m.Must("log").Get("events.*.event_type"), "WorkAuthored")
		equal(t, where+": committed without a record", committed && !recorded, false)
		r.Must(args...)
		equal(t, where+": git status", lane.Git("status", "--porcelain"), "")
	})
}

// implement --next, stopped anywhere, leaves no claim that its agent was not told of.
func TestNextTakesOneWorkPackage(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	m := r.Mission("m", "WP01", "WP02")
	args := []string{"implement", "--next", "--agent", "a1", "--mission", m.Slug}
	atEachFailpoint(t, r, args, func(where string, _ sandbox.Reply) {
		if m.Board() != "in_progress planned" { // its preparation was over, and only the reply was lost
			equal(t, where+": the work package", r.Must(args...).Get("wp_id"), "WP01")
		}
		equal(t, where+": the board", m.Board(), "in_progress planned")
	})
}
