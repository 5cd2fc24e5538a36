// Package using keeps the mission that git kitty use has chosen for a checkout.
package using

import (
	"encoding/json"
	"net/url"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/ident"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
)

type choice struct {
	Slug string `json:"mission_slug"`
	ID   string `json:"mission_id"`
}

// fileOf names the file in a checkout's git directory. Each project has its own.
func fileOf(p *project.Project) string { return places.UsedMission + url.PathEscape(string(p.Prefix)) }

// In returns the mission that a checkout uses, or nil. w may be nil.
func In(p *project.Project, w *git.Worktree) (*store.Name, error) {
	if w == nil {
		return nil, nil
	}
	file := filepath.Join(w.GitDir, fileOf(p))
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
func Set(p *project.Project, w *git.Worktree, name store.Name) error {
	return files.WriteJSON(w.GitDir, fileOf(p), choice{Slug: name.Slug, ID: name.ID})
}

// Clear leaves a checkout without one.
func Clear(p *project.Project, w *git.Worktree) error { return files.Remove(w.GitDir, fileOf(p)) }
