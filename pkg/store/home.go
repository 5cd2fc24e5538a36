package store

import (
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
)

// ViaRequests reports whether the target takes only pull requests. Tip is then the remote's, as last
// fetched: work begins there and is judged against that, and the local branch is the user's alone.
func (m *Mission) ViaRequests() bool { return m.viaRequests }

// Home returns the branch on which the mission's folder and its planning work are committed. That is
// the target, unless the folder has moved to a branch of its own.
func (m *Mission) Home() (branch string, tip git.OID) {
	if m.documents == "" {
		return m.Plan.Target, m.Tip
	}
	return places.DocumentsBranch(m.Slug), m.documents
}

// HasOwnBranch reports whether Home is not the target.
func (m *Mission) HasOwnBranch() bool { return m.documents != "" }

// DocumentsPath returns where the worktree of a mission's own branch is, or would be.
func (s *Store) DocumentsPath(slug string) string {
	if w := s.Checkout(places.DocumentsBranch(slug)); w != nil {
		return w.Path
	}
	return filepath.Join(s.WorktreesFolder(), slug+places.DocumentsSuffix)
}

// RulesRoot returns the checkout that has the charter and the templates for this mission.
func (m *Mission) RulesRoot() string {
	if !m.HasOwnBranch() {
		return m.Root()
	}
	if w := m.store.Checkout(m.Plan.Target); w != nil {
		return m.store.In(w)
	}
	return m.store.Root
}

// findTip sets Tip and viaRequests.
func (m *Mission) findTip(target string) error {
	upstream, viaRequests, err := m.store.RequestsGoTo(target)
	if err != nil {
		return err
	}
	m.Tip, m.viaRequests = upstream.Tip, viaRequests
	if m.Tip == "" {
		m.Tip, err = m.store.Repo.Branch(target)
	}
	return err
}

// findFolderOf sets Folder, and adds the logs that are committed on the target and on the mission's own branch.
func (m *Mission) findFolderOf(target string) (err error) {
	s, own := m.store, places.DocumentsBranch(m.Slug)
	if m.Folder, err = s.folder(m.Slug, target, m.Tip); err != nil {
		return err
	}
	if err := m.addCopyAt(target, m.Tip); err != nil {
		return err
	}
	m.documents, err = s.Repo.Branch(own)
	if err != nil || m.documents == "" {
		return err
	}
	moved, err := s.folder(m.Slug, own, m.documents)
	if err != nil {
		return err
	}
	if moved.OnTarget { // otherwise the move was cut short
		m.Folder = moved
	}
	return m.addCopyAt(own, m.documents)
}

// movedFolders returns the missions whose folders are in worktrees of their own.
func (s *Store) movedFolders() []string {
	var slugs []string
	for _, w := range s.Worktrees() {
		slug, hasDocuments := places.MissionOfDocuments(w.Branch)
		if hasDocuments && isDir(FolderAt(s.In(w), slug).Path) {
			slugs = append(slugs, slug)
		}
	}
	return slugs
}
