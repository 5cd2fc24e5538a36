package oracle

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// observation is where the marks are at one moment.
type observation struct {
	// target is the commit at the target's tip.
	target string
	// anywhere is the marks in any file, or in any commit that a ref or a worktree reaches.
	anywhere marks
}

// observe returns the present observation, and makes it if something has changed since the last.
func (w *world) observe() *observation {
	if w.seen != nil {
		return w.seen
	}
	o := &observation{anywhere: w.marksOnDisk()}
	var commits []string
	args := []string{"log", "--format=%H %D", "--decorate-refs=refs/heads/" + target, "--ignore-missing", "--single-worktree", "--exclude=refs/kitty/missions/*", "--all"}
	log := w.repo.Git(append(args, w.worktreeHeads()...)...)
	for line := range strings.Lines(log) {
		commit, branch, _ := strings.Cut(strings.TrimSpace(line), " ")
		commits = append(commits, commit)
		if branch != "" {
			o.target = commit
		}
	}
	w.search(commits)
	for _, commit := range commits {
		o.anywhere.add(w.commits[commit])
	}
	w.everLanded.add(w.commits[o.target])
	w.seen = o
	return o
}

// previewFolder is where a preview is. It is made to be thrown away, so what it shows counts as no copy.
const previewFolder = "preview"

// worktreeHeads names the HEAD of each linked worktree, but for the preview's.
func (w *world) worktreeHeads() []string {
	folders, _ := os.ReadDir(w.repo.Path(".git/worktrees")) // there may be none
	var heads []string
	for _, folder := range folders {
		if folder.Name() != previewFolder {
			heads = append(heads, "worktrees/"+folder.Name()+"/HEAD")
		}
	}
	return heads
}

// landed returns the marks that the target has now.
func (w *world) landed() marks { return w.marksIn(w.observe().target) }

// marksIn returns the marks in a commit's files.
func (w *world) marksIn(commit string) marks {
	w.search([]string{commit})
	return w.commits[commit]
}

// search finds the marks of those commits that have not been searched before.
func (w *world) search(commits []string) {
	args := []string{"grep", "-o", "-E", markPattern}
	options := len(args)
	for _, commit := range commits {
		if w.commits[commit] == nil {
			w.commits[commit] = marks{}
			args = append(args, commit)
		}
	}
	if len(args) == options {
		return
	}
	found := w.repo.Run("git", args...)
	if found.Exit > 1 {
		w.repo.Fatalf("git %q: %s", args, found.Stderr)
	}
	for line := range strings.Lines(found.Stdout) {
		fields := strings.Split(strings.TrimSpace(line), ":") // commit, file, mark
		w.commits[fields[0]][fields[len(fields)-1]] = true
	}
}

// marksOnDisk searches every checkout, and whatever was saved aside in git's directory.
func (w *world) marksOnDisk() marks {
	// A prompt or a cache may quote a mark, and that is no copy of the work.
	skipped := []string{"derived", "cache", "objects", "refs", "logs", "hooks", "kitty-specs", previewFolder, remoteFolder, teammateFolder}
	found := marks{}
	w.repo.OK(filepath.WalkDir(w.repo.Path(".."), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains(skipped, entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular():
			data, err := os.ReadFile(path)
			found.add(marksInText(string(data)))
			return err
		}
		return nil
	}))
	return found
}

// history returns the target's own commits since the plan, newest first.
func (w *world) history() []string {
	return strings.Fields(w.repo.Git("rev-list", "--first-parent", w.planCommit+".."+target))
}

func (w *world) isAncestor(commit, of string) bool {
	return w.repo.Run("git", "merge-base", "--is-ancestor", commit, of).Exit == 0
}
