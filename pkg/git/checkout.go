package git

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/failpoint"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
)

// Dirty returns the paths with uncommitted changes, untracked files included,
// among those under the given paths or, if there are none, among all.
func (w *Worktree) Dirty(under ...string) ([]string, error) {
	dirty, _, err := statusOf(w.Path, append([]string{"--"}, under...)...)
	if err != nil {
		return dirty, err
	}
	return w.withoutExcused(dirty)
}

// Staged returns how the index that a hook was given differs from a commit, or from HEAD if that is "".
func (w *Worktree) Staged(against OID) ([]Change, error) {
	args := []string{"diff-index", "--cached", "--raw", "--no-renames", "--no-abbrev", "--ignore-submodules=none", "--ita-invisible-in-index", "-z", cmp.Or(string(against), "HEAD"), "--"}
	out, err := command{dir: w.Path, args: args, inherit: true}.run()
	return parseRaw(out), err
}

// Tracked returns the files in the index under the given paths.
func (w *Worktree) Tracked(under ...string) ([]string, error) {
	out, err := run(w.Path, append([]string{"ls-files", "-z", "--"}, under...)...)
	return records(out), err
}

// Overlook has git stop comparing the tracked files under a folder with the index.
func (w *Worktree) Overlook(dir string) error {
	paths, err := w.Tracked(dir)
	if len(paths) > 0 {
		_, err = command{dir: w.Path, args: []string{"update-index", "--skip-worktree", "-z", "--stdin"}, stdin: strings.Join(paths, "\x00")}.run()
	}
	return err
}

// Ignores reports whether git would leave a path of a checkout untracked.
func (*Repo) Ignores(checkout, path string) bool {
	_, err := run(checkout, "check-ignore", "--quiet", "--", path)
	return err == nil
}

// Stage adds paths to the index as they are on disk.
func (w *Worktree) Stage(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	_, err := command{dir: w.Path, args: []string{"update-index", "--add", "--remove", "-z", "--stdin"}, stdin: strings.Join(paths, "\x00")}.run()
	return err
}

// FastForward moves the checked-out branch, with its files and index. It fails,
// changing nothing, rather than touch any uncommitted or ignored file. If it is
// cut short, what it wrote is taken back, at the latest by Recover.
func (w *Worktree) FastForward(commit OID) error {
	if err := w.requireExists(); err != nil {
		return err
	}
	return w.repo.update(BranchRef(w.Branch), func() error {
		return w.checkOut(commit, "-c", "branch."+w.Branch+".mergeOptions=", "-c", "merge.verifySignatures=false",
			"merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", string(commit))
	})
}

// requireExists keeps git from working on whichever other repository it would find from the folder.
func (w *Worktree) requireExists() error {
	if w.Exists() {
		return nil
	}
	return fault.New(fault.WorkspaceUnusable, "%s is no longer a worktree of this repository", w.Path).
		With(fault.Details{Workspace: w.Path}).Try("git kitty doctor --fix")
}

// Reset makes one of our own worktrees match a commit, and drops every file
// that is neither tracked nor ignored.
func (w *Worktree) Reset(commit OID) error {
	first := !w.Populated()
	if err := w.ResetTracked(commit); err != nil {
		return err
	}
	next := []string{"clean", "-fdq"}
	if first { // as git worktree add would
		next = []string{"hook", "run", "--ignore-missing", "post-checkout", "--", w.repo.zeroID(), string(commit), "1"}
	}
	_, err := run(w.Path, next...)
	return err
}

// ResetTracked is Reset, but leaves the untracked files that are not in the commit's way.
func (w *Worktree) ResetTracked(commit OID) error {
	if err := w.requireExists(); err != nil {
		return err
	}
	if err := failpoint.Reach("reset worktree"); err != nil {
		return err
	}
	args := []string{"-c", "core.sparseCheckout=false", "reset", "--quiet", "--hard", "--no-recurse-submodules", string(commit)}
	if w.Populated() {
		return w.checkOut(commit, args...)
	}
	for _, leftByKill := range []string{"index.lock", "locked"} {
		if err := files.Remove(w.GitDir, leftByKill); err != nil {
			return err
		}
	}
	if err := w.markPartial(); err != nil {
		return err
	}
	err := w.try(nothingToUndo, func() error {
		_, err := run(w.Path, args...)
		return err
	})
	if err == nil {
		_ = os.Remove(filepath.Join(w.GitDir, partialFile)) // beside an index it means nothing
	}
	return err
}

// Apply merges the change from base to theirs into the files and the index,
// with the repository's merge drivers, and returns the paths that conflict.
//
// Deprecated: Repo.Draft and LeaveMerge do that, and survive a kill.
func (w *Worktree) Apply(base, theirs OID, label string) (conflicts []string, err error) {
	change, err := w.repo.onBase(base, theirs, label)
	if err != nil {
		return nil, err
	}
	_, err = run(w.Path, slices.Concat(mergeSettings, []string{"cherry-pick", "--no-commit", "--strategy=ort", string(change)})...)
	if err == nil {
		return nil, nil
	}
	if conflicts, _ = w.Unmerged(); len(conflicts) == 0 {
		return nil, err
	}
	return conflicts, nil
}

// AwaitCommit has git treat what is staged as a merge of the given commit, so
// that git commit concludes it and git merge --abort undoes it.
func (w *Worktree) AwaitCommit(merging OID, message string) error {
	if err := files.Write(w.GitDir, "MERGE_MSG", []byte(message+"\n")); err != nil {
		return err
	}
	return files.Write(w.GitDir, "MERGE_HEAD", []byte(merging+"\n"))
}

// Unmerged returns the paths whose conflicts have not been marked as resolved.
func (w *Worktree) Unmerged() ([]string, error) {
	out, err := run(w.Path, "ls-files", "--unmerged", "-z")
	var paths []string
	for _, record := range records(out) {
		_, path, _ := strings.Cut(record, "\t")
		paths = append(paths, path)
	}
	return slices.Compact(paths), err
}

// IndexTree stores the index as a tree.
func (w *Worktree) IndexTree() (OID, error) {
	out, err := run(w.Path, "write-tree")
	return OID(strings.TrimSpace(out)), err
}

// Snapshot stores the worktree's files, untracked ones too, as a tree. It leaves
// out untracked repositories, which no tree can hold. The index is not touched.
func (w *Worktree) Snapshot() (OID, error) {
	// Callers share no lock, so each has an index of its own. One that a kill leaves is in nobody's way.
	folder, err := os.MkdirTemp(w.GitDir, places.SnapshotIndex+"-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(folder)
	index := filepath.Join(folder, "index")
	inIndex := func(args ...string) (string, error) {
		return command{dir: w.Path, args: args, env: []string{"GIT_INDEX_FILE=" + index, "GIT_LITERAL_PATHSPECS=0"}}.run()
	}
	if _, err := inIndex("read-tree", "HEAD"); err != nil {
		return "", err
	}
	untracked, err := inIndex("ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return "", err
	}
	add := []string{"add", "--all", "--", "."}
	for _, name := range records(untracked) {
		if repository, isOne := strings.CutSuffix(name, "/"); isOne {
			add = append(add, ":(exclude,literal)"+repository)
		}
	}
	if _, err := inIndex(add...); err != nil {
		return "", err
	}
	tree, err := inIndex("write-tree")
	return OID(strings.TrimSpace(tree)), err
}
