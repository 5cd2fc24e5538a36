package pulls

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/requests"
	"github.com/git-kitty/git-kitty/pkg/internal/merging"
	"github.com/git-kitty/git-kitty/pkg/internal/messages"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// TakeIn brings what others have pushed to a work package's request into its lane. If that leaves its
// change as it was, as "Update branch" does, its hand-in or its approval goes along.
func (l *Link) TakeIn(m *store.Mission, wp *plan.WP) error {
	wasGivenLane, err := l.takeInOrGiveLane(m, wp)
	if err != nil || !wasGivenLane {
		return err
	}
	moved, err := LaneOf(m, wp)
	if err != nil {
		return err
	}
	_, err = l.takeInOrGiveLane(moved.M, moved.WP)
	return err
}

// takeInOrGiveLane only moves the work to a lane of its own, if its change is to grow and later work has continued its branch.
func (l *Link) takeInOrGiveLane(m *store.Mission, wp *plan.WP) (wasGivenLane bool, _ error) {
	lane, release, err := Lock(m, wp)
	if err != nil {
		return false, err
	}
	defer release()
	r := requests.Of(lane.M).For(wp)
	lacksIt, err := lane.Lacks(r)
	if err != nil || !lacksIt || !lane.isOursToMove() {
		return false, err
	}
	next, err := lane.merged(r)
	if err != nil {
		return false, err
	}
	shift := Shift{Note: "took in what was pushed to " + r.Name()}
	if shift.Git, err = lane.Holding(next, l.Target.Tip); err != nil {
		return false, err
	}
	base, isSameWork, err := lane.sameWorkAt(next)
	if err != nil {
		return false, err
	}
	if isSameWork {
		shift.Git.From, shift.Git.Base = string(lane.Commit), string(base)
	}
	if isSameWork || lane.IsOwn {
		return false, lane.Shift(shift)
	}
	_, err = l.s.Update(lane.M, Actor, func(tx *store.Tx) error {
		return decide(tx, moves.Facts{Behind: true}, moves.Request{Verb: moves.CatchUp, WP: lane.WP})
	})
	return true, err
}

// Lacks reports whether an open request has something of others' that the work does not.
func (l *Lane) Lacks(r *requests.Request) (bool, error) {
	if !r.IsOpen() || r.MayReplace(git.OID(r.Head)) {
		return false, nil
	}
	has, err := l.M.Store().Repo.Contains(l.Commit, git.OID(r.Head))
	return !has, err
}

// isOursToMove leaves work in progress to the clone of its holder, since the two lanes would otherwise diverge.
func (l *Lane) isOursToMove() bool {
	st := l.M.Of(l.WP)
	isHeldHere := st.State == status.InProgress && ruling.MarkedClaim(l.M, l.WP) == st.Claim
	return l.M.Store().Repo.Has(l.Commit) && (landing.IsHandedIn(st.State) || isHeldHere)
}

func (l *Lane) merged(r *requests.Request) (git.OID, error) {
	next, conflicts, err := Join(l.M, l.Commit, r)
	if err != nil || len(conflicts) == 0 {
		return next, err
	}
	hint := l.Git("merge", "--no-edit", r.Head)
	if l.Worktree == nil {
		hint = spell.CatchUp(l.M, l.WP) + " && " + hint
	}
	return "", fault.New(fault.MergeConflict, "what others have pushed to %s conflicts with %s in %s; merge it in the lane, resolve that, and commit", r.Name(), spell.Name(l.M, l.WP), text.List(conflicts)).
		With(fault.Details{WP: string(l.WP.Code), Paths: conflicts, Workspace: l.Path}).Try(hint)
}

// TookIn reports whether a commit is one of our merges of what others have pushed, exactly as TakeIn put it on record.
func (l *Lane) TookIn(c *git.Commit) bool {
	if len(c.Parents) != 2 {
		return false
	}
	return slices.ContainsFunc(record.CaughtUp.In(l.M), func(e record.Entry[record.CatchUp]) bool {
		isOurShift := e.WP == l.WP.ID && e.Actor == Actor && e.Git != nil
		return isOurShift && e.Git.Commit == string(c.ID)
	})
}

// Join returns a commit with both our work and a request's tip, or else the paths in which they conflict.
func Join(m *store.Mission, ours git.OID, r *requests.Request) (joined git.OID, conflicts []string, _ error) {
	repo := m.Store().Repo
	theirs, pushed := git.OID(r.Head), git.OID(r.Pushed)
	hasNothingNew, err := history.AnyHas(repo, []git.OID{theirs, pushed}, ours) // the latter, if they have rebased it
	if err != nil || hasNothingNew {
		return theirs, nil, err
	}
	common, err := repo.MergeBases(ours, theirs)
	if err != nil {
		return "", nil, err
	}
	if repo.Has(pushed) { // both sides have grown from that, even if one has been rewritten
		common = append(common, pushed)
	}
	if len(common) == 0 {
		return "", nil, fault.New(fault.CommitMissing, "%s shares no history with the work here", r.Name()).Try("git fetch --unshallow")
	}
	base, err := workspace.CommonBase(m, common...)
	if err != nil {
		return "", nil, err
	}
	merged, err := merging.New(m).Merge(git.Sides{Base: base, Ours: ours, Theirs: theirs})
	if err != nil {
		return "", nil, err
	}
	if len(merged.Conflicts) > 0 {
		return "", merged.Paths(), nil
	}
	writer := messages.For(m)
	message := writer.Merge("what was pushed to the request", "the lane", nil)
	joined, err = repo.CommitTree(merged.Tree, writer.Signed(message), git.Person{}, ours, theirs)
	return joined, nil, err
}

// sameWorkAt reports whether a commit is the change on record and no more, on another base, which it returns.
func (l *Lane) sameWorkAt(commit git.OID) (base git.OID, isSame bool, _ error) {
	if !l.IsOnRecord() {
		return "", false, nil
	}
	s := l.M.Store()
	before, err := l.Change()
	if err != nil {
		return "", false, err
	}
	after, err := workspace.ChangeAt(s, l.M, l.WP, commit)
	if err != nil {
		return "", false, err
	}
	moved, err := merging.New(l.M).Merge(git.Sides{Base: before.Base, Ours: after.Base, Theirs: before.Tip})
	if err != nil {
		return "", false, err
	}
	tree, err := s.Repo.Tree(commit)
	return after.Base, len(moved.Conflicts) == 0 && moved.Tree == tree, err
}

// Dropped returns a commit that somebody else has pushed to a request, and that is no longer in the work, not even as a copy.
func (l *Lane) Dropped(r *requests.Request, onto git.OID) (*git.Commit, error) {
	repo := l.M.Store().Repo
	onlyThere, err := repo.Commits(git.OID(r.Head), l.Commit, onto)
	if err != nil {
		return nil, err
	}
	own, err := repo.Commits(l.Commit, onto)
	if err != nil {
		return nil, err
	}
	followUps := r.FollowUpCommits(repo)
	for _, commit := range onlyThere {
		isCopy := func(other *git.Commit) bool { return history.IsCopy(commit, other) }
		if slices.ContainsFunc(followUps, isCopy) && !slices.ContainsFunc(own, isCopy) {
			return commit, nil
		}
	}
	return nil, nil
}
