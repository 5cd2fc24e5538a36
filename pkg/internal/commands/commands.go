// Package commands says where, and with which variables, the commands that users configure run in a worktree.
package commands

import (
	"strconv"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/shell"
	"github.com/git-kitty/git-kitty/pkg/project"
)

// Subject is what a command is for. For tests, WP has all that is tested, with spaces between.
type Subject struct {
	Mission string `json:"mission_slug"`
	WP      string `json:"wp_id"`
}

// In returns a command that runs in the project's folder of a worktree. It has no output file yet.
func In(p *project.Project, w *git.Worktree, subject Subject, line string) (shell.Command, error) {
	dir := p.In(w)
	if !files.Exists(dir) { // nothing of the project is committed yet
		dir = w.Path
	}
	return inFolder(p, w, dir, subject, line)
}

func inFolder(p *project.Project, w *git.Worktree, dir string, subject Subject, line string) (shell.Command, error) {
	port, err := p.Port(w)
	env := append(git.Environ(),
		"PWD="+dir,
		"KITTY_ROOT="+p.Top,
		"KITTY_MISSION="+subject.Mission,
		"KITTY_WP="+subject.WP,
		"KITTY_PORT="+strconv.Itoa(port),
	)
	return shell.Command{Line: line, Dir: dir, Env: env}, err
}

// At is In for any folder of a worktree.
func At(p *project.Project, dir string, subject Subject, line string) (shell.Command, error) {
	w := p.WorktreeAround(dir)
	if w == nil {
		return shell.Command{}, fault.New(fault.WorktreeMissing, "%s is no longer a worktree", dir).Try("git kitty doctor --fix")
	}
	return inFolder(p, w, dir, subject, line)
}
