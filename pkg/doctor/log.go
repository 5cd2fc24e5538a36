package doctor

import (
	"bytes"
	"path"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/documents"
	"github.com/git-kitty/git-kitty/pkg/internal/changeset"
	"github.com/git-kitty/git-kitty/pkg/internal/messages"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// mendLog moves the damaged and the edited lines of the tracked log aside, and
// puts back the events that the ref has.
func (d *doctor) mendLog(m *store.Mission) error {
	m, err := documents.Open(m)
	if err != nil {
		return err
	}
	_, err = d.s.Update(m, "", func(tx *store.Tx) error {
		if len(tx.Damage) == 0 { // the repair of another line has mended them all
			return nil
		}
		release, err := d.s.Lock(project.CheckoutLock)
		if err != nil {
			return err
		}
		defer release()
		home, _ := tx.Home()
		checkout := d.s.Checkout(home)
		if checkout == nil {
			return workspace.NotCheckedOut(d.s, home, "its log is mended there")
		}
		events, err := tx.Events()
		if err != nil {
			return err
		}
		err = d.rewriteLog(tx, checkout, events)
		if err != nil {
			return err
		}
		return d.commitMendedLog(tx, checkout, events)
	})
	return err
}

func logPath(tx *store.Tx) string { return path.Join(tx.Plan.Dir(), plan.LogFile) }

func (d *doctor) rewriteLog(tx *store.Tx, checkout *git.Worktree, events []*status.Event) error {
	set := &changeset.Set{Root: checkout.Path}
	old, err := set.Read(logPath(tx))
	if err != nil {
		return err
	}
	mended, err := tx.Copy(status.WithoutDamage(events, old.Data))
	if err != nil || bytes.Equal(mended, old.Data) {
		return err
	}
	saved, err := set.SaveAside(logPath(tx), old.Data)
	if err != nil {
		return err
	}
	err = set.Write(logPath(tx), mended)
	if err != nil {
		return err
	}
	d.s.Note(fault.Warn(fault.FileSaved, "the log as it was is saved as %s", saved))
	return set.Apply()
}

// commitMendedLog commits that one file, if the damage was committed.
func (d *doctor) commitMendedLog(tx *store.Tx, checkout *git.Worktree, events []*status.Event) error {
	_, tip := tx.Home()
	committed, err := d.s.Repo.ReadFile(tip, logPath(tx))
	if err != nil {
		return err
	}
	_, damage := status.ReadCopy(events, committed)
	if len(damage) == 0 {
		return nil
	}
	message := workspace.WithTrailers(messages.For(tx.Mission).Chore("mend the log of "+tx.Plan.Name), tx.Mission, nil)
	_, err = checkout.CommitPaths(message, []string{logPath(tx)})
	return err
}
