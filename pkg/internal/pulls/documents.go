package pulls

import (
	"cmp"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/documents"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/requests"
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
	"github.com/git-kitty/git-kitty/pkg/internal/merging"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/feedback"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// TakeInDocuments is TakeIn for the request of a mission's documents.
func (l *Link) TakeInDocuments(m *store.Mission) error {
	m, release, err := lockDocuments(m)
	if err != nil {
		return err
	}
	defer release()
	r := requests.Of(m).For(nil)
	_, tip := m.Home()
	if !m.HasOwnBranch() || !r.IsOpen() || r.MayReplace(git.OID(r.Head)) {
		return nil
	}
	hasIt, err := l.s.Repo.Contains(tip, git.OID(r.Head))
	if err != nil || hasIt {
		return err
	}
	joined, conflicts, err := Join(m, tip, r)
	if err != nil {
		return err
	}
	if len(conflicts) > 0 {
		return documentsConflict(m, "what others have pushed to "+r.Name(), git.OID(r.Head), conflicts)
	}
	return moveDocuments(m, joined)
}

func lockDocuments(m *store.Mission) (_ *store.Mission, release func(), _ error) {
	release, err := documents.Lock(m)
	if err != nil {
		return nil, nil, err
	}
	if m, err = m.Store().Read(m.Name()); err != nil {
		release()
		return nil, nil, err
	}
	return m, release, nil
}

func documentsConflict(m *store.Mission, what string, commit git.OID, paths []string) error {
	dir := m.Store().DocumentsPath(m.Slug)
	return fault.New(fault.MergeConflict, "%s conflicts with the documents of %s in %s; merge it, resolve that, and commit", what, m.Slug, text.List(paths)).
		With(fault.Details{Paths: paths, Workspace: dir}).Try(m.Command("snapshot") + " && " + text.Command("git", "-C", dir, "merge", "--no-edit", string(commit)))
}

// moveDocuments keeps what the branch had.
func moveDocuments(m *store.Mission, commit git.OID) error {
	s := m.Store()
	_, tip := m.Home()
	if _, err := s.Update(m, Actor, func(tx *store.Tx) error { return tx.Keep(tip) }); err != nil {
		return err
	}
	moved, err := documents.MoveTo(m, commit)
	if err != nil || moved {
		return err
	}
	dir := s.DocumentsPath(m.Slug)
	return fault.New(fault.WorktreeDirty, "%s has uncommitted changes; finalize or commit them", dir).Try(text.Command("git", "-C", dir, "status"))
}

// SettleDocuments takes off a mission's own branch what has landed, so that its next request has only what is new.
func (l *Link) SettleDocuments(m *store.Mission) error {
	m, release, err := lockDocuments(m)
	if err != nil {
		return err
	}
	defer release()
	r := requests.Of(m).For(nil)
	if !m.HasOwnBranch() || r == nil || len(r.LandedHeads) == 0 {
		return nil
	}
	repo, target := l.s.Repo, l.Target.Tip
	_, tip := m.Home()
	fresh, err := repo.Commits(tip, append(slices.Clone(r.LandedHeads), target)...)
	if err != nil {
		return err
	}
	if len(fresh) == 0 {
		return documents.Retire(m, target)
	}
	all, err := repo.Commits(tip, target)
	if err != nil || len(all) == len(fresh) {
		return err
	}
	rebuilt, err := l.rebuildDocuments(m, r, fresh)
	if err != nil {
		return err
	}
	return moveDocuments(m, rebuilt)
}

func (l *Link) rebuildDocuments(m *store.Mission, r *requests.Request, fresh []*git.Commit) (git.OID, error) {
	repo, target := l.s.Repo, l.Target.Tip
	_, tip := m.Home()
	var common []git.OID
	for _, landed := range append(slices.Clone(r.LandedHeads), target) {
		bases, err := repo.MergeBases(tip, landed)
		if err != nil {
			return "", err
		}
		common = append(common, bases...)
	}
	base, err := workspace.CommonBase(m, common...)
	if err != nil {
		return "", err
	}
	merged, err := merging.New(m).Merge(git.Sides{Base: base, Ours: target, Theirs: tip})
	if err != nil {
		return "", err
	}
	if len(merged.Conflicts) > 0 {
		return "", documentsConflict(m, l.Target.Name, target, merged.Paths())
	}
	rebuilt, err := merging.Replay{Commits: history.WithoutMerges(fresh), Onto: target, Final: merged.Tree}.Run(repo)
	return cmp.Or(rebuilt, target), err
}

// documentsInTarget returns the first commit of the target that has all of the documents' change, or "".
func (g *reading) documentsInTarget(head git.OID) (string, error) {
	repo, target := g.s.Repo, g.Target.Tip
	at, err := history.Arrival(repo, target, head)
	if err != nil || at != "" {
		return string(at), err
	}
	changes, err := repo.Diff(g.growth.Base, head)
	if err != nil {
		return "", err
	}
	paths := git.Paths(changes)
	wanted, err := landed.Digest(repo, head, paths)
	if err != nil {
		return "", err
	}
	candidates, err := history.Since(repo, target, g.growth.Base, paths)
	if err != nil {
		return "", err
	}
	for _, commit := range candidates {
		digest, err := landed.Digest(repo, commit.ID, paths)
		if err != nil || digest == wanted {
			return string(commit.ID), err
		}
	}
	return "", nil
}

// planningOnRequest returns the planning work whose hand-in is on the documents' request.
func (g *reading) planningOnRequest(m *store.Mission) ([]*plan.WP, error) {
	var found []*plan.WP
	for _, wp := range m.Plan.Order() {
		st := m.Of(wp)
		reviewed := st.Reviewed()
		if !wp.IsPlanning() || !landing.IsHandedIn(st.State) || !g.s.Repo.Has(git.OID(reviewed.Commit)) {
			continue
		}
		change, err := history.Between(g.s.Project, git.OID(reviewed.Base), git.OID(reviewed.Commit))
		if err != nil {
			return nil, err
		}
		files, err := change.In(git.OID(g.now.Pushed))
		if err != nil {
			return nil, err
		}
		hasCommit, err := g.s.Repo.Contains(git.OID(g.now.Head), git.OID(reviewed.Commit))
		if err != nil {
			return nil, err
		}
		if hasCommit || files.All() { // the latter, if the branch has been rebuilt
			found = append(found, wp)
		}
	}
	return found, nil
}

// hearOfDocuments gives the verdicts on the documents to the planning work among them.
func (g *reading) hearOfDocuments(tx *store.Tx) error {
	heard, err := g.weighDocuments(tx, g.said)
	if err != nil {
		return err
	}
	return g.note(tx, heard)
}

func (g *reading) weighDocuments(tx *store.Tx, said forge.Feedback) (heard record.RequestChange, _ error) {
	planning, err := g.planningOnRequest(tx.Mission)
	if err != nil {
		return heard, err
	}
	work := feedback.Work{Head: g.now.Head, Heard: requests.Of(tx.Mission).For(nil).Heard}
	if len(planning) == 0 {
		outcome := feedback.Weigh(said, work)
		if outcome.Objection != "" {
			g.s.Note(fault.Warn(fault.RequestOpen, "%s need a change, says %s: %s", g.name(), g.now.URL, outcome.Objection))
		}
		return heard, nil
	}
	for _, wp := range planning {
		st := tx.Of(wp)
		changes := map[string]moves.Change{g.now.Head: changesOnRecord(st)[st.Reviewed().Commit]}
		if heard, err = g.weigh(tx, wp, said, work, changes); err != nil {
			return heard, err
		}
	}
	return heard, nil
}

func (g *reading) landDocuments(tx *store.Tx) error {
	heard, err := g.weighDocuments(tx, feedback.Approvals(g.said))
	if err != nil {
		return err
	}
	planning, err := g.planningOnRequest(tx.Mission)
	if err != nil {
		return err
	}
	for _, wp := range planning {
		g.finish(tx, wp, g.now.MergeCommit)
	}
	return g.note(tx, heard)
}
