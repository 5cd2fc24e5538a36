package reconcile

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Find returns the handed-in work that is in the target but not on record as
// being there, in dependency order. It changes nothing.
func Find(_ *store.Store, m *store.Mission) ([]Landing, error) {
	verdicts, err := landed.Unrecorded(m)
	if err != nil {
		return nil, err
	}
	return landings(m, verdicts)
}

func landings(m *store.Mission, verdicts landed.Verdicts) ([]Landing, error) {
	if lastCodeHasLanded(m, verdicts) || m.ViaRequests() {
		if err := addPlanning(m, verdicts); err != nil {
			return nil, err
		}
	}
	var found []Landing
	for _, wp := range m.Plan.Order() {
		if v := verdicts[wp.ID]; v.State == landing.Landed {
			found = append(found, Landing{Mission: m.Slug, WP: wp.Code, Commit: git.OID(v.Commit), Proof: string(v.Proof), Approved: m.Of(wp).Approval != nil})
		}
	}
	return found, nil
}

// lastCodeHasLanded reports whether the verdicts finish the mission's code.
func lastCodeHasLanded(m *store.Mission, verdicts landed.Verdicts) bool {
	some := false
	for _, wp := range m.Plan.WPs {
		hasLanded := verdicts[wp.ID].State == landing.Landed
		if !wp.IsPlanning() && !m.Of(wp).State.Final() && !hasLanded {
			return false
		}
		some = some || hasLanded
	}
	return some
}

// addPlanning adds the approved planning work that is in the target. That is there
// from the start, so it is closed together with the last code, unless it comes by a pull request.
func addPlanning(m *store.Mission, verdicts landed.Verdicts) error {
	for _, wp := range m.Plan.WPs {
		if wp.Mode != plan.Planning || m.Of(wp).State != status.Approved {
			continue
		}
		verdict, err := landed.Of(m, wp)
		if err != nil {
			return err
		}
		if verdict.State == landing.Landed {
			verdicts[wp.ID] = landing.Verdict{State: landing.Landed, Proof: landing.ByReview}
		}
	}
	return nil
}

// reportDoubts warns of the handed-in work of which git cannot tell whether it has landed.
// After a mere pull it is silent about work whose commits are still in another clone.
func reportDoubts(s *store.Store, m *store.Mission, verdicts landed.Verdicts, asked bool) {
	for _, wp := range m.Plan.WPs {
		v := verdicts[wp.ID]
		if v.State == landing.Unclear && (asked || s.Repo.Has(git.OID(m.Of(wp).Reviewed().Commit))) {
			s.Note(fault.Warn(fault.LandingUnclear, "%s of %s is not marked done, since git cannot tell whether it has landed: %s", wp.Code, m.Slug, v.Doubt))
		}
	}
}

// reportUnreviewed warns of work that is in the target although it was never handed in.
func reportUnreviewed(s *store.Store, m *store.Mission, found []Landing) error {
	for _, wp := range m.Plan.WPs {
		if LandingOf(found, wp) != nil {
			continue
		}
		arrived, err := landed.WithoutHandIn(m, wp)
		if err != nil {
			return err
		}
		if arrived {
			s.Note(fault.Warn(fault.LandedUnreviewed, "the work on %s is in %s, but was never handed in; if it is finished, run: %s", wp.Code, m.Plan.Target,
				m.Command("move", string(wp.Code), "--to", "done", "--force", "--note", "landed by hand")))
		}
	}
	return nil
}

// recordReverted records the landings that were reverted before the log heard of them. The board then flags them.
func recordReverted(m *store.Mission, verdicts landed.Verdicts, actor status.Actor) (*store.Mission, error) {
	s := m.Store()
	wasReverted := func(wp *plan.WP) bool { return verdicts[wp.ID].State == landing.Reverted }
	if !slices.ContainsFunc(m.Plan.WPs, wasReverted) {
		return m, nil
	}
	return s.Update(m, actor, func(tx *store.Tx) error {
		now, err := landed.Unrecorded(tx.Mission)
		for _, wp := range tx.Plan.Order() {
			if v := now[wp.ID]; v.State == landing.Reverted {
				tx.Move(wp, moves.Done(tx.Of(wp).Approval, v.Commit, v.Proof))
				s.Note(fault.Warn(fault.LandingReverted, "%s of %s has landed, and has been reverted since; it lands again only after a new approval", wp.Code, m.Slug))
			}
		}
		return err
	})
}
