package workspace

import (
	"context"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/interrupt"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/shell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// setupFile, in a worktree's git directory, says what the worktree was last set up for.
const setupFile = places.Setup

// Setup runs workspace.setup_command in a worktree, once for each purpose.
func Setup(ctx context.Context, s *store.Store, m *store.Mission, w *git.Worktree, purpose string) error {
	policy, err := s.Policy(m.Plan.Target)
	line := policy.Workspace.SetupCommand
	if err != nil || line == "" {
		return err
	}
	want := purpose + "\n" + line
	if done, _ := files.ReadOptional(filepath.Join(w.GitDir, setupFile)); string(done) == want { // unreadable is not done
		return nil
	}
	s.Progress("running " + line)
	command := shell.Command{Line: line, Dir: w.Path, Env: git.Environ(), OutputFile: s.OutputFile(m.ID, "setup-"+filepath.Base(w.Path))}
	outcome, err := command.Run(ctx)
	if err != nil {
		return err
	}
	if outcome.Interrupted {
		return interrupt.Error("workspace.setup_command")
	}
	if outcome.Failure != "" {
		return fault.New(fault.SetupFailed, "workspace.setup_command %s in %s: %s", outcome.Failure, w.Path, line).
			With(fault.Details{Workspace: w.Path, Output: outcome.Output, OutputFile: command.OutputFile}).Try(text.Command("cat", command.OutputFile))
	}
	return files.Write(w.GitDir, setupFile, []byte(want))
}
