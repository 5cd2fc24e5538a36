package workspace

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/commands"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// readiness is whom a worktree was last made ready for.
type readiness struct {
	commands.Subject
	MissionID string `json:"mission_id"`
	Target    string `json:"target_branch"`
}

// includeFile has the patterns of the ignored files that a worktree gets from the main checkout.
const includeFile = ".worktreeinclude"

// furnish adds what a checkout lacks. It writes over nothing.
func furnish(s *store.Store, m *store.Mission, w *git.Worktree) error {
	err := w.UpdateSubmodules()
	if fault.Is(err, fault.Interrupted) {
		return err
	}
	if err != nil { // much work needs none of them, and the set-up command may have other ways
		s.Note(fault.Warn(fault.SetupFailed, "a submodule is not checked out in %s: %v", w.Path, err))
	}
	ready := readiness{Subject: subjectOf(m, w), MissionID: m.ID, Target: m.Plan.Target}
	had, _ := files.ReadOptional(filepath.Join(w.GitDir, places.Ready)) // unreadable is not ready
	if bytes.Equal(had, files.JSON(ready)) {
		return nil
	}
	if err := copyIncluded(s, w); err != nil {
		return err
	}
	if err := s.ShareIgnoredHooks(); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(w.GitDir, places.Ready), files.JSON(ready), 0o666)
}

func copyIncluded(s *store.Store, w *git.Worktree) error {
	main := s.FindWorktree(func(other *git.Worktree) bool { return other.Path == s.Top })
	hasPatterns := files.Exists(filepath.Join(s.Top, includeFile)) || files.Exists(filepath.Join(s.Root, includeFile))
	if main == nil || !hasPatterns {
		return nil
	}
	names, err := main.Included(includeFile)
	if err != nil {
		return err
	}
	ours := []string{s.WorktreesFolder(), filepath.Join(s.Top, project.WorktreesDir), filepath.Join(s.Root, project.SavedDir), filepath.Join(s.Root, project.DerivedDir)}
	for _, name := range names {
		from, to := filepath.Join(s.Top, name), filepath.Join(w.Path, name)
		isOurs := slices.ContainsFunc(ours, func(folder string) bool { return strings.HasPrefix(from, folder+"/") })
		if isOurs || files.Exists(to) || files.Escapes(w.Path, name) {
			continue
		}
		if err := files.Copy(from, to); err != nil {
			return fmt.Errorf("copy %s into %s: %w", name, w.Path, err)
		}
	}
	return nil
}
