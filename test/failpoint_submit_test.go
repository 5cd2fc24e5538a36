package test

import (
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// viaRequests is a project under merge.via: pr. Its remote lies in its git directory, so that a copy of it has that too.
func viaRequests(t *testing.T) (r sandbox.Repo, bare string) {
	t.Helper()
	r = newSandbox(t)
	r.Write(".kittify/config.yaml", "merge: {via: pr}\n")
	r.Project()
	bare = r.Path(".git/origin.git")
	r.Git("init", "-q", "--bare", bare)
	r.Git("remote", "add", "origin", bare)
	r.Git("push", "-q", "-u", "origin", "main")
	return r, bare
}

func TestAFolderMovesWhole(t *testing.T) {
	t.Parallel()
	r, _ := viaRequests(t)
	m := r.Draft("m", "WP01")
	r.Write(m.Folder()+"/spec.md", "The spec\n")
	start := r.Git("rev-parse", "main")
	args := []string{"finalize", "--mission", m.Slug}
	atEachFailpoint(t, r, args, func(where string, _ sandbox.Reply) {
		finalized := r.Must(args...)
		equal(t, where+": the spec", r.Git("show", finalized.Get("documents_branch")+":"+m.Folder()+"/spec.md"), "The spec")
		equal(t, where+": the board", m.Board(), "planned")
		equal(t, where+": the checkout", r.Git("rev-parse", "main")+r.Git("status", "--porcelain"), start)
	})
}

// The run reads a merge back, takes a colleague's commit in, rebuilds, and pushes.
func TestSubmitIsFinishedByTheNext(t *testing.T) {
	t.Parallel()
	r, bare := viaRequests(t)
	m := r.Mission("m", "WP01", "WP02 <WP01")
	m.Approve("WP01")
	lane := m.Approve("WP02")
	submitted := m.Must("submit", "WP02")
	lower, upper := submitted.Get("pull_requests.0.branch"), submitted.Get("pull_requests.1.branch")
	forge := r.AsForge(bare)
	forge.Merge("squash", lower)
	forge.Push(upper, "src/wp02/fix.txt", "fix\n")

	args := []string{"submit", "WP02", "--mission", m.Slug}
	atEachFailpoint(t, r, args, func(where string, _ sandbox.Reply) {
		remote := r.In(bare)
		equal(t, where+": the fix", remote.Git("show", upper+":src/wp02/fix.txt"), "fix")
		equal(t, where+": the base", r.Must(args...).Get("pull_requests.*.base"), "[main]")
		equal(t, where+": the request", strings.Fields(remote.Git("log", "--format=%an", "main.."+upper))[0], "ann")
		equal(t, where+": its commits", remote.Git("rev-list", "--count", "main.."+upper), "2")
		equal(t, where+": the lane", lane.Git("rev-parse", "HEAD")+lane.Git("status", "--porcelain"), remote.Git("rev-parse", upper))
		equal(t, where+": the board", m.Board(), "done approved")
	})
}
