// Package project opens a repository as a git kitty project: the schema gate,
// the config, the hooks, and the places where local state lives.
package project

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/failpoint"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/lock"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/subtree"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Paths in a checkout.
const (
	Dir          = ".kittify"
	ConfigFile   = Dir + "/config.yaml"
	MetadataFile = Dir + "/metadata.yaml"
	DerivedDir   = Dir + "/derived"
	// SavedDir holds the files that had to be replaced or removed, and might be missed.
	SavedDir     = Dir + "/saved"
	WorktreesDir = ".worktrees"
)

// MissionRefs is the prefix of the refs that hold the missions' logs.
const MissionRefs = places.MissionRefs

// Project is one command's view of a repository. It is for one goroutine, and
// collects that command's warnings, so a server opens a new one for each request.
type Project struct {
	Repo *git.Repo
	// Top is the main checkout. In a bare repository it is the first of the
	// user's worktrees that holds the project. Root is the project's folder there.
	Top, Root string
	// Prefix is the project's folder in the repository.
	Prefix subtree.Prefix
	Now    func() time.Time
	// Progress is told of each step of long work.
	Progress func(step string)
	// Notes collects the warnings of the operations that run on the project.
	fault.Notes

	worktrees worktreeList
	policies  map[string]parsedPolicy
	// worktreesFolder is empty until it is first asked for.
	worktreesFolder string
}

// Locate opens the repository that dir is in, whatever it holds, at the project that is nearest to dir.
func Locate(dir string) (*Project, error) {
	err := relinkAround(dir)
	if err != nil {
		return nil, err
	}
	repo, err := git.Open(dir)
	if err != nil {
		return nil, err
	}
	p := &Project{Repo: repo, Now: failpoint.Now, Progress: func(string) {}, policies: map[string]parsedPolicy{}}
	prefix := nearestPrefix(repo, dir)
	for _, w := range p.Worktrees() {
		if w.Main || isUsersCheckoutOf(w, prefix) {
			p.Top = w.Path
			break
		}
	}
	p.Top = cmp.Or(p.Top, repo.Workdir)
	p.settle(prefix)
	return p, nil
}

// isUsersCheckoutOf reports whether a worktree is a person's own, and holds a project.
func isUsersCheckoutOf(w *git.Worktree, prefix subtree.Prefix) bool {
	return !IsOurs(w) && files.Exists(filepath.Join(w.Path, prefix.Path(Dir)))
}

// Open is Locate for a project that this version can work on.
func Open(dir string) (*Project, error) {
	p, err := Locate(dir)
	if err != nil {
		return nil, err
	}
	if err := p.Gate(); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Fork returns a copy of the project for another goroutine.
func (p *Project) Fork() (*Project, error) { return p.on(p.Repo.Reopen()) }

// Scratch returns a copy of the project that stores no object on disk.
func (p *Project) Scratch() (*Project, error) { return p.on(p.Repo.Scratch()) }

func (p *Project) on(repo *git.Repo, err error) (*Project, error) {
	if err != nil {
		return nil, err
	}
	return &Project{Repo: repo, Top: p.Top, Root: p.Root, Prefix: p.Prefix, Now: p.Now, Progress: p.Progress, policies: map[string]parsedPolicy{}}, nil
}

// Close frees the repository.
func (p *Project) Close() { p.Repo.Close() }

// StateDir is where tokens, caches and locks live.
func (p *Project) StateDir() string { return filepath.Join(p.Repo.CommonDir, places.State) }

// Locks that more than one package takes.
const (
	// WorktreesLock guards the set of worktrees, and the config that lists them.
	WorktreesLock = "worktrees"
	// CheckoutLock keeps our commands from racing for the index of a user's checkout.
	CheckoutLock = "checkout"
)

// Lock waits for a lock that all worktrees share. To rule out deadlock, locks
// are taken in this order: merge, remote, requests, a lane, missions by their ids, then any other.
func (p *Project) Lock(name string) (release func(), err error) {
	return lock.Wait(p.Repo.Context(), p.Repo.CommonDir, name, lock.Patience)
}

// Checkout returns the worktree that has a branch checked out, or nil.
func (p *Project) Checkout(branch string) *git.Worktree {
	return p.FindWorktree(func(w *git.Worktree) bool { return w.Branch == branch && branch != "" && w.Exists() })
}

// FindWorktree returns the first worktree that fits, or nil.
func (p *Project) FindWorktree(fits func(*git.Worktree) bool) *git.Worktree {
	for _, w := range p.Worktrees() {
		if fits(w) {
			return w
		}
	}
	return nil
}

// WorktreeAround returns the innermost worktree that a path is in, or nil.
func (p *Project) WorktreeAround(path string) (found *git.Worktree) {
	for _, w := range p.Worktrees() {
		isInside := strings.HasPrefix(path+"/", w.Path+"/")
		if isInside && (found == nil || len(w.Path) > len(found.Path)) {
			found = w
		}
	}
	return found
}

// Roots returns the project's folder in the user's own checkouts, the main one first, and then the current one.
func (p *Project) Roots() []string {
	roots := []string{p.Root}
	for _, w := range p.Worktrees() {
		if w.Path != p.Top && !IsOurs(w) && w.Path != p.Repo.Workdir && w.Exists() {
			roots = append(roots, p.In(w))
		}
	}
	if here := p.Repo.Workdir; here != "" && here != p.Top {
		roots = append(roots, filepath.Join(here, string(p.Prefix)))
	}
	return roots
}

// The files in a worktree's git directory that make it one of ours.
const (
	BindingFile = places.Binding
	MergeFile   = places.MergeJournal
)

// IsOurs reports whether a worktree is a lane's, a merge's, or that of a mission's documents.
func IsOurs(w *git.Worktree) bool {
	has := func(mark string) bool { return files.Exists(filepath.Join(w.GitDir, mark)) }
	if w.Main {
		return false
	}
	if has(places.Project) {
		return true
	}
	// Earlier versions left no such mark.
	return has(BindingFile) || slices.ContainsFunc(places.Journals(), has) || has(places.Kept)
}

// MergeWorktree returns the worktree in which a mission is being merged, or nil.
func (p *Project) MergeWorktree(missionID string) *git.Worktree {
	return p.FindWorktree(func(w *git.Worktree) bool {
		var journal struct {
			MissionID string `json:"mission_id"`
		}
		hasMerge := files.ReadJSON(filepath.Join(w.GitDir, MergeFile), &journal)
		return hasMerge && journal.MissionID == missionID
	})
}

// Actor returns who is acting: the given name, or else KITTY_AGENT, or else git's user.name.
func (p *Project) Actor(name string) (status.Actor, error) {
	name = strings.TrimSpace(name)
	if name == "" {
		name = strings.TrimSpace(os.Getenv(actor.NameVariable))
	}
	if name == "" {
		name = p.Repo.Setting("user.name")
	}
	if name == "" {
		return "", fault.New(fault.ActorRequired, "nobody to record as the actor: pass --agent NAME, or set git's user.name").
			Try(`git config user.name "$(id -un)"`)
	}
	return status.Actor(name), nil
}

// IgnoredDir makes a folder of the main checkout that git ignores whatever the
// project's own rules say, and returns its path.
func (p *Project) IgnoredDir(dir string) (string, error) {
	name := path.Join(dir, ".gitignore")
	if files.Exists(filepath.Join(p.Root, name)) && !files.Escapes(p.Root, name) {
		return filepath.Join(p.Root, dir), nil
	}
	return filepath.Join(p.Root, dir), files.Write(p.Root, name, []byte("*\n"))
}

// WriteDerived writes a file that can be made again at any time and is never
// read back, and returns its path.
func (p *Project) WriteDerived(slug, name string, data []byte) (string, error) {
	dir, err := p.IgnoredDir(DerivedDir)
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, slug, name), files.Write(p.Root, path.Join(DerivedDir, slug, name), data)
}

// OutputFile returns where to keep the output of a command that runs for a mission.
func (p *Project) OutputFile(missionID, name string) string {
	return filepath.Join(p.Repo.CommonDir, places.OutputFile(missionID, name))
}

// RepoPath turns a path that a user typed in dir into a repository path.
func (p *Project) RepoPath(dir, typed string) (string, error) {
	full := typed
	if !filepath.IsAbs(typed) {
		full = filepath.Join(dir, typed)
	}
	if parent, err := filepath.EvalSymlinks(filepath.Dir(full)); err == nil {
		full = filepath.Join(parent, filepath.Base(full))
	}
	rel, err := filepath.Rel(p.Repo.Workdir, full)
	if err != nil || !filepath.IsLocal(rel) {
		return "", fault.New(fault.Usage, "%s is outside the worktree %s", typed, p.Repo.Workdir).Try("git rev-parse --show-toplevel")
	}
	return filepath.ToSlash(rel), nil
}
