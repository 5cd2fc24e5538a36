package workspace

import (
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Snapshot returns a commit with all that is in a lane: its tip, and on top of
// that any uncommitted work.
func (ws *Workspace) Snapshot(s *store.Store) (git.OID, error) {
	if err := ws.RequireClean(); !fault.Is(err, fault.WorktreeDirty) {
		return ws.Tip, err
	}
	tree, err := ws.Worktree.Snapshot()
	if err != nil {
		return "", err
	}
	return s.Repo.WriteCommit(tree, "Uncommitted work on "+ws.Branch, s.Now(), ws.Tip)
}

// save keeps all that is in the lane from git gc, before the lane is moved off it.
func (l *lane) save() error {
	saved, err := l.Snapshot(l.s)
	if err != nil {
		return err
	}
	st := l.m.Of(l.wp)
	_, err = l.s.Update(l.m, st.Actor, func(tx *store.Tx) error {
		if st.State == status.Canceled {
			e := record.WorkSaved.New(record.Saved{Commit: string(saved), Note: "kept as commit " + saved.Short()})
			e.Code, e.WP = l.wp.Code, l.wp.ID
			tx.Add(e)
		}
		return tx.Keep(saved)
	})
	if err != nil {
		return err
	}
	l.s.Note(fault.Warn(fault.WorkSaved, "what was on %s is kept as commit %s; get it back with: %s", l.Branch, saved.Short(), spell.Restore(saved)))
	return nil
}

// SetAside saves what is in a work package's lane, and rewinds the lane to what
// was last approved in it. It is for work that was canceled.
// The caller holds the lane's lock.
func SetAside(s *store.Store, m *store.Mission, wp *plan.WP) error {
	ws, err := Resolve(s, m, wp)
	if err != nil || wp.IsPlanning() || ws.Tip == "" || ws.Usable() != nil {
		return err
	}
	back := m.Tip
	if mates := lanes.StartedMates(m, wp); len(mates) > 0 && !ws.Inherited {
		last := m.Of(mates[len(mates)-1])
		if last.Approval == nil || last.Approval.Commit == "" && last.State == status.Approved {
			return nil // the lane is another's now, or holds work whose end is not marked
		}
		if last.State == status.Approved {
			back = git.OID(last.Approval.Commit)
		}
	}
	l := &lane{ws, s, m, wp}
	dirty := ws.RequireClean() != nil
	empty, err := s.Repo.Contains(back, ws.Tip)
	if err != nil || !s.Repo.Has(back) || empty && !dirty {
		return err
	}
	if ws.spare(s) {
		return nil
	}
	if err := l.save(); err != nil {
		return err
	}
	if ws.Worktree == nil || !ws.Worktree.Populated() {
		return l.moveTo(back)
	}
	if err := files.Remove(ws.Worktree.GitDir, setupFile); err != nil {
		return err
	}
	return Reset(s, ws.Worktree, back)
}

// spare reports whether a lane may not be rewound because somebody is using its worktree, and then warns of that.
func (ws *Workspace) spare(s *store.Store) bool {
	if ws.Worktree == nil {
		return false
	}
	why := "it is a worktree of your own"
	if !ws.theirs {
		why = newWatch(s).whoIsIn(ws.Worktree)
	}
	if why != "" {
		s.Note(fault.Warn(fault.WorkspaceKept, "%s is kept as it is, with all that is on %s: %s", ws.Path, ws.Branch, why))
	}
	return why != ""
}
