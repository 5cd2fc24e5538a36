package ruling

import (
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// RecordRequest adds a change of a work package's request, or with nil of the documents'. Its tip is kept from git gc.
func RecordRequest(tx *store.Tx, wp *plan.WP, change record.RequestChange) error {
	e := record.RequestChanged.New(change)
	if wp != nil {
		e.Code, e.WP = wp.Code, wp.ID
	}
	tx.Adopt()
	tx.Add(e)
	return tx.Keep(git.OID(change.Head))
}
