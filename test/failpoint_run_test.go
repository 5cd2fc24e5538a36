package test

import (
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// A run that is killed at any write, or fails there, is finished by the next, and the work lands once.
func TestTheNextRunCarriesOn(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	m := r.Mission("m", "WP01")
	before := r.Git("rev-parse", "main")
	args := []string{"run", "--mission", m.Slug, "--land", "--implementer", "mkdir -p src/wp01 && echo work >src/wp01/f", "--reviewer", "true"}
	atEachFailpoint(t, r, args, func(where string, _ sandbox.Reply) {
		r.Must(args...)
		equal(t, where+": the board", m.Board(), "done")
		equal(t, where+": the landings", r.Git("rev-list", "--count", "--first-parent", before+"..main", "--", "src"), "1")
		equal(t, where+": git status", r.Git("status", "--porcelain"), "")
		equal(t, where+": killed runs", r.Must("stop").Get("killed_runs_cleared"), "0")
		turns := r.Must("log", "--mission", m.Slug).Stdout
		equal(t, where+": both roles are on the record", strings.Contains(turns, "implement, round") && strings.Contains(turns, "review, round"), true)
	})
}
