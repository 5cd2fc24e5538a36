package store

import (
	"cmp"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/pendinglog"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Begin gives a mission that has no folder its ref. change must pin its plan.
func (s *Store) Begin(name Name, actor status.Actor, change func(*Tx) error) (*Mission, error) {
	release, err := s.Lock(name.ID)
	if err != nil {
		return nil, err
	}
	defer release()

	m := &Mission{ID: name.ID, Slug: name.Slug, State: State{Board: status.Reduce(nil)}, store: s}
	tx := &Tx{Mission: m, Actor: actor}
	if err := change(tx); err != nil {
		return nil, err
	}
	if err := tx.commit(); err != nil {
		return nil, err
	}
	return s.Read(name)
}

// followAsTask lets the files on a task's ref stand in for its folder, and
// the log of its latest landing for the copy that a target would have.
func (m *Mission) followAsTask() error {
	repo := m.store.Repo
	files, err := repo.Entry(m.head.commit, planDir)
	if err != nil {
		return err
	}
	m.Folder = &Folder{Path: project.MissionRefs + m.ID + ":" + planDir, repo: repo, tree: cmp.Or(files.ID, m.head.commit)}

	pending := pendinglog.Read(repo.CommonDir, m.ID)
	if pending == nil {
		return nil
	}
	hasLanded, err := repo.Contains(m.Tip, git.OID(pending.Commit))
	if hasLanded {
		data := []byte(pending.Log)
		m.copies = append(m.copies, logCopy{name: "the log of the landing " + pending.Commit, id: repo.HashBlob(data), data: data})
	}
	return err
}

// NeedFolder fails for a task, which has none.
func (m *Mission) NeedFolder() error {
	if !m.Plan.Task {
		return nil
	}
	return fault.New(fault.TaskHasNoFolder, "%s is a task, and has no folder to keep documents or a log in; that takes a mission", m.Slug).
		With(fault.Details{Mission: m.Slug}).Try("git kitty help mission create")
}
