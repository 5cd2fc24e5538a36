package doctor

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/processes"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// lockFiles finds git's locks that no process holds. Only those on our refs and
// in our worktrees can be known to be ours, so the others are left to the user.
func (d *doctor) lockFiles() (found []Finding, _ error) {
	common := d.s.Repo.CommonDir
	ours := map[string]bool{}
	note := func(path string, isOurs bool) {
		if _, err := os.Stat(path); err == nil && strings.HasSuffix(path, ".lock") {
			ours[path] = isOurs
		}
	}
	for _, dir := range []string{places.Refs, git.BranchRef(places.Branches)} {
		_ = filepath.WalkDir(filepath.Join(common, dir), func(path string, _ fs.DirEntry, _ error) error { // neither need exist
			note(path, true)
			return nil
		})
	}
	for _, w := range d.s.Worktrees() {
		if w.Interrupted() { // that finding covers its locks
			continue
		}
		note(filepath.Join(w.GitDir, "index.lock"), workspace.Ours(d.s, w))
		note(filepath.Join(w.GitDir, "HEAD.lock"), workspace.Ours(d.s, w))
		note(filepath.Join(w.GitDir, places.ReftableLock), workspace.Ours(d.s, w))
		note(filepath.Join(common, "refs/heads", w.Branch+".lock"), workspace.Ours(d.s, w))
	}
	note(filepath.Join(common, "packed-refs.lock"), false)
	note(filepath.Join(common, places.ReftableLock), false)
	note(filepath.Join(common, "config.lock"), false)
	for path, isOurs := range ours {
		if !d.abandoned(path) {
			continue
		}
		e := fault.InFile(fault.LockLeft, path, 0, "is a lock that no running git holds")
		if isOurs {
			found = append(found, finding(e, func() error { return os.Remove(path) }))
		} else {
			found = append(found, finding(e.Try(text.Command("rm", path)), nil))
		}
	}
	slices.SortFunc(found, func(a, b Finding) int { return strings.Compare(a.File, b.File) })
	return found, nil
}

// abandoned reports whether a lock stays for a moment, with no other git at work in the repository.
func (d *doctor) abandoned(lock string) bool {
	const moment = time.Second
	info, err := os.Stat(lock)
	if err != nil {
		return false
	}
	dirs := []string{d.s.Repo.CommonDir}
	for _, w := range d.s.Worktrees() {
		dirs = append(dirs, w.Path)
	}
	others, err := processes.Others()
	if err != nil || slices.ContainsFunc(others.In(dirs...), processes.Process.MayHoldGitLocks) {
		return false
	}
	time.Sleep(min(moment-time.Since(info.ModTime()), moment))
	now, err := os.Stat(lock)
	return err == nil && now.ModTime().Equal(info.ModTime())
}

// interrupted finds the checkouts in which a command of ours was killed.
func (d *doctor) interrupted() (found []Finding, _ error) {
	for _, w := range d.s.Worktrees() {
		if w.Interrupted() {
			e := fault.New(fault.Interrupted, "a git kitty command was cut short while it changed %s; --fix undoes what it half did, and leaves your edits", w.Path)
			found = append(found, finding(e.With(fault.Details{Workspace: w.Path}), w.Recover))
		}
	}
	return found, nil
}

// tokens finds the damaged ones. Each is made again when it is next resolved.
func (d *doctor) tokens() (found []Finding, _ error) {
	for file, err := range binding.Damaged(d.s) {
		found = append(found, finding(err, func() error { return os.Remove(file) }))
	}
	return found, nil
}
