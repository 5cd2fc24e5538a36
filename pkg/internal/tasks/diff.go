package tasks

import (
	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// Difference is a piece of work's change.
type Difference struct {
	workflow.About
	Base git.OID `json:"base"`
	// Commit is the work's tip. If Uncommitted is set, it is a commit on top of that with the worktree's files.
	Commit      git.OID  `json:"commit"`
	Uncommitted bool     `json:"includes_uncommitted"`
	Paths       []string `json:"paths"`
	Diff        string   `json:"diff"`
	fault.Notes
}

// Diff is Compare, with the patch.
func Diff(s *store.Store, sel binding.Selector) (*Difference, error) {
	d, err := Compare(s, sel)
	if err == nil {
		d.Diff, err = s.Repo.Patch(d.Base, d.Commit)
	}
	return d, err
}

// Compare finds the two commits between which the work's change lies. While it is in
// progress, that includes what is not committed yet. Afterwards it is what was handed in.
func Compare(s *store.Store, sel binding.Selector) (*Difference, error) {
	m, wp, err := sel.FindWP(s)
	if err != nil {
		return nil, err
	}
	change, _, err := situation.ChangeToShow(m, wp)
	if err != nil {
		return nil, err
	}
	if change.Tip == "" {
		return nil, fault.New(fault.NoWork, "%s is %s, and has no change in this clone", spell.Name(m, wp), m.Of(wp).State).
			With(fault.Details{WP: string(wp.Code)}).Try(m.Command("log"))
	}

	d := &Difference{About: workflow.About{Mission: m.Slug, WP: wp.Code}, Base: change.Base, Commit: change.Tip}
	if m.Of(wp).State == status.InProgress && !wp.IsPlanning() {
		if err := d.addUncommitted(m, wp); err != nil {
			return nil, err
		}
	}
	changes, err := s.Repo.Diff(d.Base, d.Commit)
	d.Paths = git.Paths(changes)
	return d, err
}

func (d *Difference) addUncommitted(m *store.Mission, wp *plan.WP) error {
	s := m.Store()
	ws, err := workspace.Resolve(s, m, wp)
	if err != nil || ws.Worktree == nil {
		return err
	}
	holdsOtherFiles := ws.Usable() != nil || len(ws.Worktree.MergeHeads()) > 0
	if holdsOtherFiles {
		return nil
	}
	snapshot, err := ws.Snapshot(s)
	if err != nil {
		return err
	}
	d.Uncommitted = snapshot != d.Commit
	d.Commit = snapshot
	return nil
}
