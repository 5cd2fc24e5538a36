// Package binding says which mission and work package a command is about: by a
// token, by arguments, or by the token that is bound to the current worktree.
// It never guesses from a branch, a folder or the number of missions.
package binding

import (
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/ident"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

const tokenPrefix = "ctx-"

// Token names one work package by its id.
type Token struct {
	Token       string      `json:"token"`
	MissionID   string      `json:"mission_id"`
	MissionSlug string      `json:"mission_slug"`
	WP          status.ID   `json:"work_package_id"`
	Code        status.Code `json:"wp_code"`
}

// For returns the token of a work package. It is the same each time, until the
// work package is renumbered.
func For(m *store.Mission, wp *plan.WP) Token {
	return Token{tokenPrefix + ident.Derive("token", m.ID, string(wp.ID), string(wp.Code)), m.ID, m.Slug, wp.ID, wp.Code}
}

// Issue returns a work package's token, and makes it known in this clone.
func Issue(s *store.Store, m *store.Mission, wp *plan.WP) (Token, error) {
	t := For(m, wp)
	return t, files.WriteJSON(s.Repo.CommonDir, tokenFile(t.Token), t)
}

// Issued reports whether this clone has given out a work package's token.
func Issued(s *store.Store, m *store.Mission, wp *plan.WP) bool {
	return files.Exists(filepath.Join(s.Repo.CommonDir, tokenFile(For(m, wp).Token)))
}

// Damaged returns the files of this clone's tokens that cannot be read, and why.
func Damaged(s *store.Store) map[string]error {
	damaged := map[string]error{}
	names, _ := fs.Glob(os.DirFS(s.Repo.CommonDir), tokenFile("*")) // the pattern is well formed
	for _, name := range names {
		file := filepath.Join(s.Repo.CommonDir, name)
		if _, err := readToken(file); err != nil {
			damaged[file] = err
		}
	}
	return damaged
}

// Bind makes a worktree the workspace of the token's work package.
func Bind(w *git.Worktree, t Token) error { return files.WriteJSON(w.GitDir, project.BindingFile, t) }

// Bound returns the token of a worktree, or nil if it has none.
func Bound(w *git.Worktree) (*Token, error) {
	if w == nil || w.Main {
		return nil, nil
	}
	return readToken(filepath.Join(w.GitDir, project.BindingFile))
}

// Mission reads the token's mission.
func (t *Token) Mission(s *store.Store) (*store.Mission, error) {
	m, err := s.Read(store.Name{Slug: t.MissionSlug, ID: t.MissionID})
	if fault.Is(err, fault.MissionNotFound) {
		return nil, fault.New(fault.ContextStale, "the token %s is stale: its mission %s is gone", t.Token, t.MissionSlug).Try("git kitty mission list")
	}
	return m, err
}

func tokenFile(token string) string { return path.Join(places.Tokens, token+".json") }

func lookUp(s *store.Store, token string) (*Token, error) {
	if id, ok := strings.CutPrefix(token, tokenPrefix); ok && ident.Valid(id) {
		if t, err := readToken(filepath.Join(s.Repo.CommonDir, tokenFile(token))); err != nil || t != nil {
			return t, err
		}
	}
	return nil, fault.New(fault.ContextInvalid, "%q is not a token that this clone has issued; %s", token, howToResolve).Try(resolveHint(s, nil, ""))
}

func readToken(file string) (*Token, error) {
	data, err := files.ReadOptional(file)
	if err != nil || data == nil {
		return nil, err
	}
	var t Token
	if json.Unmarshal(data, &t) != nil || !ident.Valid(t.MissionID) || !plan.ValidSlug(t.MissionSlug) {
		return nil, fault.InFile(fault.ContextInvalid, file, 0, "is damaged; %s", howToResolve).Try("git kitty doctor --fix")
	}
	return &t, nil
}

// checkFresh fails if the token's work package is gone or renumbered, in the
// pinned plan or on the target branch.
func (t *Token) checkFresh(m *store.Mission) error {
	stale := func(why string) *fault.Error {
		return fault.New(fault.ContextStale, "the token %s is stale: %s %s", t.Token, t.Code, why).With(fault.Details{WP: string(t.Code), Mission: m.Slug})
	}
	wp := m.Plan.ByID(t.WP)
	switch {
	case wp == nil:
		return stale("is no longer in the plan").Try(m.Command("status"))
	case wp.Code != t.Code:
		return stale("is now " + string(wp.Code)).Try(m.Command("context", "resolve", "--wp", string(wp.Code)))
	}
	folder, err := m.Committed()
	if err != nil || folder == nil || m.PlanEvent == "" {
		return err
	}
	holds := func(name string, data []byte) bool {
		code, id := plan.Identify(name, data)
		return code == t.Code && (id == t.WP || id == "")
	}
	if data, err := folder.Read(wp.File); err != nil || data != nil && holds(wp.File, data) {
		return err
	}
	content, err := folder.Sources()
	for name, data := range content {
		if holds(name, data) {
			return nil
		}
	}
	if onDisk, _ := m.Folder.Read(wp.File); err != nil || m.Plan.Adopted && onDisk != nil { // an upgrade that is not committed yet
		return err
	}
	return stale("is gone or renumbered on " + m.Plan.Target + ", and the plan is not finalized again").Try(m.Command("finalize"))
}
