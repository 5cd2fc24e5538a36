package git

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
)

// A commit that fails may have one of these as its cause. Its message then has the hook's own words.
var (
	// ErrMessageRefused means that the files were not at fault.
	ErrMessageRefused = errors.New("the commit-msg hook has refused the message")
	// ErrReformatted means that the same commit may now pass, as it does with pre-commit's fixers.
	ErrReformatted = errors.New("a hook has changed the files, and refused the commit")
)

func (w *Worktree) stampsOf(paths []string) map[string]string {
	stamps := make(map[string]string, len(paths))
	for _, name := range paths {
		stamps[name] = stampOf(w.Path, name)
	}
	return stamps
}

func (w *Worktree) changedSince(stamps map[string]string) []string {
	var changed []string
	for name, stamp := range stamps {
		if stampOf(w.Path, name) != stamp {
			changed = append(changed, name)
		}
	}
	return changed
}

// explainRefusal says which hook has refused a commit, which git does not.
func (w *Worktree) explainRefusal(err error, message string, before map[string]string) error {
	const byHook = 1
	failure, ran := errors.AsType[*exitError](err)
	if !ran || failure.code != byHook || !fault.Is(err, fault.GitFailed) {
		return err
	}
	subject, _, _ := strings.Cut(message, "\n")
	switch {
	case w.refusesMessage(message):
		return fault.New(fault.GitFailed, "%w %q:\n%v", ErrMessageRefused, subject, failure)
	case len(w.changedSince(before)) > 0:
		return fault.New(fault.GitFailed, "%w:\n%v", ErrReformatted, failure)
	}
	return err
}

func (w *Worktree) refusesMessage(message string) bool {
	file := filepath.Join(w.GitDir, "COMMIT_EDITMSG")
	if os.WriteFile(file, []byte(strings.TrimSpace(message)+"\n"), 0o666) != nil {
		return false
	}
	_, err := run(w.Path, "hook", "run", "--ignore-missing", "commit-msg", "--", file)
	return exitCode(err) > 0
}
