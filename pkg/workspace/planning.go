package workspace

import (
	"cmp"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/messages"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/wording"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/internal/trailer"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// The trailers that say which work package a commit came from.
const (
	MissionIDTrailer = trailer.MissionID
	WPIDTrailer      = trailer.WPID
)

// WithTrailers returns a commit message that names a mission and, unless it is
// nil, a work package, followed by any other trailers, and by a sign-off if the project asks for one.
func WithTrailers(message string, m *store.Mission, wp *plan.WP, others ...string) string {
	lines := []string{trailer.Mission + ": " + text.Line(m.Slug), MissionIDTrailer + ": " + m.ID}
	if wp != nil {
		lines = append(lines, trailer.WP+": "+string(wp.Code), WPIDTrailer+": "+string(wp.ID))
	}
	return messages.For(m).Signed(wording.WithTrailers(message, append(lines, others...)...))
}

// PlanningCommits returns the commits that git kitty commit made for a planning
// work package, oldest first.
func PlanningCommits(s *store.Store, m *store.Mission, wp *plan.WP) ([]*git.Commit, error) {
	start := m.Of(wp).Start
	_, tip := m.Home()
	if start == nil || tip == "" {
		return nil, nil
	}
	commits, err := s.Repo.Commits(tip, git.OID(start.Commit))
	return slices.DeleteFunc(commits, func(c *git.Commit) bool {
		return len(c.Parents) != 1 || c.Trailer(WPIDTrailer) != string(wp.ID)
	}), err
}

// planningChange is made of the work package's own commits, among whatever else
// happened on the target. Its base is its tip with those files as they were.
func planningChange(s *store.Store, m *store.Mission, wp *plan.WP) (*Change, error) {
	commits, err := PlanningCommits(s, m, wp)
	if err != nil || len(commits) == 0 {
		if r := cmp.Or(m.Of(wp).HandIn, &status.Revision{}); err == nil && r.Commit != "" {
			return Recorded(s, wp, r) // the target here does not have them yet
		}
		return &Change{}, err
	}
	before := map[string]git.Entry{}
	for _, c := range slices.Backward(commits) {
		changes, err := s.Repo.Diff(c.Parents[0], c.ID)
		if err == nil && len(changes) == 0 {
			changes, err = Unclaimed(s, m, wp, c.ID)
		}
		if err != nil {
			return nil, err
		}
		for _, change := range changes {
			before[change.Path] = change.Old
		}
	}
	last := commits[len(commits)-1]
	c := &Change{Tip: last.ID}
	tree, err := s.Repo.EditTree(last.ID, before)
	if err == nil {
		c.Base, err = s.Repo.WriteCommit(tree, "The files of a planning work package, before it", last.Time, commits[0].Parents[0])
	}
	if err == nil {
		c.Files, err = s.Repo.Diff(c.Base, c.Tip)
	}
	return c, err
}

// Unclaimed returns how a planning work package's own files changed between its
// start and a commit. If that was done with plain git commit, an empty commit
// with its trailer makes those changes its own.
func Unclaimed(s *store.Store, m *store.Mission, wp *plan.WP, commit git.OID) ([]git.Change, error) {
	start := m.Of(wp).Start
	if start == nil || !s.Repo.Has(git.OID(start.Commit)) {
		return nil, nil
	}
	changes, err := s.Repo.Diff(git.OID(start.Commit), commit)
	scope := m.Plan.Scope(wp, m.Board, nil)
	return slices.DeleteFunc(changes, func(c git.Change) bool { return !scope.Owns(c.Path) }), err
}

// DirtyOwned returns the uncommitted paths that a work package owns. For
// planning work, which shares its checkout, those are the only ones that matter.
func (ws *Workspace) DirtyOwned(m *store.Mission, wp *plan.WP, shared []string) ([]string, error) {
	if ws.Worktree == nil {
		return nil, nil
	}
	dirty, err := ws.Worktree.Dirty()
	scope := m.Plan.Scope(wp, m.Board, shared)
	return slices.DeleteFunc(dirty, func(path string) bool {
		return !scope.Owns(path) && (wp.IsPlanning() || !scope.Allows(path))
	}), err
}
