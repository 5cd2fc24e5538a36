package merge

import (
	"context"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// site is a worktree in which work is built and tested, with its journal.
type site struct {
	j *journal
	// head is the result so far.
	head git.OID
	// verdicts has those so far, by a hash of the tree and the command that tested it.
	verdicts map[git.OID]verdict
	setUp    setUp
	// setUpFor is the commit that it was last set up on.
	setUpFor git.OID
	// onTest, if set, is told what is about to be tested.
	onTest func([]*item) error
}

// siteKind is what a site is for. A clone has at most one of each.
type siteKind struct{ folder, journal string }

var (
	// plainSite is the only one where a merge stops for a person. The queue has its own, so that this cannot hold it up.
	plainSite   = siteKind{folder: "merge", journal: places.MergeJournal}
	queueSite   = siteKind{folder: "queue", journal: places.QueueJournal}
	previewSite = siteKind{folder: "preview", journal: places.PreviewJournal}
)

// testsMany reports whether tests go on at the site after a run has failed.
func (k siteKind) testsMany() bool { return k == queueSite || k == submitSite }

func (k siteKind) path(s *store.Store) string {
	return filepath.Join(s.WorktreesFolder(), k.folder)
}

func newSite(j *journal) *site { return &site{j: j, verdicts: map[git.OID]verdict{}} }

// takeSite returns a site that begins afresh, in the worktree that an earlier command has left if there is one.
// What a person has done there is kept, under the given mission.
func takeSite(s *store.Store, kind siteKind, m *store.Mission) (*site, error) {
	j := &journal{kind: kind, MissionID: m.ID, Slug: m.Slug}
	earlier, _ := findJournal(s, kind) // a damaged one still names its worktree
	if earlier == nil {
		return newSite(j), nil
	}
	if err := earlier.rescue(s); err != nil {
		return nil, err
	}
	if earlier.worktree != nil && s.IsAnothers(earlier.worktree) { // it was set up for that one
		return newSite(j), earlier.discard(s)
	}
	j.worktree, j.CheckedOut = earlier.worktree, earlier.CheckedOut
	return newSite(j), nil
}

// clearSite removes one that no command is using.
func clearSite(s *store.Store, kind siteKind) (wasThere bool, _ error) {
	j, _ := findJournal(s, kind) // a damaged one goes all the same
	if j == nil {
		return false, clearHalfMade(s, kind)
	}
	if err := j.rescue(s); err != nil {
		return true, err
	}
	return true, j.discard(s)
}

// open makes sure of the merge worktree. It gets files only when git has to merge in it or a command has to run.
func (j *journal) open(s *store.Store, onto git.OID) (err error) {
	if j.worktree != nil && j.worktree.Exists() {
		return j.save()
	}
	if j.worktree != nil {
		if err := workspace.Remove(s, j.worktree); err != nil {
			return err
		}
	}
	j.CheckedOut = append(j.CheckedOut, onto)
	_, err = workspace.Add(s, j.kind.path(s), "", onto, func(w *git.Worktree) error {
		j.worktree = w
		return j.save()
	})
	return err
}

// checkOut puts a commit in the merge worktree.
func (g *merger) checkOut(commit git.OID) error {
	w := g.j.worktree
	g.j.CheckedOut = append(g.j.CheckedOut, commit)
	g.j.Conflict = nil
	g.j.Left = ""
	if err := g.j.save(); err != nil {
		return err
	}
	return workspace.Reset(g.s, w, commit)
}

// setUp is what has become of workspace.setup_command at a site.
type setUp int

const (
	notSetUp setUp = iota
	// warm holds for every later tree.
	warm
	// suspect has failed for some tree, and so has to be tried on each.
	suspect
)

// prepare checks a commit out. workspace.setup_command runs once for the site, unless it has
// failed, or has left files that git does not ignore, which the next checkout removes.
func (g *merger) prepare(ctx context.Context, commit git.OID) error {
	if err := g.checkOut(commit); err != nil {
		return err
	}
	w := g.j.worktree
	if g.setUp != warm {
		g.setUpFor = commit
	}
	if err := workspace.Setup(ctx, g.s, g.m, w, string(g.setUpFor)); err != nil {
		g.setUp = suspect
		return err
	}
	if g.setUp == warm || g.policy.Workspace.SetupCommand == "" {
		return nil
	}
	dirty, err := w.Dirty()
	if err != nil {
		return err
	}
	if len(dirty) > 0 {
		return files.Remove(w.GitDir, places.Setup)
	}
	if g.setUp == notSetUp {
		g.setUp = warm
	}
	return nil
}

func (j *journal) discard(s *store.Store) error {
	if j.worktree == nil {
		return clearHalfMade(s, j.kind)
	}
	if j.Conflict != nil { // its work package has been rejected or canceled since
		if err := j.rescue(s); err != nil {
			return err
		}
	}
	if err := j.keepResolutions(s); err != nil {
		return err
	}
	w := j.worktree
	j.worktree = nil
	return workspace.Remove(s, w)
}

// clearHalfMade removes a merge worktree that was killed before it got a journal.
func clearHalfMade(s *store.Store, kind siteKind) error {
	if w := s.FindWorktree(func(w *git.Worktree) bool { return w.Path == kind.path(s) && w.Branch == "" && !w.Populated() }); w != nil {
		return workspace.Remove(s, w)
	}
	return nil
}
