package test

import (
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// A change to who has a file is recorded whole or not at all, and once however often it is run.
func TestFilesChangeHandsAllOrNothing(t *testing.T) {
	t.Parallel()
	const before = "owners [WP01], sharers []"
	for name, c := range map[string]struct{ args, after, logged string }{
		"share": {args: "own share a/f --wp WP01", after: "owners [], sharers [WP01]", logged: "shared_files_added"},
		"give":  {args: "own give a/f --wp WP01 --to WP02", after: "owners [WP02], sharers []", logged: "files_given"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newSandbox(t).Project()
			m := r.Mission("m", "WP01 a/**", "WP02 b/**")
			m.Start("WP01")
			holders := func() string {
				who := m.Must("own", "who", "a/f")
				return "owners " + who.Get("paths.0.owners.*.wp_id") + ", sharers " + who.Get("paths.0.sharers.*.wp_id")
			}
			args := append(strings.Fields(c.args), "--mission", m.Slug)
			atEachFailpoint(t, r, args, func(where string, _ sandbox.Reply) {
				if now := holders(); now != before {
					equal(t, where+": the file's holders", now, c.after)
				}
				r.Must(args...)
				equal(t, where+": its holders after a second run", holders(), c.after)
				equal(t, where+": the records of it", strings.Count(m.Must("log").Stdout, c.logged), 1)
				equal(t, where+": git status", r.Git("status", "--porcelain"), "")
			})
		})
	}
}

// Wherever a rejection stops, the work ends in one new lane at its approved commit, and its successor is untouched.
func TestReopeningOpensOneLane(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	m := r.Mission("m", "WP01 a/**", "WP02 a/** <WP01")
	first := m.Start("WP01")
	first.Commit("a/one", "one\n")
	approved := first.Git("rev-parse", "HEAD")
	m.Must("move", "WP01", "--to", "approved", "--force", "--note", "So that no hand-in names the commit", "--agent", "r1")
	successor := m.Start("WP02")
	successor.Commit("a/two", "two\n")
	successor.Write("a/two", "unsaved\n")
	untouched := successor.Checkout()

	args := []string{"review", "WP01", "--reject", "--note", "Once more", "--agent", "r1", "--mission", m.Slug}
	atEachFailpoint(t, r, args, func(where string, _ sandbox.Reply) {
		if m.Board() == "approved in_progress" {
			r.Must(args...)
		}
		equal(t, where+": the board", m.Board(), "in_progress in_progress")
		equal(t, where+": the lanes", m.Must("status").Get("work_packages.*.lane_id"), "[lane-wp01,lane-a]")
		equal(t, where+": the commit that it goes on from", m.Start("WP01").Git("rev-parse", "HEAD"), approved)
		equal(t, where+": the number of branches", len(strings.Fields(r.Git("for-each-ref", "--format=%(refname)", "refs/heads/kitty"))), 2)
		equal(t, where+": the successor's worktree", successor.Checkout(), untouched)
	})
}

// A rejection that is stopped and never run again leaves nothing behind once the work has landed.
func TestAbandonedReopeningLeavesNoBranch(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	m := r.Mission("m", "WP01 a/**", "WP02 a/** <WP01")
	m.Approve("WP01", "a/one", "one\n")
	m.Approve("WP02", "a/two", "two\n")

	args := []string{"review", "WP01", "--reject", "--note", "Once more", "--agent", "r1", "--mission", m.Slug}
	atEachFailpoint(t, r, args, func(where string, _ sandbox.Reply) {
		if m.Board() != "approved approved" {
			m.Approve("WP01", "a/one", "mended\n")
		}
		m.Must("merge")
		equal(t, where+": the board", m.Board(), "done done")
		equal(t, where+": the lanes", r.Git("branch", "--list", "kitty/*"), "")
	})
}
