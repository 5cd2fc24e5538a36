package test

import (
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// However the making of a worktree is cut short, the next try gives one that is whole, guarded and clean.
func TestAWorktreeIsMadeReadyAfterAKill(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	r.Write(".gitignore", ".env\n")
	r.Write(".worktreeinclude", ".env\n")
	r.Write(".env", "KEY=1\n")
	r.Write(".kittify/config.yaml", "workspace: {setup_command: 'echo $KITTY_PORT >port'}\n")
	r.Git("add", "-A")
	r.Git("commit", "-m", "Add a project")
	m := r.Mission("m", "WP01")
	args := []string{"implement", "WP01", "--mission", m.Slug, "--agent", "a1"}
	atEachFailpoint(t, r, args, func(where string, _ sandbox.Reply) {
		started := r.Must(args...)
		lane := r.In(started.Get("project_path"))
		equal(t, where+": .env", lane.Read(".env"), "KEY=1\n")
		equal(t, where+": the port", strings.TrimSpace(lane.Read("port")), started.Get("port"))
		lane.Write("outside", "x\n")
		lane.Git("add", "outside")
		equal(t, where+": a commit outside its files", lane.Run("git", "commit", "-m", "Outside").Exit, 1)
		lane.Git("rm", "-f", "outside")
		lane.Commit("src/wp01/f", "work\n")
		lane.Must("move", "--to", "for_review", "--agent", "a1")
	})
}
