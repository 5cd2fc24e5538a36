package workspace

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/requests"
	"github.com/git-kitty/git-kitty/pkg/internal/speckitty"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Change is what a work package did: the difference between its tip and its
// base, the merge of its inputs. Merging the target into a lane adds nothing to
// it, and an edit hidden in a merge commit does.
type Change struct {
	Base, Tip git.OID
	Files     []git.Change
	// Contested holds the paths on which the inputs conflict. The work package
	// had to settle those, whoever owns them.
	Contested []string
}

// contestedKey is the trailer under which a base commit lists each contested path.
const contestedKey = "Kitty-Contested: "

// Git returns the change as an event records it.
func (c *Change) Git() *status.Git { return &status.Git{Commit: string(c.Tip), Base: string(c.Base)} }

// Current returns the work package's change as it stands in its workspace. In a
// clone that lacks the lane, or is behind on it, that is what was handed in.
func Current(s *store.Store, m *store.Mission, wp *plan.WP) (*Change, error) {
	if wp.IsPlanning() {
		return planningChange(s, m, wp)
	}
	ws, err := Resolve(s, m, wp)
	if err != nil {
		return nil, err
	}
	st := m.Of(wp)
	onRecord, err := isAsRecorded(m, wp, ws)
	if err != nil {
		return nil, err
	}
	if onRecord {
		return Recorded(s, wp, st.Reviewed())
	}
	laneIsAnothers := st.StartedAt == "" && len(lanes.StartedMates(m, wp)) > 0
	tip, err := ws.tipOrFetched(m, wp)
	if err != nil {
		return nil, err
	}
	if tip == "" || laneIsAnothers {
		return &Change{}, nil
	}
	return ChangeAt(s, m, wp, tip)
}

// isAsRecorded reports whether a work package's change is the one that was handed in, whatever its lane has.
func isAsRecorded(m *store.Mission, wp *plan.WP, ws *Workspace) (bool, error) {
	st, repo := m.Of(wp), m.Store().Repo
	reviewed := git.OID(st.Reviewed().Commit)
	switch {
	case reviewed == "", st.State == status.InProgress:
		return false, nil
	case st.StandsFor(string(ws.Tip)), st.State == status.Done:
		return true, nil
	case ws.Tip == "", !repo.Has(reviewed): // it was written in another clone
		return true, nil
	case lanes.Successor(m, wp) != nil:
		return true, nil
	case ws.Worktree != nil: // somebody has worked on since
		return false, nil
	}
	return repo.Contains(reviewed, ws.Tip) // this clone's copy of the lane is behind
}

// Recorded returns the change that was handed in or judged.
func Recorded(s *store.Store, wp *plan.WP, r *status.Revision) (*Change, error) {
	c := &Change{Base: git.OID(r.Base), Tip: git.OID(r.Commit)}
	if !s.Repo.Has(c.Tip) || !s.Repo.Has(c.Base) {
		return nil, missing(string(wp.Code), c.Tip)
	}
	base, err := s.Repo.Commit(c.Base)
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(base.Message) {
		if quoted, ok := strings.CutPrefix(strings.TrimSpace(line), contestedKey); ok && base.Synthetic() {
			path, _ := strconv.Unquote(quoted) // we quoted it
			c.Contested = append(c.Contested, path)
		}
	}
	c.Files, err = s.Repo.Diff(c.Base, c.Tip)
	return c, err
}

func missing(name string, commit git.OID) error {
	return fault.New(fault.CommitMissing, "this clone does not have the commit %s of %s; it is in the clone where that work was done", commit.Short(), name).
		With(fault.Details{WP: name}).Try("git kitty sync")
}

// ChangeAt returns the change of code work at a commit. merging names the
// commits that are about to be merged into it, if any.
func ChangeAt(s *store.Store, m *store.Mission, wp *plan.WP, tip git.OID, merging ...git.OID) (*Change, error) {
	if err := m.NeedTarget(); err != nil {
		return nil, err
	}
	approved, err := inputs(s, m, wp)
	if err != nil {
		return nil, err
	}
	return changeOver(m, wp, approved, append([]git.OID{tip}, merging...))
}

// changeOver is ChangeAt for inputs that are known. The tips after the first are being merged into it.
func changeOver(m *store.Mission, wp *plan.WP, approved []input, tips []git.OID) (*Change, error) {
	s, tip, merging := m.Store(), tips[0], tips[1:]
	all, err := anchors(s, m, wp, tips)
	if err != nil {
		return nil, err
	}
	if len(all) == 0 {
		return nil, unrelated(m, wp, tip)
	}
	taken, err := takenIn(m, wp, approved, tips)
	if err != nil {
		return nil, err
	}
	f, err := foldAll(m, append(all, taken...))
	if err != nil {
		return nil, err
	}
	if err := f.followLane(tip); err != nil {
		return nil, err
	}
	c := &Change{Tip: tip, Contested: f.contested}
	if len(merging) > 0 { // the commit that will give those their order is about to be made
		for _, file := range f.automatic {
			c.Contested = append(c.Contested, file.Path)
		}
	}
	if err := dropBookkeeping(m, f, tip); err != nil {
		return nil, err
	}
	if c.Base = f.result; !f.exact {
		if c.Base, err = writeBase(s.Repo, f, c.Contested); err != nil {
			return nil, err
		}
	}
	c.Files, err = s.Repo.Diff(c.Base, tip)
	return c, err
}

// writeBase stores a base that is no commit yet. It is dated by its parents, so
// that it is the same in every clone and a walk by date still finds them.
func writeBase(repo *git.Repo, f *fold, contested []string) (git.OID, error) {
	message, when := "The merge of a work package's inputs\n", time.Time{}
	for _, path := range contested {
		message += "\n" + contestedKey + strconv.Quote(path)
	}
	for _, id := range f.held {
		parent, err := repo.Commit(id)
		if err != nil {
			return "", err
		}
		if parent.Time.After(when) {
			when = parent.Time
		}
	}
	return repo.WriteCommit(f.result, message, when, f.held...)
}

// takenIn returns the other work packages' changes that the tips hold. That is
// the approved one where they have it, and else the one that implement brought
// in: its work package may have been reopened or canceled, or the lane rebased.
func takenIn(m *store.Mission, wp *plan.WP, approved []input, tips []git.OID) ([]input, error) {
	s := m.Store()
	var taken []input
	for _, r := range cmp.Or(m.Of(wp).Start, &status.Git{}).Inputs {
		held, err := versionIn(m, tips, approved, r)
		if err != nil {
			return nil, err
		}
		taken = append(taken, held...)
	}
	for _, in := range approved {
		if in.base == "" || in.isMoving { // a branch of Spec Kitty's or a task, which may have moved on
			bases, err := s.Repo.MergeBases(tips[0], in.commit)
			if err != nil {
				return nil, err
			}
			for _, base := range bases {
				taken = append(taken, input{wp: in.wp, commit: base})
			}
		}
		held, err := in.isAncestorOf(s.Repo, tips)
		if err != nil {
			return nil, err
		}
		if held {
			taken = append(taken, in)
		}
	}
	unrecorded, err := reopenedMeanwhile(m, wp, tips)
	if err != nil {
		return nil, err
	}
	fromRequests, err := takenFromRequests(m, wp, tips[0])
	return slices.Concat(taken, unrecorded, fromRequests), err
}

// takenFromRequests returns what a tip has of the open pull requests beneath it. A forge's
// "Update branch" brings in their latest commits, whether or not those are approved.
func takenFromRequests(m *store.Mission, wp *plan.WP, tip git.OID) ([]input, error) {
	var taken []input
	for id, r := range requests.Of(m) {
		lower := m.Plan.ByID(id)
		if lower == nil || !r.IsOpen() || m.Of(lower).State.Final() || !lanes.MayBuildOn(m, wp, lower) {
			continue
		}
		bases, err := m.Store().Repo.MergeBases(tip, git.OID(r.Head))
		if err != nil {
			return nil, err
		}
		taken = append(taken, asInputs(bases)...)
	}
	slices.SortFunc(taken, func(a, b input) int { return cmp.Compare(a.commit, b.commit) })
	return taken, nil
}

// dropBookkeeping counts the copies that Spec Kitty kept on its branches as part
// of the base, so that they neither break ownership nor land.
func dropBookkeeping(m *store.Mission, f *fold, tip git.OID) error {
	repo := m.Store().Repo
	copies, err := speckitty.CopiesBetween(repo, m.Plan, m.Board, f.result, tip)
	if err != nil || len(copies) == 0 {
		return err
	}
	f.exact = false
	f.result, err = repo.Take(f.result, tip, copies)
	return err
}
