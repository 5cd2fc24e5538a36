package ruling

import (
	"cmp"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// TieToCommits turns the hand-ins and approvals that Spec Kitty recorded of a branch into
// ordinary ones, of the commit that the branch is at, so that no later commit is covered.
func TieToCommits(tx *store.Tx) {
	for _, wp := range tx.Plan.WPs {
		if !needsTying(tx.Mission, wp) {
			continue
		}
		change, err := workspace.Current(tx.Store(), tx.Mission, wp)
		if err != nil || len(change.Files) == 0 { // review or merge says what is wrong, or finds it landed
			continue
		}
		if tx.Of(wp).State == status.Approved {
			TieApproval(tx, wp, change)
		} else {
			tx.Move(wp, status.Event{To: status.ForReview, Reason: "the branch that was handed in, as it stands", Git: change.Git()})
		}
	}
}

// needsTying leaves out approved work for which no commit marks where it ends: work that a later work package
// has continued, or that one has begun to build on under Spec Kitty. Work in review is tied when it is next shown.
func needsTying(m *store.Mission, wp *plan.WP) bool {
	st := m.Of(wp)
	namesNoCommit := st.Reviewed().Commit == "" && st.Start == nil
	if !namesNoCommit || wp.IsPlanning() {
		return false
	}
	return st.State == status.ForReview || (st.State == status.Approved && !isBuiltOn(m, wp))
}

// TieApproval records that an approval which named no commit is of this change.
func TieApproval(tx *store.Tx, wp *plan.WP, change *workspace.Change) {
	st := tx.Of(wp)
	approval := cmp.Or(st.Approval, &status.Revision{By: st.Actor}) // in the oldest versions, done meant approved
	reason := "the branch that was approved, as it stands"
	if approval.Forced {
		reason = approval.Note
	}
	tx.Move(wp, status.Event{
		To:      status.Approved,
		Force:   new(approval.Forced),
		Reason:  reason,
		Git:     change.Git(),
		Verdict: &status.Verdict{Reviewer: string(approval.By), Verdict: status.VerdictApproved, Reference: string(change.Tip)},
	})
}

func isBuiltOn(m *store.Mission, wp *plan.WP) bool {
	return lanes.Successor(m, wp) != nil || slices.ContainsFunc(m.Plan.WPs, func(other *plan.WP) bool {
		st := m.Of(other)
		return st.StartedAt != "" && st.Start == nil && m.Plan.Upstream(other)[wp]
	})
}
