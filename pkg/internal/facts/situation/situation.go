// Package situation gathers what the rules need to know beside the board.
package situation

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/stack"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/turns"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// Of returns a mission's situation.
func Of(m *store.Mission) (agenda.Situation, error) {
	now := agenda.Situation{Plan: m.Plan, Board: m.Board}
	var err error
	if now.Facts.Landings, err = landed.OfDone(m); err != nil {
		return now, err
	}
	if m.Open() || m.Ref() != "" {
		now.Facts.MergeStopped = m.Store().MergeWorktree(m.ID) != nil
	}
	if m.Ref() != "" {
		if now.Facts.Requests, err = requestsOf(m); err != nil {
			return now, err
		}
	}
	if now.Finished() {
		return now, nil
	}
	now.Policy = Policy(m)
	now.Facts.Roles = Roles(m)
	now.Facts.Earlier = earlierTask(m)
	now.Facts.Outgrown = map[status.ID]bool{}
	now.Facts.ReviewsLeft = map[status.ID]bool{}
	now.Facts.Disputed = map[status.ID]bool{}
	for _, wp := range m.Plan.WPs {
		if outgrown(m, wp) {
			now.Facts.Outgrown[wp.ID] = true
		}
		if isDisputed(m, wp) {
			now.Facts.Disputed[wp.ID] = true
		}
		if m.Of(wp).State == status.InReview && turns.EndedSinceMove(m, wp) {
			now.Facts.ReviewsLeft[wp.ID] = true
		}
	}
	return now, nil
}

// Policy returns a mission's rules for work and review. If the config is broken
// the defaults stand in, and the gates that an approval or a claim must pass report it.
func Policy(m *store.Mission) agenda.Policy {
	config, _ := m.Store().Policy(m.Plan.Target)
	return agenda.Policy{Independent: config.Review.Independent, StaleAfter: config.Workspace.StaleMinutes.Duration()}
}

// Roles returns the value for agenda.Facts.Roles.
func Roles(m *store.Mission) map[status.ID][]actor.Role {
	roles := map[status.ID][]actor.Role{}
	for _, authored := range record.WorkAuthored.In(m) {
		if role := actor.Role(authored.Value.Role); role != "" {
			roles[authored.WP] = append(roles[authored.WP], role)
		}
	}
	return roles
}

// earlierTask returns the value for agenda.Facts.Earlier. One that cannot be read counts as not started.
func earlierTask(m *store.Mission) *agenda.EarlierTask {
	task, err := stack.Below(m)
	if err != nil {
		return &agenda.EarlierTask{Name: m.Plan.After, State: status.Planned}
	}
	if task == nil {
		return nil
	}
	st := task.Of(task.Plan.WPs[0])
	return &agenda.EarlierTask{Name: task.Slug, State: st.State, Started: st.StartedAt != ""}
}

// outgrown reports whether approved code has gone on since. Whatever cannot be told here is left to merge.
func outgrown(m *store.Mission, wp *plan.WP) bool {
	st := m.Of(wp)
	if st.State != status.Approved || wp.IsPlanning() || st.Approval.Commit == "" {
		return false
	}
	branch, err := lanes.BranchOf(m, wp)
	if err != nil || string(branch.Tip) == st.Approval.Commit {
		return false
	}
	now, err := workspace.Current(m.Store(), m, wp)
	return err == nil && string(now.Tip) != st.Approval.Commit
}

// isDisputed does not hold where git cannot tell.
func isDisputed(m *store.Mission, wp *plan.WP) bool {
	st := m.Of(wp)
	if !st.State.UnderReview() || st.Rejection == nil || st.HandIn == nil || st.Rejection.Commit == "" {
		return false
	}
	if st.Rejection.By == actor.Queue || turns.HasRun(m, st.Rejection.By) {
		return false
	}
	rejected, err := workspace.Recorded(m.Store(), wp, st.Rejection)
	if err != nil {
		return false
	}
	again, err := workspace.Recorded(m.Store(), wp, st.HandIn)
	return err == nil && slices.Equal(rejected.Files, again.Files)
}

// Actor returns who is acting. name and role are the request's, and may be empty.
func Actor(s *store.Store, name string, role actor.Role) (actor.Actor, error) {
	who := Named(name, role)
	var err error
	who.Name, err = s.Actor(name)
	return who, err
}

// Named is Actor without git's user.name, so it may have no name at all.
func Named(name string, role actor.Role) actor.Actor {
	name = cmp.Or(strings.TrimSpace(name), strings.TrimSpace(os.Getenv(actor.NameVariable)))
	role = cmp.Or(role, actor.Role(os.Getenv(actor.RoleVariable)))
	return actor.Actor{Name: status.Actor(name), Named: name != "", Role: role}
}

// NextCommand spells an actor's next action on a work package or, if that is nil,
// on its mission. It is advice, so if git cannot be read it points to the board, which will say why.
func NextCommand(m *store.Mission, wp *plan.WP, who actor.Actor) string {
	if err := m.Workable(); err != nil {
		return fault.From(err).Hint
	}
	now, err := Of(m)
	if err != nil {
		return m.Command("status")
	}
	return spell.Command(m, now.Next(who, wp), who)
}

// LeftTarget describes done work that is no longer in the target, with the way on. It is nil for any other.
func LeftTarget(m *store.Mission, now agenda.Situation, wp *plan.WP) *fault.Error {
	verdict, target := now.Facts.Landings[wp.ID], m.Plan.Target
	var problem *fault.Error
	switch verdict.State {
	case landing.Reverted:
		how := "a merge left its change out of " + target
		if verdict.RevertedBy != "" {
			how = git.OID(verdict.RevertedBy).Short() + " has reverted it on " + target
		}
		if verdict.PartRemains {
			how += ", where a part of it remains"
		}
		problem = fault.New(fault.LandingReverted, "%s of %s is done, but %s; approve it again to land it again, or reject or cancel it", wp.Code, m.Slug, how)
	case landing.Lost:
		problem = fault.New(fault.LandingLost, "%s of %s is done, but its code is not in %s; pull it, or land it again", wp.Code, m.Slug, target)
	default:
		return nil
	}
	way := agenda.Action{Kind: agenda.Land}
	if len(m.Plan.Unfinished(m.Board)) > 0 {
		way.WP = wp
	}
	if now.IsTakenOut(wp) {
		way = agenda.Action{Kind: agenda.ReviewAgain, WP: wp}
	}
	return problem.With(fault.Details{WP: string(wp.Code)}).Try(spell.Command(m, way, actor.Actor{}))
}
