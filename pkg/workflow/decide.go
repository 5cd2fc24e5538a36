package workflow

import (
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// question is a request for the rules, and what only its operation knows.
type question struct {
	moves.Request
	// notBulkEdit is the actor's word that the mission is none.
	notBulkEdit bool
	// prepared is the outcome of making the workspace, for moves.Begin.
	prepared moves.Preparation
	// intake is what has been merged, for moves.CatchUp.
	intake *moves.Intake
}

// decide gathers the facts that bear on a question, lets the rules judge it, and
// adds their events to the change. Every operation on a work package comes here.
func decide(tx *store.Tx, q question) (moves.Decision, error) {
	now, err := situation.Of(tx.Mission)
	if err != nil {
		return moves.Decision{}, err
	}
	facts := moves.Facts{Facts: now.Facts, Prepared: q.prepared, Intake: q.intake}
	if err := gather(tx.Mission, q, &facts); err != nil {
		return moves.Decision{}, err
	}
	decision, err := moves.Decide(tx.Plan, tx.Board, now.Policy, facts, q.Request)
	if err != nil {
		return decision, spell.Refusal(tx.Mission, err, q.Actor)
	}
	return decision, ruling.Record(tx, q.WP, decision)
}

// settled is a request that has been carried out, and the mission afterwards.
type settled struct {
	*Moved
	m   *store.Mission
	wp  *plan.WP
	who actor.Actor
}

// settle carries out a request on the selected work package. It fills in that, and the actor.
func (sub Subject) settle(s *store.Store, req moves.Request) (*settled, error) {
	m, wp, err := sub.FindWP(s)
	if err != nil {
		return nil, err
	}
	if req.Actor, err = sub.actor(s); err != nil {
		return nil, err
	}
	update := s.Update
	if moves.ChangesClaim(m.Of(wp), req) {
		update = s.Claim
	}
	r := &Moved{About: About{Mission: m.Slug, WP: wp.Code}}
	m, err = update(m, req.Actor.Name, func(tx *store.Tx) (err error) {
		if req.WP, err = tx.Current(wp); err != nil {
			return err
		}
		before := *tx.Of(req.WP)
		decision, err := decide(tx, question{Request: req})
		r.From = before.State
		r.Changed = tx.Of(req.WP).EventID != before.EventID
		r.Commit = git.OID(decision.Commit)
		return err
	})
	if err != nil {
		return nil, err
	}
	done := &settled{Moved: r, m: m, wp: req.WP, who: req.Actor}
	done.describe()
	return done, nil
}

// describe fills in where the work stands now.
func (r *settled) describe() {
	st := r.m.Of(r.wp)
	r.To = st.State
	r.Event = st.EventID
	r.Next = situation.NextCommand(r.m, r.wp, r.who)
}
