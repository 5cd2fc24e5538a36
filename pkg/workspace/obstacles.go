package workspace

import (
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

func failureFile(wp *plan.WP) string { return path.Join(places.LaneFailures, string(wp.ID)) }

// noteFailure leaves doctor the reason why a lane could not be made or, with nil, takes that back.
func noteFailure(s *store.Store, wp *plan.WP, failure error) {
	file := filepath.Join(s.Repo.CommonDir, failureFile(wp))
	_ = os.Remove(file) // it is only advice
	isAboutTheLane := fault.Is(failure, fault.SetupFailed) || fault.Is(failure, fault.GitFailed)
	if isAboutTheLane && os.MkdirAll(filepath.Dir(file), 0o777) == nil {
		_ = os.WriteFile(file, files.JSON(fault.From(failure)), 0o666)
	}
}

// Obstacle returns what would keep a work package that has no worktree of ours from getting one, or nil.
func (ws *Workspace) Obstacle(m *store.Mission, wp *plan.WP) error {
	s := m.Store()
	switch {
	case ws.Worktree != nil && !ws.theirs:
		return nil
	case ws.Worktree != nil && ws.Worktree.Branch == ws.Branch && m.Of(wp).Active(): // a person is at work in their own
		return nil
	case ws.Worktree != nil:
		return notOurs(ws.Worktree)
	}
	isLeftOver := s.FindWorktree(func(w *git.Worktree) bool { return w.Path == ws.Path }) != nil // of our own, which implement clears
	if err := requireNothingAt(ws.Path); err != nil && !isLeftOver {
		return err
	}
	var last fault.Error
	hasFailed := files.ReadJSON(filepath.Join(s.Repo.CommonDir, failureFile(wp)), &last)
	if !hasFailed {
		return nil
	}
	last.Message = fmt.Sprintf("the worktree of %s could not be made when that was last tried; mend this, and try again: %s", spell.Name(m, wp), last.Message)
	return last.Try(spell.On(m, wp, "implement"))
}
