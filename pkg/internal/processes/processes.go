// Package processes says which other programs are at work in a folder, and ends those that a command has started.
package processes

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shirou/gopsutil/v4/process"
)

// Process is a running program.
type Process struct {
	ID int32
	// Dir is its working folder.
	Dir string
}

// List is the processes that were running at one moment.
type List []Process

// Others lists the processes whose working folders we may see, without this one and those that started it.
func Others() (List, error) {
	ids, err := process.Pids()
	if err != nil {
		return nil, fmt.Errorf("list the running programs: %w", err)
	}
	own := lineage()
	var others List
	for _, id := range ids {
		dir, err := handle(id).Cwd() // this fails for one that has ended, or is another user's
		if err == nil && !slices.Contains(own, id) {
			others = append(others, Process{ID: id, Dir: dir})
		}
	}
	return others, nil
}

// lineage returns this process, its parent, and so on up.
func lineage() []int32 {
	var ids []int32
	for id := int32(os.Getpid()); id > 0 && !slices.Contains(ids, id); {
		ids = append(ids, id)
		id, _ = handle(id).Ppid() // the line ends where it cannot be read
	}
	return ids
}

// handle skips the checks of process.NewProcess, which would make a listing ten times slower.
func handle(id int32) *process.Process { return &process.Process{Pid: id} }

// In returns those whose working folder is one of the given ones, or lies under one.
func (l List) In(dirs ...string) List {
	dirs = resolve(dirs)
	return l.Where(func(p Process) bool {
		return slices.ContainsFunc(dirs, func(dir string) bool { return strings.HasPrefix(p.Dir+"/", dir+"/") })
	})
}

// At returns those whose working folder is one of the given ones.
func (l List) At(dirs ...string) List {
	dirs = resolve(dirs)
	return l.Where(func(p Process) bool { return slices.Contains(dirs, p.Dir) })
}

// resolve returns the folders that exist, by their paths without links.
func resolve(dirs []string) []string {
	var resolved []string
	for _, dir := range dirs {
		path, err := filepath.EvalSymlinks(dir)
		if err == nil {
			resolved = append(resolved, path)
		}
	}
	return resolved
}

// Where returns those that fit.
func (l List) Where(fits func(Process) bool) List {
	return slices.DeleteFunc(slices.Clone(l), func(p Process) bool { return !fits(p) })
}

// Names returns each as a person would look for it, such as "bash (process 4711)".
func (l List) Names() []string {
	var names []string
	for _, p := range l {
		name, _ := handle(p.ID).Name() // the number is enough
		names = append(names, fmt.Sprintf("%s (process %d)", name, p.ID))
	}
	return names
}

// Running reports whether the process is still there. One that has ended has
// no working folder, even while its parent has yet to collect it.
func (p Process) Running() bool {
	_, err := handle(p.ID).Cwd()
	return err == nil
}

// MayHoldGitLocks reports whether the process is a git that may keep one of git's lock files.
func (p Process) MayHoldGitLocks() bool {
	args, _ := handle(p.ID).CmdlineSlice() // one that has ended has none
	return takesGitLocks(args)
}

// lockless is the git commands that may run for hours, and hold no lock for
// more than a moment except through another git, which is a process of its own.
var lockless = []string{"kitty", "log", "show", "diff", "blame", "grep", "cat-file", "fsmonitor--daemon"}

func takesGitLocks(args []string) bool {
	if len(args) == 0 {
		return false
	}
	program := filepath.Base(args[0])
	if program != "git" {
		verb, isGit := strings.CutPrefix(program, "git-")
		return isGit && !strings.HasPrefix(verb, "kitty") && !slices.Contains(lockless, verb)
	}
	for i := 1; i < len(args); i++ {
		switch {
		case args[i] == "-c", args[i] == "-C":
			i++
		case !strings.HasPrefix(args[i], "-"):
			return !slices.Contains(lockless, args[i])
		}
	}
	return false
}
