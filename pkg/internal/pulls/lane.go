package pulls

import (
	"cmp"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// Actor is who the log says has acted, where the forge names nobody.
const Actor = "git-kitty-sync"

// Lane is where code work stands in this clone.
type Lane struct {
	M  *store.Mission
	WP *plan.WP
	*workspace.Workspace
	// Commit is the work's latest: the one on record, unless its branch has gone on from there.
	Commit git.OID
	// IsOwn is false if later work has continued the branch.
	IsOwn bool
}

// LaneOf reads a mission afresh.
func LaneOf(m *store.Mission, wp *plan.WP) (*Lane, error) {
	s := m.Store()
	m, err := s.Read(m.Name())
	if err != nil {
		return nil, err
	}
	l := &Lane{M: m, WP: m.Plan.ByID(wp.ID)}
	if l.WP == nil {
		return nil, fault.New(fault.ContextStale, "%s was replanned while this command ran", wp.Code).Try(m.Command("status"))
	}
	if l.Workspace, err = workspace.Resolve(s, m, l.WP); err != nil {
		return nil, err
	}
	l.IsOwn = lanes.Successor(m, l.WP) == nil
	l.Commit = l.Tip

	st := m.Of(l.WP)
	reviewed := git.OID(st.Reviewed().Commit)
	if reviewed == "" || !landing.IsHandedIn(st.State) {
		return l, nil
	}
	isBehind, err := s.Repo.Contains(reviewed, l.Tip)
	isContinued := !l.IsOwn
	isInAnotherClone := l.Tip == ""
	isCoveredByReview := st.StandsFor(string(l.Tip))
	if isContinued || isInAnotherClone || isBehind || isCoveredByReview {
		l.Commit = reviewed
	}
	return l, err
}

// Lock is LaneOf for a caller that may move the lane.
func Lock(m *store.Mission, wp *plan.WP) (_ *Lane, release func(), _ error) {
	release, err := workspace.LockLane(m.Store(), m, wp)
	if err != nil {
		return nil, nil, err
	}
	l, err := LaneOf(m, wp)
	if err != nil {
		release()
		return nil, nil, err
	}
	return l, release, nil
}

// IsOnRecord reports whether Commit is what was handed in or approved.
func (l *Lane) IsOnRecord() bool {
	st := l.M.Of(l.WP)
	return landing.IsHandedIn(st.State) && string(l.Commit) == st.Reviewed().Commit
}

// Change returns the work as of Commit.
func (l *Lane) Change() (*workspace.Change, error) {
	if l.IsOnRecord() {
		return workspace.Recorded(l.M.Store(), l.WP, l.M.Of(l.WP).Reviewed())
	}
	return workspace.ChangeAt(l.M.Store(), l.M, l.WP, l.Commit)
}

// Shift is a move of the work to another commit.
type Shift struct {
	// Git has the commit, its base, and all that it holds. With From, the hand-in or the approval goes along.
	Git  status.Git
	Note string
	// Request, if set, goes on the record too.
	Request *record.RequestChange
}

// Shift records a move and then makes it, so that no kill leaves a commit unexplained. The caller has the Lock.
func (l *Lane) Shift(shift Shift) error {
	if err := l.requireMovable(); err != nil {
		return err
	}
	s := l.M.Store()
	m, err := s.Update(l.M, Actor, func(tx *store.Tx) error {
		if tx.Of(l.WP).EventID != l.M.Of(l.WP).EventID {
			return fault.New(fault.Busy, "%s has moved on the board meanwhile", spell.Name(l.M, l.WP)).Try(spell.Submit(l.M, nil))
		}
		facts := moves.Facts{Intake: &moves.Intake{Git: shift.Git, Note: shift.Note}}
		if err := decide(tx, facts, moves.Request{Verb: moves.CatchUp, WP: l.WP}); err != nil {
			return err
		}
		if err := tx.Keep(l.Commit); err != nil || shift.Request == nil {
			return err
		}
		return ruling.RecordRequest(tx, l.WP, *shift.Request)
	})
	if err != nil {
		return err
	}
	l.M, l.WP, l.Commit = m, m.Plan.ByID(l.WP.ID), git.OID(shift.Git.Commit)
	return l.Follow()
}

// Follow puts the branch at Commit, if it is the work's own and nothing is in the way.
func (l *Lane) Follow() error {
	if !l.IsOwn || l.Tip == l.Commit {
		return nil
	}
	_, err := workspace.Follow(l.M.Store(), l.M, l.WP, l.Workspace, l.Commit)
	return err
}

func (l *Lane) requireMovable() error {
	if !l.IsOwn {
		return nil
	}
	if err := l.Usable(); err != nil {
		return err
	}
	if l.Worktree != nil && !workspace.Ours(l.M.Store(), l.Worktree) {
		return fault.New(fault.WorkspaceUnusable, "%s is checked out in %s, a worktree of your own, which is left alone; take that off the branch", l.Branch, l.Path).
			Try(l.Git("switch", "--detach"))
	}
	return l.RequireClean()
}

// Holding returns the record of what the lane holds at a commit, for a Shift.
func (l *Lane) Holding(commit, target git.OID) (status.Git, error) {
	holding := status.Git{Commit: string(commit)}
	if start := l.M.Of(l.WP).Start; start != nil {
		holding.Onto, holding.Inputs = start.Onto, slices.Clone(start.Inputs)
	}
	forks, err := l.M.Store().Repo.MergeBases(commit, target)
	if len(forks) == 1 {
		holding.Onto = string(forks[0])
	}
	return holding, err
}

// decide has the rules judge a request, and adds their events. It fills in the facts that every request needs.
func decide(tx *store.Tx, facts moves.Facts, req moves.Request) (err error) {
	if req.WP, err = tx.Current(req.WP); err != nil {
		return err
	}
	facts.Roles = situation.Roles(tx.Mission)
	facts.Successor = lanes.Successor(tx.Mission, req.WP)
	if facts.Successor != nil {
		if facts.FreeLane, err = lanes.Free(tx.Mission, req.WP); err != nil {
			return err
		}
	}
	req.Actor.Name = cmp.Or(req.Actor.Name, Actor)
	decision, err := moves.Decide(tx.Plan, tx.Board, situation.Policy(tx.Mission), facts, req)
	if err != nil {
		return spell.Refusal(tx.Mission, err, actor.Actor{})
	}
	defer func(own status.Actor) { tx.Actor = own }(tx.Actor)
	tx.Actor = req.Actor.Name
	return ruling.Record(tx, req.WP, decision)
}
