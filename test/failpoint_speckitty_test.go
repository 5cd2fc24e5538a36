package test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// Going back to Spec Kitty, stopped anywhere, is finished by running it again.
func TestGoingBackSurvivesAKill(t *testing.T) {
	t.Parallel()
	for name, hasWorktree := range map[string]bool{"a bare branch": false, "a branch with a worktree": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newSandbox(t).Project()
			m := r.Draft("m", "WP01 a/** ~go.mod")
			coordination := "kitty/mission-" + m.Slug
			meta := m.Folder() + "/meta.json"
			r.Write(meta, strings.Replace(r.Read(meta), "{", fmt.Sprintf(`{"coordination_branch": %q,`, coordination), 1))
			m.Must("finalize")
			r.Write(m.Folder()+"/status.json", "{}\n")
			r.Git("add", "--force", m.Folder()+"/status.json") // Spec Kitty tracks it
			r.Git("commit", "-q", "-m", "Track the status")
			r.Git("branch", coordination)
			checkouts := []sandbox.Repo{r}
			if hasWorktree {
				r.Git("worktree", "add", "-q", ".worktrees/coord", coordination)
				checkouts = append(checkouts, r.In(".worktrees/coord"))
			}
			m.Approve("WP01", "a/x", "x\n")

			args := []string{"snapshot", "--for-spec-kitty", "--mission", m.Slug}
			atEachFailpoint(t, r, args, func(where string, _ sandbox.Reply) {
				equal(t, where+": the board", m.Board(), "approved")
				r.Must(args...)
				file := r.Git("show", "main:"+m.Folder()+"/tasks/WP01.md")
				equal(t, where+": our keys are left", strings.Contains(file, "wp_id:") || strings.Contains(file, "shared_files:"), false)
				for _, branch := range []string{"main", coordination} {
					snapshot := r.Git("show", branch+":"+m.Folder()+"/status.json")
					equal(t, where+": "+branch+" has the approval", strings.Contains(snapshot, `"approved": 1`), true)
				}
				for _, checkout := range checkouts {
					equal(t, where+": git status", checkout.Git("status", "--porcelain"), "")
				}
			})
		})
	}
}

// safe-commit, stopped anywhere, commits its file once and leaves what else was staged.
func TestASafeCommitSurvivesAKill(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	r.Write("staged.txt", "for later\n")
	r.Git("add", "staged.txt")
	r.Write("notes.md", "notes\n")
	before := r.Git("rev-parse", "HEAD")
	args := []string{"safe-commit", "notes.md", "-m", "Add notes"}
	atEachFailpoint(t, r, args, func(where string, _ sandbox.Reply) {
		r.Must(args...)
		equal(t, where+": the commits", r.Git("log", "--format=%s", "--name-only", before+".."), "Add notes\n\nnotes.md")
		equal(t, where+": git status", r.Git("status", "--porcelain"), "A  staged.txt")
	})
}
