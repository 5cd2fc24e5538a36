package merge

import (
	"maps"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// leave notes what is in the worktree, before a person gets to see it.
func (j *journal) leave() (err error) {
	if j.worktree == nil {
		return nil
	}
	j.Stopped = true
	if j.Conflict == nil && j.worktree.Populated() {
		if j.Left, err = j.worktree.Snapshot(); err != nil {
			return err
		}
	}
	return j.save()
}

// edited returns a commit with what a person has done in the worktree, or "" if they did nothing.
func (j *journal) edited(s *store.Store) (git.OID, error) {
	w := j.worktree
	if w == nil || j.MissionID == "" || !w.Exists() || !w.Populated() {
		return "", nil
	}
	head, _ := w.Head() // an unreadable HEAD is nobody's work
	if !s.Repo.Has(head) {
		return "", nil
	}
	hasEdits, err := j.hasUncommittedEdits(s, head)
	if err != nil {
		return "", err
	}
	if hasEdits {
		return j.snapshot(s)
	}
	if slices.Contains(j.CheckedOut, head) {
		return "", nil
	}
	return head, nil
}

func (j *journal) hasUncommittedEdits(s *store.Store, head git.OID) (bool, error) {
	if j.Left == "" && j.Conflict == nil {
		// The merge was killed, so we do not know how it left the files. What we change is always staged.
		edited, untracked, err := j.worktree.Unstaged()
		return len(edited)+len(untracked) > 0, err
	}
	now, err := j.worktree.Snapshot()
	if err != nil {
		return false, err
	}
	committed, err := s.Repo.Tree(head)
	return now != j.Left && now != committed, err
}

func (j *journal) snapshot(s *store.Store) (git.OID, error) {
	head, err := j.worktree.Head()
	if err != nil {
		return "", err
	}
	files, err := j.worktree.Snapshot()
	if err != nil {
		return "", err
	}
	return s.Repo.WriteCommit(files, "Uncommitted work in the merge worktree", s.Now(), head)
}

// keep protects a commit from git gc.
func (j *journal) keep(s *store.Store, commit git.OID) error {
	_, err := s.UpdateNamed(store.Name{Slug: j.Slug, ID: j.MissionID}, "", func(tx *store.Tx) error { return tx.Keep(commit) })
	return err
}

// keepAll saves all that is in the worktree as a commit.
func (j *journal) keepAll(s *store.Store) (git.OID, error) {
	saved, err := j.snapshot(s)
	if err != nil {
		return "", err
	}
	return saved, j.keep(s, saved)
}

// rescue keeps and names what a person has done in the worktree, since only approved work may land.
func (j *journal) rescue(s *store.Store) error {
	saved, err := j.edited(s)
	if err != nil {
		return err
	}
	if saved != "" {
		if err := j.keep(s, saved); err != nil {
			return err
		}
		s.Note(fault.Warn(fault.WorkSaved, "the work in %s has no approval and does not land; it is kept as commit %s, to be made part of a work package", j.worktree.Path, saved.Short()))
	}
	j.Left = ""
	j.Conflict = nil
	return nil
}

// keepResolutions keeps and names the resolutions that have not landed, before the journal goes.
func (j *journal) keepResolutions(s *store.Store) error {
	for _, approved := range slices.Sorted(maps.Keys(j.Resolutions)) {
		hasLanded := slices.ContainsFunc(j.Resolved, func(r Resolution) bool {
			return r.Commit != "" && (r.Approved == string(approved) || r.Approved == "")
		})
		if hasLanded {
			continue
		}
		result := j.Resolutions[approved].Result
		if err := j.keep(s, result); err != nil {
			return err
		}
		s.Note(fault.Warn(fault.WorkSaved, "a conflict was resolved in this merge, and that has not landed; it is kept as commit %s", result.Short()))
	}
	return nil
}
