// Package store keeps each mission's log and pinned plan on a ref, and reads a
// mission from there and from its target branch.
package store

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/ident"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
)

// Store is a project with access to its missions. Every operation takes one.
type Store struct {
	*project.Project
	upgraded map[git.OID]bool
	// heads has the last that was read of each mission, by its id.
	heads map[string]head
}

// Open opens the project that dir is in.
func Open(dir string) (*Store, error) {
	p, err := project.Open(dir)
	if err != nil {
		return nil, err
	}
	return New(p), nil
}

// New returns the store of a project.
func New(p *project.Project) *Store {
	return &Store{Project: p, upgraded: map[git.OID]bool{}, heads: map[string]head{}}
}

// Name identifies a mission. ID may be empty if the mission has a folder.
type Name struct{ Slug, ID string }

// Find reads the mission that a handle names: a folder's name, an id, a name
// without its id or number, or a prefix of a folder's name or of an id. The
// first two cost the same however many missions there are.
func (s *Store) Find(handle string) (*Mission, error) {
	handle = filepath.Base(strings.TrimSpace(handle)) // a shell completes it to kitty-specs/name/
	if s.findFolder(handle) != "" {
		return s.Read(Name{Slug: handle})
	}
	if id := strings.ToUpper(handle); ident.Valid(id) {
		if h, err := s.readHead(id); err != nil {
			return nil, err
		} else if h != nil {
			return s.Read(Name{h.Slug, id})
		}
	}
	all, err := s.Names()
	if err != nil {
		return nil, err
	}
	switch found := s.match(handle, all); len(found) {
	case 1:
		return s.Read(found[0])
	case 0:
		return nil, s.notFound(handle, all)
	default:
		var slugs []string
		for _, n := range found {
			slugs = append(slugs, n.Slug)
		}
		return nil, fault.New(fault.MissionAmbiguous, "%q fits %d missions: %s; give one in full", handle, len(slugs), text.List(slugs)).
			With(fault.Details{Candidates: slugs}).Try("git kitty mission list")
	}
}

var (
	idSuffix   = regexp.MustCompile(`-[0-7][0-9A-HJKMNP-TV-Z]{7}$`)
	decoration = regexp.MustCompile(`^\d+-|` + idSuffix.String())
)

// NamedForID reports whether the mission's folder has the start of an id in its name.
func (m *Mission) NamedForID() bool { return idSuffix.MatchString(m.Slug) }

// bareName returns a folder's name without its number and its id.
func bareName(slug string) string { return decoration.ReplaceAllString(slug, "") }

func (s *Store) match(handle string, all []Name) []Name {
	lower, upper := strings.ToLower(handle), strings.ToUpper(handle)
	couldBeID := ident.Valid((upper + strings.Repeat("0", 26))[:max(26, len(upper))])
	for _, fits := range []func(Name) bool{
		func(n Name) bool { return strings.ToLower(n.Slug) == lower },
		func(n Name) bool { return strings.ToLower(bareName(n.Slug)) == lower },
		func(n Name) bool {
			if couldBeID && n.ID == "" {
				meta, _ := s.readMeta(n.Slug) // a mission that cannot be read has no id to match
				n.ID = meta.ID
			}
			return strings.HasPrefix(strings.ToLower(n.Slug), lower) || couldBeID && strings.HasPrefix(n.ID, upper)
		},
	} {
		if found := slices.DeleteFunc(slices.Clone(all), func(n Name) bool { return !fits(n) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// Names lists the missions that have a folder in one of the user's checkouts or a ref.
func (s *Store) Names() ([]Name, error) {
	names, err := s.Started()
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, n := range names {
		seen[n.Slug] = true
	}
	add := func(slug string, isFolder bool) {
		if isFolder && plan.ValidSlug(slug) && !seen[slug] {
			seen[slug], names = true, append(names, Name{Slug: slug})
		}
	}
	for _, slug := range s.movedFolders() {
		add(slug, true)
	}
	for _, root := range s.Roots() {
		entries, _ := os.ReadDir(filepath.Join(root, plan.SpecsDir)) // a checkout may have no missions
		for _, e := range entries {
			add(e.Name(), e.IsDir())
		}
		head, err := s.SparseHead(root)
		committed, listErr := s.Repo.List(head, s.Prefix.Path(plan.SpecsDir))
		if err := cmp.Or(err, listErr); err != nil {
			return nil, err
		}
		for slug, e := range committed {
			add(slug, e.IsTree())
		}
	}
	slices.SortFunc(names, Name.compare)
	return names, nil
}

// Started lists the project's missions that have a ref.
func (s *Store) Started() ([]Name, error) { return s.started(func(*head) bool { return true }) }

// Targeting lists the missions that have a ref, and the given branch as their target.
func (s *Store) Targeting(branch string) ([]Name, error) {
	return s.started(func(h *head) bool { return h.Target == branch })
}

func (s *Store) started(wanted func(*head) bool) ([]Name, error) {
	refs, err := s.Repo.Refs(project.MissionRefs)
	var names []Name
	for id, tip := range refs {
		h, err := s.headAt(id, tip)
		if err != nil {
			h = &head{Slug: id, Project: s.Prefix} // reading the mission will say what is wrong
		}
		if ident.Valid(id) && s.isOurs(h) && wanted(h) {
			names = append(names, Name{h.Slug, id})
		}
	}
	slices.SortFunc(names, Name.compare)
	return names, err
}

func (n Name) compare(other Name) int {
	return cmp.Or(cmp.Compare(n.Slug, other.Slug), cmp.Compare(n.ID, other.ID))
}

// Exists reports whether any checkout has a mission's folder of this name.
func (s *Store) Exists(slug string) bool { return s.findFolder(slug) != "" }

// All reads every mission, on all cores, and returns what visit makes of each.
// visit is given a store of its own, and must not keep it or the mission.
func All[T any](s *Store, visit func(*Store, Name, *Mission, error) T) ([]T, error) {
	names, err := s.Names()
	if err != nil {
		return nil, err
	}
	results := make([]T, len(names))
	todo := make(chan int, len(names))
	for i := range names {
		todo <- i
	}
	close(todo)
	workers := make([]*project.Project, min(runtime.GOMAXPROCS(0), 8, len(names)))
	var g errgroup.Group
	for w := range workers {
		g.Go(func() (err error) {
			if workers[w], err = s.Fork(); err != nil {
				return err
			}
			defer workers[w].Close()
			own := New(workers[w])
			for i := range todo {
				m, err := own.Read(names[i])
				results[i] = visit(own, names[i], m, err)
			}
			return nil
		})
	}
	if err := g.Wait(); err != nil {
		return nil, err
	}
	for _, w := range workers {
		s.Note(w.Noted()...)
	}
	return results, nil
}

// findFolder returns a mission's folder in the first checkout that has it, or "".
func (s *Store) findFolder(slug string) string {
	if !plan.ValidSlug(slug) {
		return ""
	}
	if w := s.Checkout(places.DocumentsBranch(slug)); w != nil && isDir(FolderAt(s.In(w), slug).Path) {
		return FolderAt(s.In(w), slug).Path
	}
	if dir := filepath.Join(s.Root, plan.Dir(slug)); isDir(dir) {
		return dir
	}
	for _, root := range s.Roots()[1:] {
		if dir := filepath.Join(root, plan.Dir(slug)); isDir(dir) {
			return dir
		}
	}
	return ""
}

func (s *Store) readMeta(slug string) (plan.Meta, error) {
	dir := s.findFolder(slug)
	if dir == "" {
		name := path.Join(plan.Dir(slug), plan.MetaFile)
		if data, err := s.OutsideCone(s.Root, name); err != nil {
			return plan.Meta{}, err
		} else if data != nil {
			return plan.ParseMeta("HEAD:"+name, slug, data)
		}
		return plan.Meta{}, fault.New(fault.MissionNotFound, "the mission %s has no folder in any checkout", slug).Try("git kitty mission list")
	}
	file := filepath.Join(dir, plan.MetaFile)
	data, err := files.ReadOptional(file)
	if err != nil {
		return plan.Meta{}, err
	}
	meta, err := plan.ParseMeta(file, slug, data)
	if err != nil {
		return plan.Meta{}, fault.From(err).Try(project.EditCommand(file))
	}
	return meta, nil
}

func isDir(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
