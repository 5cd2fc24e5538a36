package merge

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/lock"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// journal is a merge in progress. It lives in the merge worktree's git
// directory, so the two come and go together.
type journal struct {
	MissionID string `json:"mission_id"`
	Slug      string `json:"mission_slug"`
	// Target is a preview's.
	Target string `json:"target_branch,omitempty"`
	options
	// Steps is what has been built; a step is reused when the same is asked for again.
	Steps []step `json:"steps,omitempty"`
	// Resolutions holds the steps whose conflicts a person settled, by approved commit.
	Resolutions map[git.OID]step `json:"resolutions,omitempty"`
	Resolved    []Resolution     `json:"resolved,omitempty"`
	Conflict    *stop            `json:"conflict,omitempty"`
	// CheckedOut is the commits that we have put in the worktree.
	CheckedOut []git.OID `json:"checked_out,omitempty"`
	// Left is the worktree's files as a failed run left them, to tell a person's edits from ours and a test's litter.
	Left git.OID `json:"left,omitempty"`
	// Stopped is set once a run has failed, and left the merge for its person.
	Stopped bool `json:"stopped,omitempty"`
	// Tested is the commit that passed, and the command that it passed.
	Tested string `json:"tested,omitempty"`
	// Landing is the commit that the target is about to move to, and Landed what is in it.
	Landing git.OID       `json:"landing,omitempty"`
	Landed  []status.Code `json:"landed,omitempty"`

	kind     siteKind
	worktree *git.Worktree
}

// step is one work package's change, applied to one commit.
type step struct {
	order
	Result git.OID `json:"result"`
	// Automatic is the files that a rule merged.
	Automatic []record.RuledFile `json:"automatic,omitempty"`
	// ResolvedIn is the approved commit of later work whose resolution it has, if any.
	ResolvedIn git.OID `json:"resolved_in,omitempty"`
}

// order is all that decides a step's result.
type order struct {
	WP       status.ID `json:"wp"`
	Approved git.OID   `json:"approved"`
	Onto     git.OID   `json:"onto"`
	Strategy string    `json:"strategy"`
}

// findJournal returns nil if no merge is unfinished. A damaged journal comes
// back empty, with an error, so that it can still be discarded.
func findJournal(s *store.Store, kind siteKind) (*journal, error) {
	w := s.FindWorktree(func(w *git.Worktree) bool { return files.Exists(filepath.Join(w.GitDir, kind.journal)) })
	if w == nil {
		return nil, nil
	}
	file := filepath.Join(w.GitDir, kind.journal)
	j := &journal{kind: kind, worktree: w}
	data, err := files.Read(file)
	if err != nil || json.Unmarshal(data, j) != nil || j.MissionID == "" {
		return &journal{kind: kind, worktree: w}, fault.InFile(fault.MergeInProgress, file, 0, "the record of an unfinished merge cannot be read").Try("git kitty merge --abort")
	}
	if !w.Exists() || !w.Populated() {
		j.Conflict = nil // its files are gone, so it will be met again
	}
	return j, nil
}

// Abandoned returns the error that names the clone's unfinished merge, unless a
// process is at work on it. It is disposable if no person has worked in it.
func Abandoned(s *store.Store) (disposable bool, _ error) {
	j, err := findJournal(s, plainSite)
	if j == nil {
		return false, nil
	}
	release, isIdle, _ := lock.Try(s.Repo.CommonDir, lockName) // if it cannot be taken, it may be running
	if !isIdle {
		return false, nil
	}
	release()
	if err != nil {
		return false, err
	}
	return j.isDisposable(s), j.inProgress()
}

// isDisposable reports whether no person has worked in the merge.
func (j *journal) isDisposable(s *store.Store) bool {
	edited, err := j.edited(s)
	return j.Conflict == nil && len(j.Resolutions) == 0 && edited == "" && err == nil
}

// wasCutShort reports whether the merge died, and never stopped for a person.
func (j *journal) wasCutShort(s *store.Store) bool { return !j.waitsForPerson() && j.isDisposable(s) }

// waitsForPerson reports whether the merge has stopped, or its journal is damaged.
func (j *journal) waitsForPerson() bool {
	return j.MissionID == "" || j.Stopped || j.Left != "" || j.Conflict != nil || len(j.Resolutions) > 0
}

func (j *journal) inProgress() error {
	e := fault.New(fault.MergeInProgress, "the %s of %s is unfinished in %s; go on with git kitty merge --resume, or drop it with git kitty merge --abort", j.noun(), j.Slug, j.worktree.Path).
		With(fault.Details{Mission: j.Slug, Workspace: j.worktree.Path})
	if j.Conflict != nil {
		e.WP, e.Paths = string(j.Conflict.Code), j.Conflict.Paths
		return e.Try("git kitty merge --resume")
	}
	return e.Try("git kitty merge --abort")
}

// save does nothing until the site has a worktree.
func (j *journal) save() error {
	if j.worktree == nil {
		return nil
	}
	return files.WriteJSON(j.worktree.GitDir, j.kind.journal, j)
}

func (o options) noun() string {
	if o.Strategy == reverting {
		return "revert"
	}
	return "merge"
}

// forgetBorrowed drops the steps that have the resolution of work which is not among the items.
func (j *journal) forgetBorrowed(items []*item) {
	j.Steps = slices.DeleteFunc(j.Steps, func(s step) bool {
		return s.ResolvedIn != "" && !slices.ContainsFunc(items, func(it *item) bool { return it.change != nil && it.change.Tip == s.ResolvedIn })
	})
}
