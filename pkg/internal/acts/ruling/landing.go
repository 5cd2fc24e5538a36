package ruling

import (
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/pendinglog"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// ImportLanding has a mission's ref take in the events that a landing brought. A task's pending log is then spent.
func ImportLanding(tx *store.Tx) {
	tx.Import()
	if !tx.Plan.Task {
		return
	}
	repo := tx.Store().Repo
	tx.Afterwards(func() error {
		pending := pendinglog.Read(repo.CommonDir, tx.ID)
		if pending == nil {
			return nil
		}
		wasRead, err := repo.Contains(tx.Tip, git.OID(pending.Commit))
		if err != nil || !wasRead {
			return err
		}
		return pendinglog.Remove(repo.CommonDir, tx.ID)
	})
}
