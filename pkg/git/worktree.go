package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/epoch"
	"github.com/git-kitty/git-kitty/pkg/internal/failpoint"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
)

// Worktree is a checkout of the repository.
type Worktree struct {
	Path   string
	GitDir string
	// Branch is "" when HEAD is detached.
	Branch string
	// Rebasing marks a worktree that will come back to Branch when its rebase ends.
	Rebasing bool
	Main     bool
	// Fresh is set on what AddWorktree returns: no person has been sent there yet.
	Fresh bool

	repo *Repo
}

// Worktrees lists the checkouts, the main one first. They are read from git's
// own records, which takes a fraction of the time that starting git would.
func (r *Repo) Worktrees() []*Worktree {
	var all []*Worktree
	if path := r.mainWorkdir(); path != "" {
		all = append(all, r.worktree(path, r.CommonDir))
	}
	for _, gitDir := range r.linkedGitDirs() {
		if path := recordedPath(gitDir); path != "" {
			all = append(all, r.worktree(path, gitDir))
		}
	}
	return all
}

func (r *Repo) linkedGitDirs() []string {
	entries, _ := os.ReadDir(filepath.Join(r.CommonDir, "worktrees")) // absent until there is one
	var gitDirs []string
	for _, e := range entries {
		gitDirs = append(gitDirs, filepath.Join(r.CommonDir, "worktrees", e.Name()))
	}
	return gitDirs
}

// Here returns the worktree that the repository was opened in, or nil.
func (r *Repo) Here() *Worktree {
	if r.Workdir == "" {
		return nil
	}
	return r.worktree(r.Workdir, r.GitDir)
}

// MainRecord, in the common directory, holds the path of the main checkout. git
// has no record of that when the git directory is kept somewhere else.
const MainRecord = places.MainCheckout

func (r *Repo) mainWorkdir() string {
	if r.GitDir == r.CommonDir {
		return r.Workdir
	}
	if path := r.db.mainWorkdir(); path != "" && files.Exists(filepath.Join(path, ".git")) {
		return path
	}
	if path := readLine(r.CommonDir, MainRecord); path != "" && linkedGitDir(path) == r.CommonDir {
		return path
	}
	return ""
}

// linkedGitDir returns the git directory that a worktree's .git file names.
func linkedGitDir(path string) string {
	gitDir := strings.TrimPrefix(readLine(path, ".git"), "gitdir: ")
	if !filepath.IsAbs(gitDir) {
		return filepath.Join(path, gitDir)
	}
	return filepath.Clean(gitDir)
}

func (r *Repo) worktree(path, gitDir string) *Worktree {
	w := &Worktree{Path: path, GitDir: gitDir, Main: gitDir == r.CommonDir, repo: r}
	head, attached := strings.CutPrefix(r.headOf(gitDir), "ref: ")
	if !attached {
		head = readLine(gitDir, "rebase-merge/head-name") + readLine(gitDir, "rebase-apply/head-name")
		w.Rebasing = head != ""
	}
	if branch, ok := strings.CutPrefix(head, "refs/heads/"); ok {
		w.Branch = branch
	}
	return w
}

func readLine(dir, name string) string {
	data, _ := os.ReadFile(filepath.Join(dir, name)) // absent is empty
	return strings.TrimSpace(string(data))
}

// Exists reports whether the worktree's folder is still there, and belongs to
// this repository. A copy of a repository has records of the original's worktrees.
func (w *Worktree) Exists() bool {
	if w.Main {
		return files.Exists(filepath.Join(w.Path, ".git"))
	}
	return sameFolder(linkedGitDir(w.Path), w.GitDir)
}

func sameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// StrandedAt reports whether a folder is this worktree as a move or a copy
// leaves it: it links to a record of the same name, which does not link back.
func (w *Worktree) StrandedAt(path string) bool {
	record := linkedGitDir(path)
	if record == path || filepath.Base(record) != filepath.Base(w.GitDir) {
		return false
	}
	return !sameFolder(recordedPath(record), path)
}

// recordedPath returns the folder that git's record of a linked worktree names, or "".
func recordedPath(gitDir string) string {
	link := readLine(gitDir, "gitdir")
	if link == "" {
		return ""
	}
	if !filepath.IsAbs(link) {
		link = filepath.Join(gitDir, link)
	}
	return filepath.Dir(link)
}

// partialFile, in a worktree's git directory, marks a first checkout or a removal that is under way.
const partialFile = places.Partial

// Populated reports whether the worktree's files may be somebody's work. They
// are not until its first checkout has ended, nor once its removal has begun.
func (w *Worktree) Populated() bool {
	if files.Exists(filepath.Join(w.GitDir, "index")) {
		return true
	}
	entries, _ := os.ReadDir(w.Path) // a folder that is gone has none
	return len(entries) > 1 && !files.Exists(filepath.Join(w.GitDir, partialFile))
}

// markPartial need not reach the disk: without the mark, files are kept.
func (w *Worktree) markPartial() error {
	return os.WriteFile(filepath.Join(w.GitDir, partialFile), nil, 0o666)
}

// Head returns the commit that is checked out, or "" if there is none yet.
func (w *Worktree) Head() (OID, error) {
	head := w.repo.headOf(w.GitDir)
	if name, attached := strings.CutPrefix(head, "ref: "); attached {
		return w.repo.Ref(name)
	}
	return OID(head), nil
}

// MergeHeads returns the commits that are being merged in, if any.
func (w *Worktree) MergeHeads() []OID { return parseIDs(readLine(w.GitDir, "MERGE_HEAD")) }

// AddWorktree registers a worktree on a branch or, if that is "", detached at a
// commit. It has no files until Reset, which is the slow part and needs no lock.
func (r *Repo) AddWorktree(path, branch string, commit OID) (*Worktree, error) {
	args := []string{"worktree", "add", "--quiet", "--no-checkout", path, branch}
	if r.onlyRecordsHave(branch) {
		args = append(args, "--force")
	}
	if branch == "" {
		args = []string{"worktree", "add", "--quiet", "--no-checkout", "--detach", path, string(commit)}
	}
	if err := failpoint.Reach("add worktree"); err != nil {
		return nil, err
	}
	if _, err := r.git(args...); err != nil {
		return nil, err
	}
	if main := r.mainWorkdir(); main != "" {
		if err := files.Write(r.CommonDir, MainRecord, []byte(main+"\n")); err != nil {
			return nil, err
		}
	}
	gitDir := linkedGitDir(path)
	// A sparse checkout is inherited from where git ran. Ours always have every file.
	if err := files.Remove(gitDir, sparseFile); err != nil {
		return nil, err
	}
	if files.Exists(filepath.Join(gitDir, "config.worktree")) {
		if _, err := run(path, "config", "--worktree", "core.sparseCheckout", "false"); err != nil {
			return nil, err
		}
	}
	if err := r.shareFilterKeys(gitDir); err != nil {
		return nil, err
	}
	w := r.worktree(path, gitDir)
	w.Fresh = true
	return w, failpoint.Reach("added worktree")
}

// onlyRecordsHave reports whether git takes a branch to be checked out, but only in worktrees that are not there.
func (r *Repo) onlyRecordsHave(branch string) bool {
	holders := slices.DeleteFunc(r.Worktrees(), func(w *Worktree) bool { return w.Branch != branch })
	return len(holders) > 0 && !slices.ContainsFunc(holders, (*Worktree).Exists)
}

// Reachable reports whether any ref leads to a commit.
func (r *Repo) Reachable(commit OID) (bool, error) {
	out, err := r.git("for-each-ref", "--count=1", "--contains", string(commit))
	return out != "", err
}

// Remove deletes a linked worktree with all that is in it. The files go first
// and git's record last, so that a second call finishes what a first began.
//
// git worktree remove --force cannot promise that. It deletes in the order of the
// directory, so a kill can leave files without their .git. Run again, even with two
// --force, git 2.39 then fails with "validation failed, cannot remove working tree".
func (w *Worktree) Remove() error {
	if w.Main {
		panic("git: the main worktree cannot be removed")
	}
	if err := failpoint.Reach("remove worktree"); err != nil {
		return err
	}
	defer epoch.Advance()
	if w.Exists() {
		if err := w.markPartial(); err != nil {
			return err
		}
		if err := files.Remove(w.GitDir, "index"); err != nil {
			return err
		}
		entries, err := os.ReadDir(w.Path)
		if err != nil {
			return err
		}
		for _, e := range slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.Name() == ".git" }) {
			if err := os.RemoveAll(filepath.Join(w.Path, e.Name())); err != nil {
				return err
			}
		}
		if err := os.RemoveAll(w.Path); err != nil {
			return err
		}
	}
	return removeGitDir(w.GitDir)
}

const sparseFile = "info/sparse-checkout"

// Sparse reports whether the worktree may leave tracked files out.
func (w *Worktree) Sparse() bool { return files.Exists(filepath.Join(w.GitDir, sparseFile)) }

// Locked reports whether the user has run git worktree lock on it.
func (w *Worktree) Locked() bool {
	return files.Exists(filepath.Join(w.GitDir, "locked")) && readLine(w.GitDir, "locked") != "initializing"
}

// Relink connects a worktree that now lies at another path with this repository.
// Unlike git worktree repair, it never writes to the repository that this one was copied from.
func (w *Worktree) Relink(path string) error {
	if err := files.Write(path, ".git", []byte("gitdir: "+w.GitDir+"\n")); err != nil {
		return err
	}
	if err := files.Write(w.GitDir, "gitdir", []byte(filepath.Join(path, ".git")+"\n")); err != nil {
		return err
	}
	w.Path = path
	return nil
}

// LastHead returns the latest commit that the worktree's reflog has, or "".
func (w *Worktree) LastHead() OID {
	for _, move := range slices.Backward(w.headMoves()) {
		if strings.Trim(string(move.to), "0") != "" {
			return move.to
		}
	}
	return ""
}
