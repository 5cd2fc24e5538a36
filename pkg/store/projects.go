package store

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/subtree"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/project"
)

// isOurs reports whether a mission is this project's. All projects of a repository
// have their refs in one place, and a mission follows its folder if the project is moved.
func (s *Store) isOurs(h *head) bool {
	if h.Project == s.Prefix {
		return true
	}
	isStillThere := isDir(filepath.Join(s.Top, h.Project.Mission(h.Slug)))
	return !isStillThere && s.findFolder(h.Slug) != ""
}

// IsOtherProjects reports whether a commit of a mission's ref is that of another project's mission.
func (s *Store) IsOtherProjects(id string, commit git.OID) bool {
	h, err := s.headAt(id, commit)
	return err == nil && !s.isOurs(h)
}

func (s *Store) inOtherProject(h *head) error {
	root := s.Beside(h.Project).Root
	return fault.New(fault.OtherProject, "%s is a mission of the project in %s; run this there", h.Slug, root).
		With(fault.Details{Mission: h.Slug}).Try(text.Command("git", "-C", root, "kitty", "status", "--mission", h.Slug))
}

// othersHeads returns the heads of the other projects' missions, in the order of their ids.
func (s *Store) othersHeads() []*head {
	refs, _ := s.Repo.Refs(project.MissionRefs) // listing our own reports that
	var heads []*head
	for _, id := range slices.Sorted(maps.Keys(refs)) {
		if h, err := s.headAt(id, refs[id]); err == nil && !s.isOurs(h) {
			heads = append(heads, h)
		}
	}
	return heads
}

// Others returns the repository's other projects that have missions with refs. They are not closed.
func (s *Store) Others() []*Store {
	var others []*Store
	seen := map[subtree.Prefix]bool{}
	for _, h := range s.othersHeads() {
		if !seen[h.Project] {
			seen[h.Project] = true
			others = append(others, New(s.Beside(h.Project)))
		}
	}
	return others
}

// FindAnywhere reads the mission with an id, in whichever project has it.
func (s *Store) FindAnywhere(id string) (*Mission, error) {
	h, err := s.readHead(id)
	if err != nil {
		return nil, err
	}
	if h == nil || s.isOurs(h) {
		return s.Find(id)
	}
	return New(s.Beside(h.Project)).Find(id)
}

// notFound explains a handle that fits none of this project's missions.
func (s *Store) notFound(handle string, all []Name) error {
	for _, h := range s.othersHeads() {
		if handle == h.Slug || handle == bareName(h.Slug) {
			return s.inOtherProject(h)
		}
	}
	var known []string
	for _, n := range all {
		known = append(known, n.Slug, bareName(n.Slug))
	}
	return fault.New(fault.MissionNotFound, "no mission is called %q", handle).Try("git kitty mission list").Suggest(handle, known)
}
