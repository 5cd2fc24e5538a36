package landed

import (
	"cmp"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/trailer"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// work is a work package's change, as something to look for in the target.
type work struct {
	wp        *plan.WP
	base, tip git.OID
	// change is nil if this clone lacks the commits.
	change *history.Change
}

// awaited returns the change whose landing would make a work package done, or nil if it has none.
func (s *survey) awaited(wp *plan.WP) (*work, error) {
	revision, err := s.awaitedRevision(wp)
	if err != nil || revision == nil || s.m.Tip == "" {
		return nil, err
	}
	return s.workAt(wp, revision)
}

func (s *survey) awaitedRevision(wp *plan.WP) (*status.Revision, error) {
	st := s.m.Of(wp)
	reviewed := st.Reviewed()
	awaitsLanding := st.State.Satisfies() || st.State.UnderReview()
	switch {
	case st.State == status.Canceled:
		return nil, nil
	case reviewed.Commit != "" && awaitsLanding:
		return reviewed, nil
	case wp.IsPlanning(), reviewed.Commit == "" && st.State != status.Approved:
		return nil, nil
	}
	branch, err := lanes.BranchOf(s.m, wp)
	if err != nil {
		return nil, err
	}
	if reviewed.Commit == "" { // Spec Kitty approved the branch, and not a commit
		if branch.Tip == "" {
			return nil, nil
		}
		return &status.Revision{Commit: string(branch.Tip)}, nil
	}
	hasGoneOn := branch.Tip != "" && branch.Tip != git.OID(reviewed.Commit)
	if hasGoneOn {
		return nil, nil
	}
	return reviewed, nil
}

// workAt returns a revision's change. One that names no base begins where it left the target.
func (s *survey) workAt(wp *plan.WP, revision *status.Revision) (*work, error) {
	w := &work{wp: wp, base: git.OID(revision.Base), tip: git.OID(revision.Commit)}
	var err error
	if w.base == "" && w.tip != "" {
		if w.base, err = s.fork(w.tip); err != nil {
			return nil, err
		}
	}
	if s.repo.Has(w.base) && s.repo.Has(w.tip) {
		w.change, err = history.Between(s.m.Store().Project, w.base, w.tip)
	}
	return w, err
}

// fork returns the last commit of the target that a commit was built on, or "" if there is no single one.
func (s *survey) fork(commit git.OID) (git.OID, error) {
	forks, err := s.repo.MergeBases(s.m.Tip, commit)
	if err != nil || len(forks) != 1 {
		return "", err
	}
	return forks[0], nil
}

// asLanded returns the change of done work, and its arrival. For a merge of ours
// that is what the merge added, resolutions and all, which is what a revert takes out.
func (s *survey) asLanded(wp *plan.WP, at git.OID) (*work, *landing.Arrival, error) {
	st := s.m.Of(wp)
	from, isOurs, err := s.before(wp, at)
	if err != nil {
		return nil, nil, err
	}
	arrival := &landing.Arrival{Proof: landing.Proof(st.Landing.Note), From: string(from), Commit: string(at), Vouched: true}
	w, err := s.workAt(wp, st.Reviewed())
	if err != nil {
		return nil, nil, err
	}
	builtByMerge := isOurs && st.Landing.Commit != ""
	if builtByMerge && from != "" {
		w.change, err = history.Between(s.m.Store().Project, from, at)
	}
	if err == nil && (w.change == nil || len(w.change.Files) == 0) {
		w, err = s.ownedPartOf(w, arrival)
	}
	return w, arrival, err
}

// ownedPartOf stands in for a change that this clone cannot work out: it is what
// the arrival did to the work package's own files.
func (s *survey) ownedPartOf(w *work, arrival *landing.Arrival) (*work, error) {
	at := git.OID(arrival.Commit)
	change, err := history.Between(s.m.Store().Project, cmp.Or(git.OID(arrival.From), at), at) // a shallow clone may end at it
	if err != nil {
		return nil, err
	}
	scope := s.m.Plan.Scope(w.wp, s.m.Board, nil)
	change.Files = slices.DeleteFunc(change.Files, func(file git.Change) bool { return !scope.Owns(file.Path) && !scope.Shares(file.Path) })
	return &work{wp: w.wp, base: w.base, tip: w.tip, change: change}, nil
}

// before returns the target as it was before a landing, and whether git kitty
// made the landing's commits. If it did, their trailers show where they begin.
func (s *survey) before(wp *plan.WP, at git.OID) (from git.OID, isOurs bool, err error) {
	last, err := s.repo.Commit(at)
	if err != nil {
		return "", false, err
	}
	from, err = history.FirstParent(s.repo, at)
	if err != nil || !isOf(last, wp) {
		return from, false, err
	}
	for from != "" {
		earlier, err := s.repo.Commit(from)
		if err != nil {
			return "", false, err
		}
		sameLanding := isOf(earlier, wp) && earlier.Trailer(trailer.ApprovedCommit) == last.Trailer(trailer.ApprovedCommit)
		if !sameLanding {
			break
		}
		if from, err = history.FirstParent(s.repo, from); err != nil {
			return "", false, err
		}
	}
	return from, true, nil
}

// isOf reports whether a commit's trailers name this work package and no other. A forge's squash strings several together.
func isOf(commit *git.Commit, wp *plan.WP) bool {
	return trailer.Only(commit.Message, trailer.WPID) == string(wp.ID)
}

// targetHas reports whether a commit at which work landed is in the target.
// Finding an old commit means walking all history since. So the first call finds
// them all, newest first, and each from the one before it, which is much nearer.
func (s *survey) targetHas(commit git.OID) (bool, error) {
	if s.inTarget != nil {
		return s.inTarget[commit], nil
	}
	done := slices.DeleteFunc(slices.Clone(s.m.Plan.WPs), func(wp *plan.WP) bool { return s.m.Of(wp).State != status.Done })
	slices.Reverse(done)
	slices.SortStableFunc(done, func(a, b *plan.WP) int { return cmp.Compare(s.m.Of(b).At, s.m.Of(a).At) })
	s.inTarget = map[git.OID]bool{}
	nearest := s.m.Tip
	for _, wp := range done {
		at := landingCommit(wp, s.m.Of(wp))
		has, err := s.repo.Contains(nearest, at)
		if err == nil && !has && nearest != s.m.Tip {
			has, err = s.repo.Contains(s.m.Tip, at)
		}
		if err != nil {
			return false, err
		}
		s.inTarget[at] = has
		if has {
			nearest = at
		}
	}
	return s.inTarget[commit], nil
}
