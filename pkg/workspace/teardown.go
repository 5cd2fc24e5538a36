package workspace

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/commands"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/shell"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// tearDown runs workspace.teardown_command in a worktree that has been made ready, and is about to go. It comes before
// the look at who is in it, since that may be the very server which the command stops. Its failure keeps nothing.
func tearDown(s *store.Store, w *git.Worktree) {
	const limit = 10 * time.Minute
	var ready readiness
	wasSetUp := files.ReadJSON(filepath.Join(w.GitDir, places.Ready), &ready)
	if !wasSetUp || !w.Exists() || w.Locked() {
		return
	}
	owner := s.OwnerOf(w)
	policy, _ := owner.Policy(ready.Target) // what could be read of a broken config still applies
	line := policy.Extra.Workspace.TeardownCommand
	if line == "" {
		return
	}
	s.Progress("running " + line)
	command, err := commands.In(owner, w, ready.Subject, line)
	command.Limit, command.OutputFile = limit, s.OutputFile(ready.MissionID, "teardown-"+filepath.Base(w.Path))
	var outcome shell.Outcome
	if err == nil {
		outcome, err = command.Run(context.WithoutCancel(s.Repo.Context()))
	}
	switch {
	case err != nil:
		s.Note(fault.Warn(fault.TeardownFailed, "workspace.teardown_command could not be run in %s: %v", w.Path, err))
	case outcome.Failure != "":
		s.Note(fault.Warn(fault.TeardownFailed, "workspace.teardown_command %s in %s; its output is in %s", outcome.Failure, w.Path, command.OutputFile))
	}
	// If the worktree is kept after all, it is set up again before it is next used.
	_ = errors.Join(files.Remove(w.GitDir, places.Ready), files.Remove(w.GitDir, setupFile))
}

// tearDownAll is tearDown for those finished lanes that only somebody's being there could keep.
func tearDownAll(s *store.Store, m *store.Mission, finished []finishedLane) {
	policy, _ := s.Policy(m.Plan.Target) // what could be read of a broken config still applies
	if policy.Extra.Workspace.TeardownCommand == "" {
		return
	}
	for _, l := range finished {
		if l.Worktree == nil || l.occupied() || l.RequireClean() != nil {
			continue
		}
		if spent, _ := Spent(s, m, l.users, l.Tip); spent { // the removal reports what cannot be told
			tearDown(s, l.Worktree)
		}
	}
}
