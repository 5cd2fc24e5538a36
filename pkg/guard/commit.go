package guard

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/speckitty"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// Commit holds what is staged in the current worktree to the manifest of the
// work package that is bound to it. merging names the commits of a merge that
// git has not yet recorded in the worktree.
func Commit(s *store.Store, merging []git.OID) error {
	here := s.Repo.Here()
	token, err := binding.Bound(here)
	if err != nil || token == nil {
		return err
	}
	// git lists the staged files while we read the mission and its policy.
	var staged []git.Change
	listed := make(chan error, 1)
	go func() {
		var err error
		staged, err = here.Staged("")
		listed <- err
	}()
	j, err := judgeOfLane(s, token, here)
	err = cmp.Or(<-listed, err)
	if err != nil {
		return err
	}
	m, wp := j.m, j.wp
	if state := m.Of(wp).State; state.Satisfies() || state == status.Canceled {
		s.Note(fault.Warn(fault.ApprovalStale, "%s is %s, so this commit will not land as things stand", wp.Code, state))
	}
	merging = append(merging, here.MergeHeads()...)
	if len(merging) == 0 {
		j.noteTrespass(staged)
	}
	if len(merging) > 0 || len(j.outside(staged, nil)) > 0 {
		if err := j.againstBase(here, staged, merging); err != nil {
			return err
		}
	}
	return checkWriter(m, wp)
}

// judgeOfLane returns the judge of what is committed in a bound worktree.
func judgeOfLane(s *store.Store, token *binding.Token, here *git.Worktree) (*judge, error) {
	m, err := token.Mission(s)
	if err != nil {
		return nil, err
	}
	wp := m.Plan.ByID(token.WP)
	if wp == nil {
		return nil, fault.New(fault.ContextStale, "this worktree was for %s, which is no longer in the plan", token.Code)
	}
	if err := checkBranch(m, wp, here); err != nil {
		return nil, err
	}
	var replayed []*plan.WP
	if here.Rebasing { // its dependencies' commits are replayed too
		replayed = slices.AppendSeq(m.Plan.InLane(wp.Lane), maps.Keys(m.Plan.Upstream(wp)))
	}
	return newJudge(s, m, wp, replayed)
}

// checkBranch keeps a lane's worktree from committing past the review: on the target, or on another lane.
func checkBranch(m *store.Mission, wp *plan.WP, here *git.Worktree) error {
	isGuarded := here.Branch == m.Plan.Target || strings.HasPrefix(here.Branch, places.LaneBranches)
	if !isGuarded || wp.IsPlanning() || m.Of(wp).State.Final() {
		return nil
	}
	own, err := lanes.BranchOf(m, wp)
	if err != nil || here.Branch == own.Name {
		return err
	}
	return fault.New(fault.WorkspaceUnusable, "this worktree is for %s, but it is on %s, where a commit would have no review; go back to its own branch", wp.Code, here.Branch).
		With(fault.Details{WP: string(wp.Code), Workspace: here.Path}).Try(text.Command("git", "-C", here.Path, "switch", own.Name))
}

// checkWriter holds a plain git commit by a named agent to the rule that git kitty commit has applied already.
func checkWriter(m *store.Mission, wp *plan.WP) error {
	who := situation.Named("", "")
	if !who.Named || git.StartedByUs() {
		return nil
	}
	return ruling.Write(m, wp, who, false)
}

// againstBase is the exact check. A path may be staged as the work package's
// inputs have it: that is how the target is merged in, and how a slip is undone.
func (j *judge) againstBase(here *git.Worktree, staged []git.Change, merging []git.OID) error {
	head, err := here.Head()
	if err != nil {
		return err
	}
	change, err := workspace.ChangeAt(j.s, j.m, j.wp, head, merging...)
	if err != nil {
		return err
	}
	own, err := here.Staged(change.Base)
	if err != nil {
		return err
	}
	paths := j.outside(own, change.Contested)
	if len(merging) > 0 {
		if speckitty.Began(j.m.Plan, j.m.Board) { // a merge is judged as a whole, with the bookkeeping of either side
			paths = slices.DeleteFunc(paths, func(path string) bool {
				return speckitty.IsCopy(j.m.Plan, path) || speckitty.IsRecord(j.m.Plan, j.m.Board, path)
			})
		}
		return j.verdict(paths, j.restore(change.Base, paths, "--staged", "--worktree"))
	}
	stagedPaths := git.Paths(staged)
	slices.Sort(stagedPaths)
	paths = slices.DeleteFunc(paths, func(path string) bool {
		_, found := slices.BinarySearch(stagedPaths, path)
		return !found
	})
	return j.verdict(paths, j.restore(head, paths, "--staged"))
}
