package workflow

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/subtree"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/ownership"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// targetTree answers the plan compiler's questions from the target's tip.
type targetTree struct {
	repo   *git.Repo
	commit git.OID
	// checkout is the project's folder in one.
	checkout string
	prefix   subtree.Prefix
	folders  map[string]map[string]git.Entry
	listings map[string]ownership.Listing
	// err is the first failure to read; the answers after it do not count.
	err error
}

func newTargetTree(s *store.Store, m *store.Mission) *targetTree {
	t := treeAt(s, m.Tip, m.Root())
	if here := s.Repo.Here(); t.commit == "" && here != nil {
		t.commit, t.err = here.Head()
	}
	return t
}

func treeAt(s *store.Store, commit git.OID, checkout string) *targetTree {
	return &targetTree{repo: s.Repo, commit: commit, checkout: checkout, prefix: s.Prefix, folders: map[string]map[string]git.Entry{}, listings: map[string]ownership.Listing{}}
}

func (t *targetTree) folder(dir string) map[string]git.Entry {
	if t.folders[dir] == nil {
		entries, err := t.repo.List(t.commit, dir)
		t.folders[dir], t.err = entries, cmp.Or(t.err, err)
	}
	return t.folders[dir]
}

func (t *targetTree) entry(file string) git.Entry {
	dir, name := path.Split(file)
	return t.folder(strings.TrimSuffix(dir, "/"))[name]
}

// IsFile implements plan.Tree.
func (t *targetTree) IsFile(file string) bool {
	if e := t.entry(file); e.ID != "" {
		return !e.IsTree()
	}
	return ownership.LooksLikeFile(file)
}

// Miss implements plan.Tree.
func (t *targetTree) Miss(p ownership.Pattern) (nearest string, missed bool) {
	for _, root := range p.Roots() {
		exists := root == "" || t.entry(root).ID != ""
		name, _ := t.prefix.Cut(root)
		switch {
		case exists && (p.Match(root) || t.listing(root).Matches(p)):
			return "", false
		case t.prefix.InSpecs(root) && files.Exists(filepath.Join(t.checkout, name)): // it is about to be committed
			return "", false
		case !exists && nearest == "":
			nearest = t.nearest(root)
		}
	}
	return nearest, true
}

func (t *targetTree) listing(dir string) ownership.Listing {
	if t.listings[dir] == nil {
		tree := t.commit
		if dir != "" {
			if tree = t.entry(dir).ID; !t.entry(dir).IsTree() {
				return nil
			}
		}
		changes, err := t.repo.Diff("", tree)
		paths := git.Paths(changes)
		for i := range paths {
			paths[i] = path.Join(dir, paths[i])
		}
		t.listings[dir], t.err = ownership.NewListing(paths), cmp.Or(t.err, err)
	}
	return t.listings[dir]
}

// nearest mends each name of a path that is not there, and returns "" if one has no likely fix.
func (t *targetTree) nearest(file string) string {
	found := ""
	for name := range strings.SplitSeq(file, "/") {
		if entries := t.folder(found); entries[name].ID == "" {
			if name = text.Nearest(name, slices.Sorted(maps.Keys(entries))); name == "" {
				return ""
			}
		}
		found = path.Join(found, name)
	}
	return found
}
