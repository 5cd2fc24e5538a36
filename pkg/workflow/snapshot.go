package workflow

import (
	"cmp"
	"path"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/documents"
	"github.com/git-kitty/git-kitty/pkg/internal/messages"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// Snapshotted is the commit that brought the tracked log up to date.
type Snapshotted struct {
	Mission string `json:"mission_slug"`
	// Commit is empty if it was up to date already.
	Commit git.OID `json:"commit"`
	Path   string  `json:"path"`
	fault.Notes
}

// Snapshot commits the log's copy on the mission's home, and nothing else.
func Snapshot(s *store.Store, sel binding.Selector) (*Snapshotted, error) {
	if err := workspace.Mend(s); err != nil {
		return nil, err
	}
	m, err := sel.FindMission(s)
	if err != nil {
		return nil, err
	}
	if err := m.NeedFolder(); err != nil {
		return nil, err
	}
	if m.Finalized {
		if m, err = documents.Open(m); err != nil {
			return nil, err
		}
	}
	r := &Snapshotted{Mission: m.Slug, Path: path.Join(m.Plan.Dir(), plan.LogFile)}
	subject := messages.For(m).Chore("record the status of " + m.Plan.Name)
	_, err = s.Update(m, "", func(tx *store.Tx) (err error) {
		if err := cmp.Or(tx.NeedTarget(), s.Repo.CheckIdentity()); err != nil {
			return err
		}
		if tx.Outdated || (!tx.Finalized && (tx.Ref() == "" || tx.ViaRequests())) {
			return tx.Workable()
		}
		home, _ := tx.Home()
		if w := s.Checkout(home); w != nil && tx.Folder.OnTarget {
			change := folderChange{s: s, tx: tx, checkout: w, files: map[string][]byte{}}
			r.Commit, err = change.commit(subject, false)
			return err
		}
		tree, err := tx.WithLog(tx.Tip)
		if old, _ := s.Repo.Tree(tx.Tip); err != nil || tree == old { // WithLog has read it
			return err
		}
		if r.Commit, err = s.Repo.CommitTree(tree, workspace.WithTrailers(subject, tx.Mission, nil), git.Person{}, tx.Tip); err != nil {
			return err
		}
		return workspace.Advance(s, tx.Mission, r.Commit)
	})
	return r, err
}
