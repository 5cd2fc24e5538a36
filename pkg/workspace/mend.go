package workspace

import (
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Mend relinks the worktrees that came along when the repository was moved or
// copied, and clears up after any command of ours that was killed in a checkout.
// It starts no git if there is nothing to do.
func Mend(s *store.Store) error {
	if err := s.Relink(); err != nil {
		return err
	}
	failures := []error{s.Repo.Recover()}
	for _, w := range s.Worktrees() {
		failures = append(failures, w.Recover())
	}
	// A command that needs the checkout in question tries again, and fails then.
	for _, err := range failures {
		if fault.Is(err, fault.Interrupted) {
			return err
		}
		if err != nil {
			s.Note(fault.Warn(fault.From(err).Code, "what an interrupted command left is still there: %v", err))
		}
	}
	return nil
}
