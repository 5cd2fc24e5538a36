// Package using keeps the mission that git kitty use has chosen for a checkout.
package using

import (
	"encoding/json"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/ident"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

type choice struct {
	Slug string `json:"mission_slug"`
	ID   string `json:"mission_id"`
}

// In returns the mission that a checkout uses, or nil. w may be nil.
func In(w *git.Worktree) (*store.Name, error) {
	if w == nil {
		return nil, nil
	}
	file := filepath.Join(w.GitDir, places.UsedMission)
	data, err := files.ReadOptional(file)
	if err != nil || data == nil {
		return nil, err
	}
	var c choice
	if json.Unmarshal(data, &c) != nil || !ident.Valid(c.ID) || !plan.ValidSlug(c.Slug) {
		return nil, fault.InFile(fault.ContextInvalid, file, 0, "is damaged, so this checkout's mission is unknown").Try("git kitty use --none")
	}
	return &store.Name{Slug: c.Slug, ID: c.ID}, nil
}

// Set chooses a checkout's mission.
func Set(w *git.Worktree, name store.Name) error {
	return files.WriteJSON(w.GitDir, places.UsedMission, choice{Slug: name.Slug, ID: name.ID})
}

// Clear leaves a checkout without one.
func Clear(w *git.Worktree) error { return files.Remove(w.GitDir, places.UsedMission) }
