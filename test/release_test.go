package test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// The project is the one that scripts/release-fixture.sh describes.
func TestReleasedProjectOpensAndFinishes(t *testing.T) {
	t.Parallel()
	r := unpackReleasedProject(t)
	m := sandbox.Mission{Repo: r, Slug: "shop"}
	board := m.Must("status")
	workspace := func(n int) sandbox.Repo {
		return r.In(board.Get(fmt.Sprintf("work_packages.%d.workspace_path", n-1)))
	}

	// It opens whole.
	equal(t, "the board", m.Board(),
		"done done approved approved in_review for_review in_progress claimed planned blocked canceled done approved for_review")
	then := printedByRelease(r, "status.json")
	for _, key := range []string{
		"id", "work_package_id", "since", "agent", "reviewer", "note", "execution_mode", "lane_id", "dependencies",
		"owned_files", "workspace_path", "branch", "worktree_exists", "waits_on", "self_approved", "landing_lost",
	} {
		path := "work_packages.*." + key
		equal(t, path, board.Get(path), then.Get(path))
	}
	equal(t, "the log", m.Must("log").Get("events"), printedByRelease(r, "log.json").Get("events"))
	equal(t, "what doctor finds", r.Kitty("doctor").Get("findings.*.code"), "[MERGE_IN_PROGRESS]")

	// The merge goes on from its conflict.
	stopped := r.Kitty("merge", "--resume")
	equal(t, "why the merge stopped", stopped.Get("error_code")+stopped.Get("paths"), "MERGE_CONFLICT[src/wp04/f.txt]")
	r.In(stopped.Get("workspace_path")).Write("src/wp04/f.txt", "main\nWP04\n")
	equal(t, "what the merge lands", r.Must("merge", "--resume").Get("merged_wps"), "[WP03,WP04]")

	// The rest goes on from where it stood.
	approve := func(wp string) { m.Must("review", wp, "--approve", "--agent", "r1") }
	finish := func(wp string) {
		m.Must("move", wp, "--to", "for_review", "--agent", "a1")
		approve(wp)
	}
	approve("WP05")
	approve("WP06")
	approve("WP14")
	equal(t, "the refusal of uncommitted work", m.Kitty("move", "WP07", "--to", "for_review", "--agent", "a1").Get("error_code"), "WORKTREE_DIRTY")
	workspace(7).Must("commit", "-m", "Say more", "--agent", "a1")
	finish("WP07")
	m.Approve("WP08")
	m.Approve("WP09")
	m.Must("move", "WP10", "--to", "in_progress", "--agent", "a1")
	finish("WP10")
	before := r.Git("rev-parse", "main")
	m.Must("merge")

	equal(t, "the final board", m.Board(), "done done done done done done done done done done canceled done done done")
	equal(t, "the target's files", r.Git("grep", "-h", "", "main", "--", "docs", "src"),
		"WP12\nWP13\nWP14\nWP01\nWP02\nWP03\nmain\nWP04\nWP05\nWP06\nWP07\nnot committed\nnot added\nWP08\nWP09\nWP10")
	r.Must("check", before+"..main")
	r.Must("doctor")
	equal(t, "git status", r.Git("status", "--porcelain"), "")
	equal(t, "the canceled work", r.Git("log", "--all", "--format=%s", "--", "src/wp11"), "Write src/wp11/f.txt")
}

func unpackReleasedProject(t *testing.T) sandbox.Repo {
	r := newSandbox(t)
	root := r.In("..")
	archive, err := filepath.Abs("../testdata/release/project.tar.gz")
	r.OK(err)
	unpacked := root.Run("tar", "-xzf", archive, "--no-same-owner")
	equal(t, "tar: "+unpacked.Stderr, unpacked.Exit, 0)
	for file := range strings.FieldsSeq(root.Run("grep", "-rlF", "@ROOT@", ".").Stdout) {
		root.Write(file, strings.ReplaceAll(root.Read(file), "@ROOT@", root.Dir))
	}
	return r
}

func printedByRelease(r sandbox.Repo, file string) sandbox.Reply {
	var reply sandbox.Reply
	r.OK(json.Unmarshal([]byte(r.Read("../"+file)), &reply.Value))
	return reply
}
