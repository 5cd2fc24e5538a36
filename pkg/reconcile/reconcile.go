// Package reconcile brings the log in line with git when handed-in work has
// reached the target by some other way than git kitty merge.
package reconcile

import (
	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Request asks for one mission, or all, to be reconciled.
type Request struct {
	binding.Selector
	Agent  string `json:"agent,omitempty"`
	All    bool   `json:"all,omitempty" jsonschema:"every mission, and not only the selected one"`
	DryRun bool   `json:"dry_run,omitempty"`
}

// Result lists the work that was found in its target.
type Result struct {
	Done     []status.Code `json:"done_wps"`
	Landings []Landing     `json:"landings"`
	DryRun   bool          `json:"dry_run"`
	fault.Notes
}

// Landing is the proof that a work package's change is in the target.
type Landing struct {
	Mission string      `json:"mission_slug"`
	WP      status.Code `json:"wp_id"`
	// Commit is the first commit of the target that holds the change.
	Commit git.OID `json:"commit"`
	// Proof is ByAncestry, BySameChange or ByReview or, for a merge of ours that was cut short, its strategy.
	Proof    string `json:"proof"`
	Approved bool   `json:"approved"`
}

// How a landing is known.
const (
	ByAncestry   = "ancestry"
	BySameChange = "same_change"
	// ByReview is for planning work, which is on the target from the start.
	ByReview = "review"
)

// Run reconciles the selected mission, or with none selected, all.
func Run(s *store.Store, req Request) (*Result, error) {
	actor, err := s.Actor(req.Agent)
	if err != nil && !req.DryRun {
		return nil, err
	}
	r := &Result{DryRun: req.DryRun}
	if !req.All && req.NamesMission(s) {
		m, err := req.FindMission(s)
		if err != nil {
			return nil, err
		}
		if err := m.NeedTarget(); err != nil {
			return r, err
		}
		return r, r.add(s, m, actor)
	}
	names, err := s.Names()
	if err != nil {
		return nil, err
	}
	return r, r.addAll(s, names, actor)
}

const hookActor = "git-kitty-hook"

// AfterUpdate is Run for git's hooks. It looks only at the missions that this
// clone has worked on and whose target is the branch that has just moved.
func AfterUpdate(s *store.Store) (*Result, error) {
	r := &Result{}
	here := s.Repo.Here()
	if here == nil || here.Branch == "" {
		return r, nil
	}
	err := r.addTargeting(s, here.Branch)
	for _, other := range s.Others() { // git runs its hooks at the top, for all projects at once
		if err == nil && other.Gate() == nil {
			err = r.addTargeting(other, here.Branch)
			s.Note(other.Noted()...)
		}
	}
	return r, err
}

func (r *Result) addTargeting(s *store.Store, branch string) error {
	names, err := s.Targeting(branch)
	if err != nil {
		return err
	}
	return r.addAll(s, names, hookActor)
}

func (r *Result) addAll(s *store.Store, names []store.Name, actor status.Actor) error {
	for _, name := range names {
		m, err := s.Read(name)
		if err == nil {
			err = r.add(s, m, actor)
		}
		if fault.Is(err, fault.Interrupted) {
			return err
		}
		if err != nil {
			s.Note(fault.Warn(fault.MissionUnreadable, "%s was not reconciled: %v", name.Slug, err))
		}
	}
	return nil
}

func (r *Result) add(s *store.Store, m *store.Mission, actor status.Actor) error {
	if m.Tip == "" || m.Workable() != nil {
		return nil //nolint:nilerr // nothing of such a mission can have landed
	}
	if err := r.closeGap(m, actor); err != nil {
		return err
	}
	verdicts, err := landed.Unrecorded(m)
	if err != nil {
		return err
	}
	reportDoubts(s, m, verdicts, actor != hookActor)
	if !r.DryRun {
		if m, err = recordReverted(m, verdicts, actor); err != nil {
			return err
		}
	}
	found, err := landings(m, verdicts)
	if err == nil && len(found) > 0 && !r.DryRun {
		_, err = s.Update(m, actor, func(tx *store.Tx) error {
			found, err = Find(s, tx.Mission)
			for _, l := range found {
				l.Record(tx)
			}
			return err
		})
	}
	if err != nil {
		return err
	}
	for _, l := range found {
		r.Done, r.Landings = append(r.Done, l.WP), append(r.Landings, l)
		if !l.Approved {
			s.Note(fault.Warn(fault.LandedUnapproved, "%s of %s landed in %s without an approval", l.WP, m.Slug, l.Commit.Short()))
		}
	}
	return reportUnreviewed(s, m, found)
}

// closeGap finishes the record of a task whose merge was killed just after the target had moved.
func (r *Result) closeGap(m *store.Mission, actor status.Actor) error {
	if !m.Plan.Task || !m.Behind {
		return nil
	}
	wp := m.Plan.WPs[0]
	if st := m.Of(wp); st.State == status.Done {
		r.Done = append(r.Done, wp.Code)
		r.Landings = append(r.Landings, Landing{Mission: m.Slug, WP: wp.Code, Commit: git.OID(st.Landing.Commit), Proof: st.Landing.Note, Approved: st.Approval != nil})
	}
	if r.DryRun {
		return nil
	}
	_, err := m.Store().Update(m, actor, func(tx *store.Tx) error {
		ruling.ImportLanding(tx)
		return nil
	})
	return err
}

// Record adds the event that marks the landing's work package done.
func (l Landing) Record(tx *store.Tx) {
	wp := tx.Plan.WP(l.WP)
	tx.Move(wp, moves.Done(tx.Of(wp).Approval, string(l.Commit), landing.Proof(l.Proof)))
}

// LandingOf returns a work package's landing among those that were found, or nil.
func LandingOf(found []Landing, wp *plan.WP) *Landing {
	for i := range found {
		if found[i].WP == wp.Code {
			return &found[i]
		}
	}
	return nil
}

// Evidence says in words how the landing is known.
func (l Landing) Evidence() string {
	switch l.Proof {
	case ByReview:
		return "it is planning work, and approved"
	case BySameChange:
		return "the same change is in " + l.Commit.Short()
	}
	return "it is in " + l.Commit.Short()
}
