package merging

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/commands"
	"github.com/git-kitty/git-kitty/pkg/internal/interrupt"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/resolve"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// Lay puts a result that has conflicts into a clean worktree, as an ordinary merge of a commit.
// If each of them has a command, those are run, and the result is brought up to date:
// it may then have no conflict left, and its tree is what is staged.
func (m *Merger) Lay(ctx context.Context, w *git.Worktree, r *Result, merging git.OID, message string) error {
	if err := w.LeaveMerge(r.Draft, merging, message); err != nil {
		return err
	}
	commands, err := m.CommandsForAll(w, r)
	if err != nil || commands == nil {
		return err
	}
	if err := w.ShowOurs(r.Paths()); err != nil {
		return err
	}
	conflicts := maps.Clone(r.Conflicts)
	for _, path := range r.Paths() {
		written, err := m.writeAgain(ctx, w, path, commands[path])
		if err != nil {
			return err
		}
		if !written {
			return w.ShowConflicts(r.Paths())
		}
		if err := w.Stage([]string{path}); err != nil {
			return err
		}
		delete(r.Conflicts, path)
		r.Automatic = append(r.Automatic, record.RuledFile{Path: path, Rule: resolve.Command})
	}
	if r.Tree, err = w.IndexTree(); err != nil {
		return err
	}
	return m.noteOddResults(w, r.Tree, conflicts)
}

// noteOddResults warns of commands that have written nothing, or more than their files.
func (m *Merger) noteOddResults(w *git.Worktree, tree git.OID, conflicts map[string]git.Stages) error {
	s := m.mission.Store()
	for _, path := range slices.Sorted(maps.Keys(conflicts)) {
		written, err := m.repo.Entry(tree, path)
		if err != nil {
			return err
		}
		if written == conflicts[path].Ours {
			s.Note(fault.Warn(fault.ResolutionOneSided, "the command for %s has left it as one side had it; check that it really writes the file", path))
		}
	}
	edited, untracked, err := w.Unstaged()
	if others := slices.Concat(edited, untracked); len(others) > 0 {
		s.Note(fault.Warn(fault.RuleFailed, "a command of merge.resolve has also changed %s in %s, which is no part of the merge", text.List(others), w.Path))
	}
	return err
}

// CommandsForAll returns the command of each conflict, or nil if one of them has none.
// A command reads other files, so it is of no use while those have markers.
func (m *Merger) CommandsForAll(w *git.Worktree, r *Result) (map[string]string, error) {
	commands, err := m.Commands(w, r.Paths())
	for path, stages := range r.Conflicts {
		if commands[path] == "" || !(File{Stages: stages}).isOnBothSides() {
			return nil, err
		}
	}
	return commands, err
}

// Commands returns the command that writes each of the paths again, for those that have one.
func (m *Merger) Commands(w *git.Worktree, paths []string) (map[string]string, error) {
	if err := m.ReadAttributes(w, paths...); err != nil {
		return nil, err
	}
	commands := map[string]string{}
	for _, path := range paths {
		rule, err := m.RuleOf(w, path)
		if err != nil {
			return nil, err
		}
		if rule.Method == resolve.Command {
			commands[path] = rule.Command
		}
	}
	return commands, nil
}

// writeAgain runs a file's command, and warns if that fails.
func (m *Merger) writeAgain(ctx context.Context, w *git.Worktree, path, line string) (written bool, _ error) {
	s := m.mission.Store()
	policy, err := s.Policy(m.mission.Plan.Target)
	if err != nil {
		return false, err
	}
	s.Progress("running " + line)
	command, err := commands.In(s.Project, w, commands.Subject{Mission: m.mission.Slug}, line)
	if err != nil {
		return false, err
	}
	fromThere, _ := filepath.Rel(command.Dir, filepath.Join(w.Path, path)) // both are absolute
	command.Env = append(command.Env, "KITTY_PATH="+fromThere)
	command.Limit = policy.Merge.TestMinutes.Duration()
	command.OutputFile = s.OutputFile(m.mission.ID, "resolve-"+filepath.Base(w.Path))
	outcome, err := command.Run(ctx)
	if err != nil {
		return false, err
	}
	if outcome.Interrupted {
		return false, interrupt.Error(line)
	}
	if outcome.Failure != "" {
		s.Note(fault.Warn(fault.RuleFailed, "the command that writes %s again %s: %s\nThe file stays a conflict. For the output: %s",
			path, outcome.Failure, line, text.Command("cat", command.OutputFile)))
	}
	return outcome.Failure == "", nil
}
