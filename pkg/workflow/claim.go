package workflow

import (
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/lock"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// claimer chooses and claims the work for one run of implement.
type claimer struct {
	req ImplementRequest
	who actor.Actor
	// named is the work package that was asked for, or nil for the next; wp is the one that was claimed.
	named, wp *plan.WP
	// release ends the lock that shows this process to be preparing wp.
	release func()
}

// claim is a change to the mission, and may be run again.
func (c *claimer) claim(tx *store.Tx) (err error) {
	c.stopPreparing()
	if c.named == nil {
		c.wp, err = c.chooseNext(tx.Mission)
	} else {
		c.wp, err = tx.Current(c.named)
	}
	if err != nil {
		return err
	}
	request := moves.Request{Verb: moves.Claim, WP: c.wp, Actor: c.who, TakeOver: c.req.TakeOver}
	if _, err := decide(tx, question{Request: request, notBulkEdit: c.req.NotBulkEdit}); err != nil {
		return err
	}
	if err := ruling.MarkClaim(tx.Mission, c.wp); err != nil { // it may have been made in another clone
		return err
	}
	_, err = c.startPreparing(tx.Mission, c.wp)
	return err
}

// chooseNext returns the actor's own claim whose preparation was cut short, or else new work.
func (c *claimer) chooseNext(m *store.Mission) (*plan.WP, error) {
	now, err := situation.Of(m)
	if err != nil {
		return nil, err
	}
	for _, action := range now.Agenda(c.who) {
		if action.Kind == agenda.Start {
			return action.WP, nil
		}
		if action.Kind != agenda.Resume || !c.claimedHere(m, action.WP) {
			continue
		}
		abandoned, err := c.startPreparing(m, action.WP)
		if err != nil || abandoned {
			return action.WP, err
		}
	}
	return nil, fault.New(fault.NoReadyWP, "no work package of %s is ready: each is taken, finished, or waits for another", m.Slug).Try(m.Command("status"))
}

// claimedHere reports whether the actor claimed the work in this clone, and it has not yet begun.
func (c *claimer) claimedHere(m *store.Mission, wp *plan.WP) bool {
	st := m.Of(wp)
	return st.State == status.Claimed && c.who.Holds(st) && ruling.MarkedClaim(m, wp) == st.Claim
}

// startPreparing takes the lock by which other processes of the same name can tell
// a claim that is being prepared from one that a killed process left. It is taken
// before the claim is stored. It reports false if another process has it.
func (c *claimer) startPreparing(m *store.Mission, wp *plan.WP) (bool, error) {
	if c.release != nil {
		return true, nil
	}
	release, taken, err := lock.Try(m.Store().Repo.CommonDir, "prepare-"+string(wp.ID))
	if taken {
		c.release = release
	}
	return taken, err
}

func (c *claimer) stopPreparing() {
	if c.release != nil {
		c.release()
		c.release = nil
	}
}
