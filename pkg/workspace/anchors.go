package workspace

import (
	"cmp"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// anchors returns the commits of the target that the tips were built on: of the
// branch as it is, of its upstream, and of the branch as it once was.
func anchors(s *store.Store, m *store.Mission, wp *plan.WP, tips []git.OID) ([]input, error) {
	upstream, err := s.Repo.Upstream(m.Plan.Target)
	if err != nil {
		return nil, err
	}
	start := cmp.Or(m.Of(wp).Start, &status.Git{})
	var forks []git.OID
	for _, target := range []git.OID{m.Tip, upstream.Tip, git.OID(start.Onto)} {
		for _, tip := range tips {
			bases, err := s.Repo.MergeBases(tip, target)
			if err != nil {
				return nil, err
			}
			forks = append(forks, bases...)
		}
	}
	if start.Onto != "" && len(forks) > 0 {
		l := &laneHistory{m: m, wp: wp, repo: s.Repo, tips: tips}
		if forks, err = l.correct(forks); err != nil {
			return nil, err
		}
	}
	return asInputs(forks), nil
}

// Fork returns what a commit of code work has of the target. From there to the target's tip is what it lacks.
func Fork(m *store.Mission, wp *plan.WP, tip git.OID) (git.OID, error) {
	return forkFrom(m, wp, tip, m.Tip)
}

// forkFrom is Fork for any commit of the target. Work that the lane builds on counts as
// the target's once it has landed, even by a squash, which git's own merge base would miss.
func forkFrom(m *store.Mission, wp *plan.WP, tip, target git.OID) (git.OID, error) {
	s, tips := m.Store(), []git.OID{tip}
	builtOn, err := anchors(s, m, wp, tips)
	if err != nil {
		return "", err
	}
	common, isAll, err := commonWith(s.Repo, builtOn, target)
	if err != nil {
		return "", err
	}
	if len(common) == 0 {
		return "", unrelated(m, wp, tip)
	}
	approved, err := inputs(s, m, wp)
	if err != nil {
		return "", err
	}
	taken, err := takenIn(m, wp, approved, tips)
	if err != nil {
		return "", err
	}
	f, err := foldAll(m, common)
	if err != nil {
		return "", err
	}
	f.changesOnly = !isAll // an input's commit may hold what this target lacks
	for _, in := range taken {
		hasLanded, err := s.Repo.Contains(target, in.landed)
		if err != nil {
			return "", err
		}
		if !hasLanded {
			continue
		}
		if err := f.include(in); err != nil {
			return "", err
		}
	}
	return f.result, nil
}

// commonWith returns what a commit has of some anchors, and whether that is all of them.
func commonWith(repo *git.Repo, anchors []input, commit git.OID) (common []input, isAll bool, err error) {
	isAll = true
	for _, anchor := range anchors {
		bases, err := repo.MergeBases(anchor.commit, commit)
		if err != nil {
			return nil, false, err
		}
		common = append(common, asInputs(bases)...)
		isAll = isAll && slices.Contains(bases, anchor.commit)
	}
	return common, isAll, nil
}

func unrelated(m *store.Mission, wp *plan.WP, tip git.OID) error {
	e := fault.New(fault.WorkspaceUnusable, "the work on %s shares no history with %s", wp.Code, m.Plan.Target)
	if m.Store().Repo.Shallow() {
		return e.Try("git fetch --unshallow")
	}
	return e.Try("git log --graph --oneline " + string(tip) + " " + string(m.Tip))
}

// laneHistory tells a work package's own commits from the target's, where ancestry alone gets that wrong.
type laneHistory struct {
	m    *store.Mission
	wp   *plan.WP
	repo *git.Repo
	tips []git.OID
	// own is the commits that are known to have been written for the work package.
	own map[git.OID]*git.Commit
}

// correct returns the commits at which the lane has really left the target.
func (l *laneHistory) correct(forks []git.OID) ([]git.OID, error) {
	dropped, err := droppedFromTarget(l.m, l.tips, forks)
	if err != nil {
		return nil, err
	}
	onto := git.OID(l.m.Of(l.wp).Start.Onto)
	hasOnlyItsStart := len(dropped) == 0 && !slices.ContainsFunc(forks, func(fork git.OID) bool { return fork != onto })
	if hasOnlyItsStart {
		return forks, nil
	}
	if err := l.findOwn(); err != nil {
		return nil, err
	}
	var corrected []git.OID
	for _, fork := range forks {
		earlier, err := l.beforeUndoneWork(fork)
		if err != nil {
			return nil, err
		}
		corrected = append(corrected, earlier...)
	}
	for _, commit := range dropped {
		hidesWork, err := l.containsOwn(commit)
		if err != nil {
			return nil, err
		}
		if !hidesWork {
			corrected = append(corrected, commit)
		}
	}
	return withoutAncestors(l.repo, corrected)
}

// withoutAncestors leaves out each commit that another contains. The lane has merged only the
// latter, and merging them one by one gives another result if a change was made and then reverted.
func withoutAncestors(repo *git.Repo, commits []git.OID) ([]git.OID, error) {
	var kept []git.OID
	for i, commit := range commits {
		isContained, err := history.AnyHas(repo, slices.Concat(kept, commits[i+1:]), commit)
		if err != nil {
			return nil, err
		}
		if !isContained {
			kept = append(kept, commit)
		}
	}
	return kept, nil
}

// droppedFromTarget returns the commits between the forks and the tips that the target once
// pointed at and no longer has, as after a reset or a forced push. Only its reflog remembers
// them. They are not the lane's work, and must not come back with it.
func droppedFromTarget(m *store.Mission, tips, forks []git.OID) ([]git.OID, error) {
	repo := m.Store().Repo
	upstream, err := repo.Upstream(m.Plan.Target)
	if err != nil {
		return nil, err
	}
	former := repo.Reflog(git.BranchRef(m.Plan.Target))
	if upstream.Tip != "" {
		former = append(former, repo.Reflog("refs/remotes/"+upstream.Name)...)
	}
	var dropped []git.OID
	for _, tip := range tips {
		commits, err := repo.Commits(tip, forks...)
		if err != nil {
			return nil, err
		}
		for _, commit := range commits {
			if slices.Contains(former, commit.ID) {
				dropped = append(dropped, commit.ID)
			}
		}
	}
	return dropped, nil
}

// findOwn collects what was handed in, and what has been committed in the lane's worktree since the work began.
func (l *laneHistory) findOwn() error {
	st := l.m.Of(l.wp)
	l.own = map[git.OID]*git.Commit{}
	for _, revision := range []*status.Revision{st.HandIn, st.Rejection} {
		if revision == nil || !l.repo.Has(git.OID(revision.Commit)) || !l.repo.Has(git.OID(revision.Base)) {
			continue
		}
		commits, err := l.repo.Commits(git.OID(revision.Commit), git.OID(revision.Base))
		if err != nil {
			return err
		}
		for _, commit := range commits {
			l.own[commit.ID] = commit
		}
	}
	ws, err := Resolve(l.m.Store(), l.m, l.wp)
	if err != nil || ws.Worktree == nil {
		return err
	}
	for _, id := range ws.Worktree.MadeHere() {
		older, err := l.repo.Contains(git.OID(st.Start.Commit), id) // the lane may have been another's
		if err != nil {
			return err
		}
		if older || !l.repo.Has(id) {
			continue
		}
		if l.own[id], err = l.repo.Commit(id); err != nil {
			return err
		}
	}
	return nil
}

func (l *laneHistory) containsOwn(commit git.OID) (bool, error) {
	for id := range l.own {
		contains, err := l.repo.Contains(commit, id)
		if err != nil || contains {
			return contains, err
		}
	}
	return false, nil
}

// beforeUndoneWork returns a fork as it is, unless it is one of the lane's own
// commits, which the target has merged and then undone. That work has yet to land,
// so the fork is then replaced by what the work was built on.
func (l *laneHistory) beforeUndoneWork(fork git.OID) ([]git.OID, error) {
	if l.own[fork] == nil {
		return []git.OID{fork}, nil
	}
	var beneath []git.OID
	seen := map[git.OID]bool{}
	for todo := []git.OID{fork}; len(todo) > 0; todo = todo[1:] {
		switch id := todo[0]; {
		case seen[id]:
		case l.own[id] != nil:
			todo = append(todo, l.own[id].Parents...)
		default:
			beneath = append(beneath, id)
		}
		seen[todo[0]] = true
	}
	if len(beneath) == 0 {
		return []git.OID{fork}, nil
	}
	// The first that the walk meets is the last that was merged in.
	verdict, err := landed.OfChange(l.m, l.wp, beneath[0], fork)
	if err != nil || verdict.State == landing.Landed {
		return []git.OID{fork}, err
	}
	return beneath, nil
}
