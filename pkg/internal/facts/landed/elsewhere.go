package landed

import (
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// WithTargetAt returns a mission as it would be with its target at a commit.
func WithTargetAt(m *store.Mission, tip git.OID) *store.Mission {
	if m.Tip == tip {
		return m
	}
	moved := m.In(m.Store())
	moved.Tip = tip
	return moved
}
