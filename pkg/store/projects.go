package store

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/subtree"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/project"
)

// isOurs reports whether a mission is this project's. All projects of a repository
// have their refs in one place, and a mission follows its project to another folder.
func (s *Store) isOurs(h *head) bool {
	if h.Project == s.Prefix {
		return true
	}
	if h.Task {
		isStillThere := files.Exists(filepath.Join(s.Top, h.Project.Path(project.MetadataFile)))
		return !isStillThere && h.ProjectID != "" && h.ProjectID == s.UUID()
	}
	isStillThere := isDir(filepath.Join(s.Top, h.Project.Mission(h.Slug)))
	return !isStillThere && s.findFolder(h.Slug) != ""
}

// IsOtherProjects reports whether a commit of a mission's ref is that of another project's mission.
func (s *Store) IsOtherProjects(id string, commit git.OID) bool {
	h, err := s.headAt(id, commit)
	return err == nil && !s.isOurs(h)
}

// elsewhere is the project that has a mission which was looked for in another.
type elsewhere struct {
	project subtree.Prefix
	root    string
}

func (e *elsewhere) Error() string { return "the project in " + e.root }

func (s *Store) inOtherProject(h *head) error {
	root := s.Beside(h.Project).Root
	return fault.New(fault.OtherProject, "%s is a mission of %w; run this there", h.Slug, &elsewhere{project: h.Project, root: root}).
		With(fault.Details{Mission: h.Slug, Path: root}).Try(text.Command("git", "-C", root, "kitty", "status", "--mission", h.Slug))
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

// WithOthers returns this project, and then Others.
func (s *Store) WithOthers() []*Store { return append([]*Store{s}, s.Others()...) }

// NoteOthers warns, in a folder that is in no project, that the repository has work in some.
func (s *Store) NoteOthers() {
	if s.HasProjectFiles() {
		return
	}
	var folders []string
	for _, other := range s.Others() {
		folders = append(folders, other.Root)
	}
	if len(folders) > 0 {
		s.Note(fault.Warn(fault.OtherProject, "this folder is in no project, so this leaves out the work and the rules of those in %s", text.List(folders)))
	}
}

// FindAnywhere is Find for an id or a folder's name, in whichever project has the mission.
func (s *Store) FindAnywhere(handle string) (*Mission, error) {
	m, err := s.Find(handle)
	if other, isElsewhere := errors.AsType[*elsewhere](err); isElsewhere {
		return New(s.Beside(other.project)).Find(handle)
	}
	return m, err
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
