// Package ruling carries out what package moves has decided.
package ruling

import (
	"path"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Record adds a decision's events to a change of the mission, and notes its warnings.
func Record(tx *store.Tx, wp *plan.WP, decision moves.Decision) error {
	tx.Store().Note(decision.Warnings...)
	if len(decision.Events) > 0 {
		TieToCommits(tx)
	}
	for _, e := range decision.Events {
		if e.OldLane != "" {
			tx.Afterwards(func() error { return openLane(tx.Mission, wp) })
		}
		if e.To != "" {
			tx.Move(wp, e)
		} else if err := addRecord(tx, wp, e); err != nil {
			return err
		}
		if e.Policy != nil {
			if err := MarkClaim(tx.Mission, wp); err != nil {
				return err
			}
		}
	}
	return nil
}

// addRecord adds an event that is no transition. If it carries a review on to other commits, those are kept from git gc.
func addRecord(tx *store.Tx, wp *plan.WP, e status.Event) error {
	if e.Git != nil && e.Git.From != "" {
		if err := tx.Keep(git.OID(e.Git.Commit), git.OID(e.Git.Base)); err != nil {
			return err
		}
	}
	tx.Adopt()
	e.Code, e.WP = wp.Code, wp.ID
	tx.Add(&e)
	return nil
}

// openLane makes the branch of the lane that reopened work has moved to. Where that
// does not happen, implement makes it, as it does for any branch that is missing.
func openLane(m *store.Mission, wp *plan.WP) error {
	repo := m.Store().Repo
	reviewed := git.OID(m.Of(wp).Reviewed().Commit)
	if !repo.Has(reviewed) {
		return nil
	}
	return repo.SetRef(git.BranchRef(lanes.BranchName(m, wp.Lane)), reviewed)
}

// MarkClaim notes that a work package's present claim is this clone's. Agents in
// two clones may have one name, and the log cannot tell them apart.
func MarkClaim(m *store.Mission, wp *plan.WP) error {
	return files.Write(m.Store().Repo.CommonDir, claimFile(wp), []byte(m.Of(wp).Claim))
}

// MarkedClaim returns the claim on a work package that was last marked in this clone, or "".
func MarkedClaim(m *store.Mission, wp *plan.WP) string {
	claim, _ := files.ReadOptional(filepath.Join(m.Store().Repo.CommonDir, claimFile(wp))) // unreadable is unmarked
	return string(claim)
}

func claimFile(wp *plan.WP) string { return path.Join(places.Claims, string(wp.ID)) }

// MayWrite fails unless an actor may commit to a work package.
func MayWrite(m *store.Mission, wp *plan.WP, who actor.Actor, force bool) error {
	_, err := decideWrite(m, wp, who, force)
	return err
}

// Write is MayWrite for an actor that is about to commit. If that makes it one of
// the work's authors, it goes on the record first, so that no kill can leave it out.
func Write(m *store.Mission, wp *plan.WP, who actor.Actor, force bool) error {
	decision, err := decideWrite(m, wp, who, force)
	if err != nil || len(decision.Events) == 0 {
		return err
	}
	_, err = m.Store().Update(m, who.Name, func(tx *store.Tx) error {
		current, err := tx.Current(wp)
		if err != nil {
			return err
		}
		decision, err := decideWrite(tx.Mission, current, who, force)
		if err != nil {
			return err
		}
		return Record(tx, current, decision)
	})
	return err
}

func decideWrite(m *store.Mission, wp *plan.WP, who actor.Actor, force bool) (moves.Decision, error) {
	facts := moves.Facts{Facts: agenda.Facts{Roles: situation.Roles(m)}}
	request := moves.Request{Verb: moves.Write, WP: wp, Actor: who, Force: force}
	decision, err := moves.Decide(m.Plan, m.Board, agenda.Policy{}, facts, request)
	return decision, spell.Refusal(m, err, who)
}
