package doctor

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/project"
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
		note(filepath.Join(w.GitDir, "index.lock"), project.IsOurs(w))
		note(filepath.Join(w.GitDir, "HEAD.lock"), project.IsOurs(w))
		note(filepath.Join(common, "refs/heads", w.Branch+".lock"), project.IsOurs(w))
	}
	note(filepath.Join(common, "packed-refs.lock"), false)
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

// abandoned reports whether a lock stays for a moment, with no other git at work
// in the repository. Where processes cannot be listed, it has to be old instead.
func (d *doctor) abandoned(lock string) bool {
	const moment, old = time.Second, 10 * time.Minute
	info, err := os.Stat(lock)
	if err != nil {
		return false
	}
	processes, _ := filepath.Glob("/proc/[0-9]*") // the pattern is well formed
	if processes == nil {
		return time.Since(info.ModTime()) > old
	}
	if slices.ContainsFunc(processes, d.mayHoldLocks) {
		return false
	}
	time.Sleep(min(moment-time.Since(info.ModTime()), moment))
	now, err := os.Stat(lock)
	return err == nil && now.ModTime().Equal(info.ModTime())
}

// waiting matches the command lines of ours that run for hours. They hold no
// lock for more than a moment, except through a git that is a process of its own.
var waiting = regexp.MustCompile(`kitty[-\x00](dashboard|mcp|run|status)\x00`)

// mayHoldLocks reports whether a folder of /proc is that of another git in this repository.
func (d *doctor) mayHoldLocks(process string) bool {
	name, _ := os.ReadFile(filepath.Join(process, "comm")) // it may have ended
	line, _ := os.ReadFile(filepath.Join(process, "cmdline"))
	cwd, _ := os.Readlink(filepath.Join(process, "cwd"))
	pid, _ := strconv.Atoi(filepath.Base(process))
	in := func(place string) bool { return strings.HasPrefix(cwd+"/", place+"/") }
	return strings.HasPrefix(string(name), "git") && !waiting.Match(line) && pid != os.Getpid() && pid != os.Getppid() &&
		(in(d.s.Repo.CommonDir) || slices.ContainsFunc(d.s.Worktrees(), func(w *git.Worktree) bool { return in(w.Path) }))
}

// tokens finds the damaged ones. Each is made again when it is next resolved.
func (d *doctor) tokens() (found []Finding, _ error) {
	for file, err := range binding.Damaged(d.s) {
		found = append(found, finding(err, func() error { return os.Remove(file) }))
	}
	return found, nil
}
