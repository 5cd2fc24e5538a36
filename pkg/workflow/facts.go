package workflow

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/guard"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// gather fills in the facts that a question may turn on. Some take a git process, so the others are left out.
func gather(m *store.Mission, q question, facts *moves.Facts) error {
	facts.ModeProblem = CheckMode(m, q.WP)
	facts.Successor = lanes.Successor(m, q.WP)
	if facts.Successor != nil || m.Plan.Occupant(q.WP, m.Board) != nil {
		free, err := lanes.Free(m, q.WP)
		if err != nil {
			return err
		}
		facts.FreeLane = free
	}
	switch {
	case q.Verb == moves.Claim:
		return gatherClaim(m, q, facts)
	case q.Verb == moves.CatchUp && q.intake == nil:
		return gatherCatchUp(m, q, facts)
	case q.Verb == moves.Vouch:
		facts.ClaimedElsewhere = ruling.MarkedClaim(m, q.WP) != m.Of(q.WP).Claim
		return gatherChange(m, q, facts)
	case q.Verb == moves.Review, q.Verb == moves.Approve, q.To.UnderReview(), q.To == status.Approved:
		return gatherChange(m, q, facts)
	case q.To == status.Canceled && !q.WP.IsPlanning():
		branch, err := lanes.BranchOf(m, q.WP)
		facts.LaneTip = string(branch.Tip)
		return err
	case q.To == status.Done && !q.Force:
		return gatherLanding(m, q, facts)
	case q.To == status.Done:
		commit, hadRequest, err := landed.OnSomebodysWord(m, q.WP)
		facts.Landing.Commit, facts.HadRequest = string(commit), hadRequest
		return err
	}
	return nil
}

func gatherClaim(m *store.Mission, q question, facts *moves.Facts) error {
	st := m.Of(q.WP)
	if st.State == status.Planned {
		facts.BulkEditProblem = checkBulkEdit(m, q)
		return nil
	}
	ws, err := workspace.Resolve(m.Store(), m, q.WP)
	if err != nil {
		return err
	}
	marked := ruling.MarkedClaim(m, q.WP)
	madeHereUnmarked := marked == "" && ws.Worktree != nil && binding.Issued(m.Store(), m, q.WP) // by the first release
	facts.ClaimedElsewhere = marked != st.Claim && !madeHereUnmarked
	lastCommit, err := lanes.LastCommit(m, q.WP, ws.Tip)
	facts.Idle = lanes.Idle(m, q.WP, lastCommit)
	return err
}

func gatherCatchUp(m *store.Mission, q question, facts *moves.Facts) (err error) {
	st := m.Of(q.WP)
	if !landing.IsHandedIn(st.State) {
		return nil
	}
	if facts.Behind, err = workspace.IsBehind(m, q.WP, git.OID(st.Reviewed().Commit)); err != nil {
		return err
	}
	facts.Landing, err = landed.Of(m, q.WP)
	return err
}

func gatherLanding(m *store.Mission, q question, facts *moves.Facts) (err error) {
	state := m.Of(q.WP).State
	if state != status.InReview && state != status.Approved {
		return nil
	}
	if err := m.NeedTarget(); err != nil {
		return err
	}
	if facts.Landing, err = landed.Of(m, q.WP); err != nil {
		return err
	}
	return gatherChange(m, q, facts)
}

// gatherChange looks at the work as it stands, and holds it to the gates.
func gatherChange(m *store.Mission, q question, facts *moves.Facts) error {
	st := m.Of(q.WP)
	change, err := changeUnderReview(m, q.WP)
	if err != nil {
		facts.ChangeProblem = err
		return nil //nolint:nilerr // it is one of the facts, since force overrides it
	}
	facts.Change = moves.Change{Base: string(change.Base), Commit: string(change.Tip)}
	if !q.Force && !moves.IsOnRecord(st, facts.Change.Commit) {
		facts.HandInProblem = checkHandIn(m, q, change)
	}
	if q.To == status.ForReview {
		return nil
	}
	isVerdict := q.Verb == moves.Approve || q.Verb == moves.Vouch || q.To.Satisfies()
	if isVerdict && !q.Force {
		facts.ApprovalProblem = guard.Check(m.Store(), m, q.WP, change)
	}
	if facts.WroteCommits, err = wroteCommits(m, q, change); err != nil {
		return err
	}
	events, err := m.Events()
	facts.Shown = moves.Shown(events, q.WP.ID, q.Actor.Name)
	return err
}

// changeUnderReview returns the change that a reviewer would be shown. For work
// that has landed, and then left the target, that is the one that landed.
func changeUnderReview(m *store.Mission, wp *plan.WP) (*workspace.Change, error) {
	st := m.Of(wp)
	if st.State == status.Done && st.Reviewed().Commit != "" {
		return workspace.Recorded(m.Store(), wp, st.Reviewed())
	}
	change, err := workspace.Current(m.Store(), m, wp)
	if err != nil {
		return nil, err
	}
	isNowhere := change.Tip == "" && st.State.UnderReview() && !wp.IsPlanning()
	if isNowhere {
		return nil, fault.New(fault.CommitMissing, "the hand-in of %s names no commit, and this clone does not have its branch %s; push that from where the work was done, and fetch it. "+
			"If its code is in %s already, move it to done with --force", wp.Code, lanes.BranchName(m, wp.Lane), m.Plan.Target).
			With(fault.Details{WP: string(wp.Code)}).Try("git fetch")
	}
	return change, nil
}

// wroteCommits reports whether git names the actor as the author of some of a change.
// Agents commit under the user.name of whoever started them, so if the work was
// begun under this clone's, that name says nothing.
func wroteCommits(m *store.Mission, q question, change *workspace.Change) (bool, error) {
	if change.Tip == "" {
		return false, nil
	}
	s := m.Store()
	var commits []*git.Commit
	var err error
	if q.WP.IsPlanning() {
		commits, err = workspace.PlanningCommits(s, m, q.WP)
	} else {
		commits, err = s.Repo.Commits(change.Tip, change.Base)
	}
	if err != nil {
		return false, err
	}
	commits = slices.DeleteFunc(commits, func(c *git.Commit) bool { return len(c.Parents) != 1 })
	name := string(q.Actor.Name)
	first := slices.IndexFunc(commits, func(c *git.Commit) bool { return c.Author.Name == name })
	mayOnlyHaveStartedTheAgent := first == 0 && name == s.Repo.Setting("user.name")
	return first >= 0 && !mayOnlyHaveStartedTheAgent, nil
}
