package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/subtree"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// nearestPrefix returns the project that is meant in a folder: in one of our worktrees the one that
// it was made for, and elsewhere the nearest at or above the folder. Failing that, it is the top.
func nearestPrefix(repo *git.Repo, dir string) subtree.Prefix {
	if prefix, isMarked := madeFor(repo.Here()); isMarked {
		return prefix
	}
	for folder := prefixOf(repo, dir); folder != ""; folder = folder.Above() {
		has := func(name string) bool { return files.Exists(filepath.Join(repo.Workdir, folder.Path(name))) }
		if slices.ContainsFunc([]string{MetadataFile, ConfigFile, Dir + "/memory"}, has) {
			return folder
		}
	}
	return ""
}

// prefixOf returns a folder's place in the current worktree, or "" if it has none.
func prefixOf(repo *git.Repo, dir string) subtree.Prefix {
	full, _ := filepath.Abs(dir) // the repository was found from there
	inside, err := filepath.Rel(repo.Workdir, files.WithoutLinks(full))
	prefix := subtree.Prefix(filepath.ToSlash(inside))
	if repo.Workdir == "" || err != nil || !prefix.IsValid() {
		return ""
	}
	return prefix
}

func madeFor(w *git.Worktree) (_ subtree.Prefix, isMarked bool) {
	if w == nil || w.Main {
		return "", false
	}
	data, err := os.ReadFile(filepath.Join(w.GitDir, places.Project))
	prefix := subtree.Prefix(data)
	return prefix, err == nil && prefix.IsValid()
}

// Mark records that a worktree is ours, and works for this project.
func (p *Project) Mark(w *git.Worktree) error {
	return os.WriteFile(filepath.Join(w.GitDir, places.Project), []byte(p.Prefix), 0o666)
}

// IsAnothers reports whether a worktree was made for another project of the repository.
func (p *Project) IsAnothers(w *git.Worktree) bool {
	prefix, isMarked := madeFor(w)
	return isMarked && prefix != p.Prefix
}

// In returns the project's folder in a worktree.
func (p *Project) In(w *git.Worktree) string { return filepath.Join(w.Path, string(p.Prefix)) }

// CheckoutAt is the reverse of In, or nil.
func (p *Project) CheckoutAt(root string) *git.Worktree {
	return p.FindWorktree(func(w *git.Worktree) bool { return p.In(w) == root })
}

// Beside returns another project of the repository. It shares Repo, so it is not closed, and has notes of its own.
func (p *Project) Beside(prefix subtree.Prefix) *Project {
	other := &Project{Repo: p.Repo, Top: p.Top, Now: p.Now, Progress: p.Progress, policies: map[string]parsedPolicy{}}
	other.settle(prefix)
	return other
}

// StartIn makes a folder the project's, whether or not it holds one yet.
func (p *Project) StartIn(dir string) {
	if _, isMarked := madeFor(p.Repo.Here()); !isMarked {
		p.settle(prefixOf(p.Repo, dir))
	}
}

func (p *Project) settle(prefix subtree.Prefix) {
	p.Prefix = prefix
	if p.Top != "" {
		p.Root = filepath.Join(p.Top, string(prefix))
	}
}

// missing is the error for a folder that is in no project. It names those that the repository has elsewhere.
func (p *Project) missing() error {
	here := p.Repo.Here()
	if here == nil {
		return CheckSchema(noProject)
	}
	var folders []string
	tracked, _ := here.Tracked() // they are only for the hint
	for _, file := range tracked {
		if folder, isProject := strings.CutSuffix(file, "/"+MetadataFile); isProject {
			folders = append(folders, folder)
		}
	}
	if len(folders) == 0 {
		return CheckSchema(noProject)
	}
	return fault.New(fault.NotAProject, "this folder is in no git kitty project, and the repository has them in %s; work there, or make one here with git kitty init --here", text.List(folders)).
		Try(text.Command("git", "-C", filepath.Join(here.Path, folders[0]), "kitty", "status", "--all"))
}

// IsOwnPath reports whether a repository path is in one of the folders that we keep for the project.
func (p *Project) IsOwnPath(file string) bool {
	return p.Prefix.InSpecs(file) || strings.HasPrefix(file, p.Prefix.Path(Dir)+"/")
}

// OwnPaths returns the repository paths of OwnFiles.
func (p *Project) OwnPaths() []string { return p.Prefix.Paths(OwnFiles()...) }

// UUID returns the id in the main checkout's config, or "".
func (p *Project) UUID() string {
	parsed, _ := p.policyIn(p.Root, "") // a broken config is for those that apply it to report
	return parsed.config.Project.UUID
}

// OwnerOf returns the project that a worktree was made for.
func (p *Project) OwnerOf(w *git.Worktree) *Project {
	if !p.IsAnothers(w) {
		return p
	}
	prefix, _ := madeFor(w)
	return p.Beside(prefix)
}
