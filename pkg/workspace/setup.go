package workspace

import (
	"context"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/commands"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/interrupt"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// setupFile, in a worktree's git directory, says what the worktree was last set up for.
const setupFile = places.Setup

// Setup makes a worktree ready for work: its submodules, the ignored files that it is to have, and then
// workspace.setup_command, once for each purpose. In a lane, what that command leaves changed is not the work's.
func Setup(ctx context.Context, s *store.Store, m *store.Mission, w *git.Worktree, purpose string) error {
	policy, err := s.Policy(m.Plan.Target)
	if err != nil {
		return err
	}
	if err := furnish(s, m, w); err != nil {
		return err
	}
	line := policy.Workspace.SetupCommand
	want := purpose + "\n" + line
	done, _ := files.ReadOptional(filepath.Join(w.GitDir, setupFile)) // unreadable is not done
	if line == "" || string(done) == want {
		return nil
	}
	run := func() error { return runSetup(ctx, m, w, line) }
	if forMerge(w) {
		err = run()
	} else {
		isRepeated := wasCutShort(m, w)
		err = s.WithoutLaneHooks(w, func() error { return w.Excuse(run, isRepeated) })
	}
	if err != nil {
		return err
	}
	return files.Write(w.GitDir, setupFile, []byte(want))
}

// wasCutShort reports whether a lane's set-up was killed before anybody was given the lane to work in.
func wasCutShort(m *store.Mission, w *git.Worktree) bool {
	bound, _ := binding.Bound(w) // a damaged one shows nothing
	if bound == nil || !files.Exists(filepath.Join(w.GitDir, places.SettingUp)) {
		return false
	}
	wp := m.Plan.ByID(bound.WP)
	return wp != nil && m.Of(wp).StartedAt == ""
}

func runSetup(ctx context.Context, m *store.Mission, w *git.Worktree, line string) error {
	s := m.Store()
	s.Progress("running " + line)
	command, err := commands.In(s.Project, w, subjectOf(m, w), line)
	if err != nil {
		return err
	}
	command.OutputFile = s.OutputFile(m.ID, "setup-"+filepath.Base(w.Path))
	outcome, err := command.Run(ctx)
	switch {
	case err != nil:
		return err
	case outcome.Interrupted:
		return interrupt.Error("workspace.setup_command")
	case outcome.Failure != "":
		return fault.New(fault.SetupFailed, "workspace.setup_command %s in %s: %s", outcome.Failure, w.Path, line).
			With(fault.Details{Workspace: w.Path, Output: outcome.Output, OutputFile: command.OutputFile}).Try(text.Command("cat", command.OutputFile))
	}
	return nil
}

func subjectOf(m *store.Mission, w *git.Worktree) commands.Subject {
	subject := commands.Subject{Mission: m.Slug}
	if bound, _ := binding.Bound(w); bound != nil { // a damaged one names nothing
		subject.WP = string(bound.Code)
	}
	return subject
}
