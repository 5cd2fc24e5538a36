package tasks

import (
	"cmp"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// Place is a folder to work in.
type Place struct {
	Mission string      `json:"mission_slug,omitempty"`
	WP      status.Code `json:"wp_id,omitempty"`
	Path    string      `json:"workspace_path"`
	fault.Notes
}

// Path returns a piece of work's worktree, which must exist.
func Path(s *store.Store, sel binding.Selector) (*Place, error) {
	m, wp, err := sel.FindWP(s)
	if err != nil {
		return nil, err
	}
	ws, err := workspace.Resolve(s, m, wp)
	if err != nil {
		return nil, err
	}
	if ws.Worktree != nil {
		return &Place{Mission: m.Slug, WP: wp.Code, Path: ws.Path}, nil
	}

	state := m.Of(wp).State
	way := spell.On(m, wp, "implement")
	if state != status.Planned && state != status.InProgress {
		way = cmp.Or(situation.NextCommand(m, wp, actor.Actor{}), m.Command("log"))
	}
	return nil, fault.New(fault.WorktreeMissing, "%s is %s, and has no worktree in this clone", spell.Name(m, wp), state).
		With(fault.Details{Mission: m.Slug, WP: string(wp.Code)}).Try(way)
}
