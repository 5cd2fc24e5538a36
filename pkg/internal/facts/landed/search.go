package landed

import (
	"cmp"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// search looks for evidence that work reached the target, and follows it from
// there. since, if set, is a commit of the target up to which there was none.
// It also returns the paths that a later commit must change to be new evidence.
func (s *survey) search(w *work, since git.OID) (facts landing.Facts, watched []string, err error) {
	search := &searcher{survey: s, work: w, since: since}
	for _, look := range []func() (*landing.Arrival, error){
		search.byAncestry, search.byOwnChange, search.byWholeBranch, search.byPullRequest,
	} {
		arrival, err := look()
		if err != nil {
			return facts, nil, err
		}
		if arrival == nil {
			continue
		}
		if facts, _, err = s.follow(w, arrival, earlierVerdict{}); err != nil {
			return facts, nil, err
		}
		if landing.Judge(facts).State == landing.Landed {
			break
		}
	}
	facts.Done = s.m.Of(w.wp).State == status.Done
	if w.change == nil && !s.repo.Has(w.tip) {
		facts.Blind = "this clone lacks its commit " + w.tip.Short()
	}
	return facts, search.watched, nil
}

// searchAsLanded looks for a copy of a landing that the target no longer has, as after a rebase.
// A resolution or a rule may have made that differ from what was approved. If there is none, it returns otherwise.
func (s *survey) searchAsLanded(wp *plan.WP, at git.OID, otherwise landing.Facts) (landing.Facts, error) {
	if wp.IsPlanning() || !s.repo.Has(at) {
		return otherwise, nil
	}
	w, original, err := s.asLanded(wp, at)
	if err != nil {
		return otherwise, err
	}
	search := &searcher{survey: s, work: w}
	arrival, err := search.bySameChange(w.change, git.OID(original.From))
	if err != nil || arrival == nil {
		return otherwise, err
	}
	facts, _, err := s.follow(w, arrival, earlierVerdict{})
	return facts, err
}

// plainlyAbsent reports whether the target's tip alone shows that work has not landed.
func (s *survey) plainlyAbsent(w *work) (bool, error) {
	if w.change == nil {
		return false, nil
	}
	now, err := w.change.In(s.m.Tip)
	if err != nil || !now.None() {
		return false, err
	}
	carriers, err := s.carriers(w)
	return len(carriers) == 0, err
}

// carriers returns the work that was built on w and changes the same files. It
// may land with w inside it, and then no commit shows what w alone did.
func (s *survey) carriers(w *work) ([]*work, error) {
	var carriers []*work
	if w.change == nil {
		return nil, nil
	}
	paths := history.NewPaths(w.change.Paths())
	for _, other := range s.m.Plan.WPs {
		if !lanes.MayBuildOn(s.m, other, w.wp) {
			continue
		}
		later, err := s.awaited(other)
		if err != nil {
			return nil, err
		}
		if later == nil || later.change == nil || !paths.ChangedBy(later.change.Files) {
			continue
		}
		builtOnIt, err := s.repo.Contains(later.base, w.tip)
		if err != nil {
			return nil, err
		}
		if builtOnIt {
			carriers = append(carriers, later)
		}
	}
	return carriers, nil
}

// searcher looks for one work package in the target.
type searcher struct {
	*survey
	*work
	since   git.OID
	watched []string
}

func (s *searcher) byAncestry() (*landing.Arrival, error) {
	if s.since != "" { // the same answer, without a walk back to where the work began
		recent, err := s.repo.Commits(s.m.Tip, s.since)
		if err != nil || !slices.ContainsFunc(recent, func(c *git.Commit) bool { return c.ID == s.tip }) {
			return nil, err
		}
	}
	at, err := history.Arrival(s.repo, s.m.Tip, s.tip)
	if err != nil || at == "" {
		return nil, err
	}
	return s.arrivalAt(at, landing.ByAncestry)
}

func (s *searcher) byOwnChange() (*landing.Arrival, error) {
	if s.change == nil {
		return nil, nil
	}
	return s.bySameChange(s.change, s.base)
}

// byWholeBranch finds a squash of the work together with what is beneath it or on top of it.
func (s *searcher) byWholeBranch() (*landing.Arrival, error) {
	carriers, err := s.carriers(s.work)
	if err != nil {
		return nil, err
	}
	for _, branch := range append([]*work{s.work}, carriers...) {
		arrival, err := s.byBranch(branch)
		if err != nil || arrival != nil {
			return arrival, err
		}
	}
	return nil, nil
}

func (s *searcher) byBranch(branch *work) (*landing.Arrival, error) {
	if branch != s.work {
		arrival, err := s.byCarriersAncestry(branch)
		if err != nil || arrival != nil {
			return arrival, err
		}
	}
	start := s.m.Of(branch.wp).Start
	standsAlone := start != nil && len(start.Inputs) == 0 && start.Onto == string(branch.base)
	if standsAlone || branch.wp.IsPlanning() {
		return nil, nil
	}
	fork, err := s.fork(branch.tip)
	if err != nil || fork == "" {
		return nil, err
	}
	// What the target has by ancestry, the branch no longer adds, and so cannot prove.
	if merged, err := s.repo.Contains(fork, s.tip); err != nil || merged {
		return nil, err
	}
	whole, err := history.Between(s.m.Store().Project, fork, branch.tip)
	if err != nil {
		return nil, err
	}
	return s.bySameChange(whole, fork)
}

// byCarriersAncestry returns the arrival of later work that was merged with this work inside it.
func (s *searcher) byCarriersAncestry(carrier *work) (*landing.Arrival, error) {
	at, err := history.Arrival(s.repo, s.m.Tip, carrier.tip)
	if err != nil || at == "" {
		return nil, err
	}
	// What the carrier left as it was must have come along, and so must what it did itself.
	touched := history.NewPaths(carrier.change.Paths())
	for _, file := range s.change.Files {
		presence, err := s.change.FileIn(at, file)
		if err != nil || (presence == history.Missing && !touched[file.Path]) {
			return nil, err
		}
	}
	files, err := carrier.change.In(at)
	if err != nil || files.Missing > 0 {
		return nil, err
	}
	return s.vouchedAt(at, landing.ByAncestry)
}

// byPullRequest finds a branch that merge --pr built with this very approval.
func (s *searcher) byPullRequest() (*landing.Arrival, error) {
	approval := s.m.Of(s.wp).Approval
	if approval == nil {
		return nil, nil
	}
	for _, built := range record.PullRequestBuilt.In(s.m) {
		commit, listed := built.Value.Approved[s.wp.ID]
		if !listed || commit != approval.Commit {
			continue
		}
		arrival, err := s.byBuiltBranch(built.Value)
		if err != nil || arrival != nil {
			return arrival, err
		}
	}
	return nil, nil
}

func (s *searcher) byBuiltBranch(pr record.PullRequest) (*landing.Arrival, error) {
	base, tip, onto := git.OID(pr.Base), git.OID(pr.Commit), git.OID(pr.Onto)
	if s.repo.Has(base) && s.repo.Has(tip) {
		code, err := history.Between(s.m.Store().Project, base, tip)
		if err != nil {
			return nil, err
		}
		return s.bySameChange(code, onto)
	}
	if !s.repo.Has(onto) {
		return nil, nil
	}
	return s.firstThat(pr.Paths, onto, func(commit git.OID) (bool, error) {
		digest, err := Digest(s.repo, commit, pr.Paths)
		return digest == pr.Digest, err
	})
}

func (s *searcher) bySameChange(change *history.Change, base git.OID) (*landing.Arrival, error) {
	return s.firstThat(change.Paths(), base, func(commit git.OID) (bool, error) {
		files, err := change.In(commit)
		return files.All(), err
	})
}

// firstThat returns the first commit since base that has something that its parent
// lacks. Every commit is tried, so later edits of the same lines hide nothing. The
// parent matters, because a target that never had a file seems to have its deletion.
func (s *searcher) firstThat(paths []string, base git.OID, has func(git.OID) (bool, error)) (*landing.Arrival, error) {
	s.watched = append(s.watched, paths...)
	if len(paths) == 0 {
		return nil, nil
	}
	candidates, err := history.Since(s.repo, s.m.Tip, cmp.Or(s.since, base), paths)
	if err != nil {
		return nil, err
	}
	for _, commit := range candidates {
		if len(commit.Parents) == 0 { // as at the end of a shallow clone
			commit = &git.LogEntry{ID: commit.ID, Parents: []git.OID{""}}
		}
		hasIt, err := has(commit.ID)
		if err != nil {
			return nil, err
		}
		if !hasIt {
			continue
		}
		hadIt, err := has(commit.Parents[0])
		if err != nil {
			return nil, err
		}
		if hadIt {
			continue
		}
		// The work's own commits have its change, whatever the merge that brought them has kept.
		isOwn, err := s.repo.Contains(s.tip, commit.ID)
		if err != nil {
			return nil, err
		}
		if !isOwn {
			return s.vouchedAt(commit.ID, landing.BySameChange)
		}
	}
	return nil, nil
}

func (s *searcher) vouchedAt(at git.OID, proof landing.Proof) (*landing.Arrival, error) {
	arrival, err := s.arrivalAt(at, proof)
	if err != nil {
		return nil, err
	}
	arrival.Vouched = true
	return arrival, nil
}

func (s *searcher) arrivalAt(at git.OID, proof landing.Proof) (*landing.Arrival, error) {
	from, err := history.FirstParent(s.repo, at)
	return &landing.Arrival{Proof: proof, From: string(from), Commit: string(at)}, err
}
