package git

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/failpoint"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
)

// SavedCommits is the work that was rescued from one submodule.
type SavedCommits struct {
	Submodule string
	// GitDir is the repository that has it now.
	GitDir string
	Tips   []OID
}

// SaveSubmodules copies the commits that no remote has from the worktree's
// submodules to those of the checkout with the given git directory, where git
// submodule update then finds them. embedded is as in Contents.
//
// Each worktree has clones of its own, which are deleted with it.
func (w *Worktree) SaveSubmodules(gitDir string, embedded []string) ([]SavedCommits, error) {
	modules := modulesOf(w.GitDir)
	for _, name := range embedded {
		modules = append(modules, module{name: name, gitDir: filepath.Join(w.Path, name, ".git")})
	}
	return saveModules(modules, gitDir)
}

// module is a submodule's repository.
type module struct {
	name   string
	gitDir string
}

// modulesOf returns those that a git directory holds, without theirs in turn.
func modulesOf(gitDir string) []module {
	var modules []module
	root := filepath.Join(gitDir, "modules")
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, _ error) error { // there need be none
		m := module{name: name, gitDir: filepath.Join(root, name)}
		if !m.exists() {
			return nil
		}
		modules = append(modules, m)
		return fs.SkipDir
	})
	return modules
}

func (m module) exists() bool {
	return files.Exists(filepath.Join(m.gitDir, "HEAD")) && isFolder(filepath.Join(m.gitDir, "objects"))
}

// git runs git in the repository, whether or not the folder that it was checked out in is still there.
func (m module) git(args ...string) (string, error) {
	env := []string{"GIT_DIR=" + m.gitDir, "GIT_WORK_TREE=" + m.gitDir}
	return command{dir: m.gitDir, args: args, env: env}.run()
}

func saveModules(modules []module, gitDir string) ([]SavedCommits, error) {
	var saved []SavedCommits
	for _, m := range modules {
		more, err := m.saveTo(module{name: m.name, gitDir: filepath.Join(gitDir, "modules", m.name)})
		saved = append(saved, more...)
		if err != nil {
			return saved, err
		}
	}
	return saved, nil
}

func (m module) saveTo(other module) ([]SavedCommits, error) {
	if !other.exists() {
		needed, err := m.holdsWork()
		if err != nil || !needed {
			return nil, err
		}
		if err := m.copyTo(other.gitDir); err != nil {
			return nil, err
		}
	}
	tips, err := m.ownTips()
	if err != nil {
		return nil, err
	}
	tips = slices.DeleteFunc(tips, other.keeps)
	var saved []SavedCommits
	if len(tips) > 0 {
		if err := other.fetch(m, tips); err != nil {
			return nil, err
		}
		saved = append(saved, SavedCommits{Submodule: m.name, GitDir: other.gitDir, Tips: tips})
	}
	nested, err := saveModules(modulesOf(m.gitDir), other.gitDir)
	for _, inner := range nested {
		inner.Submodule = path.Join(m.name, inner.Submodule)
		saved = append(saved, inner)
	}
	return saved, err
}

// ownTips returns the latest of the commits that no remote's branch has. A
// submodule's HEAD is detached, so its reflog may be all that is left of some.
func (m module) ownTips() ([]OID, error) {
	out, err := m.git("rev-list", "--parents", "--exclude=refs/tags/*", "--all", "--reflog", "--not", "--remotes")
	var commits []OID
	isParent := map[OID]bool{}
	for line := range strings.Lines(out) {
		ids := parseIDs(line)
		commits = append(commits, ids[0])
		for _, parent := range ids[1:] {
			isParent[parent] = true
		}
	}
	return slices.DeleteFunc(commits, func(id OID) bool { return isParent[id] }), err
}

// holdsWork reports whether it, or a submodule of it, has commits of its own.
func (m module) holdsWork() (bool, error) {
	tips, err := m.ownTips()
	if err != nil || len(tips) > 0 {
		return len(tips) > 0, err
	}
	for _, inner := range modulesOf(m.gitDir) {
		holds, err := inner.holdsWork()
		if err != nil || holds {
			return holds, err
		}
	}
	return false, nil
}

// keeps reports whether a commit was saved here before, or is known here to be on a remote.
func (m module) keeps(commit OID) bool {
	out, _ := m.git("for-each-ref", "--count=1", "--contains", string(commit), "refs/remotes/", places.SubmoduleCommits) // it fails for one that is not here
	return out != ""
}

func (m module) fetch(from module, commits []OID) error {
	if err := failpoint.Reach("save submodule " + m.name); err != nil {
		return err
	}
	args := []string{
		"-c", "protocol.file.allow=always", "-c", "protocol.version=2",
		"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--update-shallow",
		"--upload-pack=git --work-tree=. upload-pack", // as in module.git
		from.gitDir,
	}
	for _, commit := range commits {
		args = append(args, string(commit)+":"+places.SubmoduleCommits+string(commit))
	}
	_, err := m.git(args...)
	return err
}

// copyTo makes a copy that is checked out nowhere, as git submodule deinit leaves one.
func (m module) copyTo(gitDir string) error {
	if err := failpoint.Reach("copy submodule " + m.name); err != nil {
		return err
	}
	partial := module{name: m.name, gitDir: gitDir + "." + places.Partial}
	if err := os.RemoveAll(partial.gitDir); err != nil {
		return err
	}
	if err := os.CopyFS(partial.gitDir, os.DirFS(m.gitDir)); err != nil {
		return err
	}
	if err := partial.forgetCheckout(); err != nil {
		return err
	}
	return os.Rename(partial.gitDir, gitDir)
}

func (m module) forgetCheckout() error {
	const wasNotSet = 5
	_, err := m.git("config", "--unset", "core.worktree")
	if err != nil && exitCode(err) != wasNotSet {
		return err
	}
	for _, inner := range modulesOf(m.gitDir) {
		if err := inner.forgetCheckout(); err != nil {
			return err
		}
	}
	return nil
}

// IsSubmodule reports whether the entry is a submodule's commit.
func (e Entry) IsSubmodule() bool { return e.Mode == modeSubmodule }
