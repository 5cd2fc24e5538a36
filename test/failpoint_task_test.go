package test

import (
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// The first task of a repository, stopped anywhere, is finished by running it again, and is not made twice.
func TestATaskStartsOnce(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Plain()
	args := []string{"task", "Fix it"}
	atEachFailpoint(t, r, args, func(where string, reply sandbox.Reply) {
		if reply.Exit != 0 { // some writes may fail without harm
			reply = r.Must(args...)
		}
		lane := r.In(reply.Get("workspace_path"))
		equal(t, where+": the tasks", r.Must("status").Get("missions.*.work_packages.*.lane"), "[[in_progress]]")
		equal(t, where+": the worktree", lane.Read("README.md"), "An app\n")
		equal(t, where+": git status", r.Git("status", "--porcelain"), "")
	})
}

func TestAMissionGainsAWorkPackageOnce(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	m := r.Mission("m", "WP01")
	args := []string{"task", "One more", "--later", "--mission", m.Slug}
	atEachFailpoint(t, r, args, func(where string, stopped sandbox.Reply) {
		if stopped.Exit != 0 {
			r.Must(args...)
		}
		equal(t, where+": the board", m.Board(), "planned planned")
		equal(t, where+": git status", r.Git("status", "--porcelain"), "")
	})
}

// The board says done exactly when the target has moved, though no commit carries the log.
func TestATaskLandsOnce(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Plain()
	started := r.Must("task", "Fix it")
	r.In(started.Get("workspace_path")).Commit("fix.txt", "fixed\n")
	slug := started.Get("mission_slug")
	ref := r.Git("for-each-ref", "--format=%(refname)", "refs/kitty/missions")
	before := r.Git("rev-parse", "main")

	args := []string{"land", "fix", "--strategy", "squash"}
	atEachFailpoint(t, r, args, func(where string, _ sandbox.Reply) {
		hasMoved := r.Git("rev-parse", "main") != before
		isDone := r.Must("status", "--mission", slug).Get("work_packages.0.lane") == "done"
		equal(t, where+": done", isDone, hasMoved)
		r.Must("reconcile")
		equal(t, where+": done on the ref", strings.Contains(r.Git("log", "-p", ref), `"to_lane":"done"`), hasMoved)

		equal(t, where+": the rerun", r.Must(args...).Get("lane"), "done")
		equal(t, where+": the commits", r.Git("rev-list", "--count", before+"..main"), "1")
		equal(t, where+": the files", r.Git("ls-files"), "README.md\nfix.txt")
		equal(t, where+": the worktrees", strings.Count(r.Git("worktree", "list"), "\n"), 0)
	})
}

func TestADroppedTaskKeepsItsWork(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Plain()
	lane := r.In(r.Must("task", "A dead end").Get("workspace_path"))
	lane.Commit("committed", "one\n")
	lane.Write("uncommitted", "two\n")
	args := []string{"drop", "a-dead"}
	atEachFailpoint(t, r, args, func(where string, _ sandbox.Reply) {
		saved := r.Must(args...).Get("saved_commit")
		equal(t, where+": what is saved", r.Git("show", saved+":committed", saved+":uncommitted"), "one\ntwo")
		equal(t, where+": the worktrees", strings.Count(r.Git("worktree", "list"), "\n"), 0)
	})
}
