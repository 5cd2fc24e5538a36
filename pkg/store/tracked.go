package store

import (
	"path"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// WithLog returns a commit's tree with the mission's tracked log brought up to
// date, and with its status.json made again if Spec Kitty left one there.
func (tx *Tx) WithLog(commit git.OID) (git.OID, error) {
	repo, dir := tx.store.Repo, tx.Plan.Dir()
	log, snapshot := path.Join(dir, plan.LogFile), path.Join(dir, plan.SnapshotFile)
	tracked, err := repo.ReadFile(commit, log)
	if err == nil {
		tracked, err = tx.Copy(tracked)
	}
	if err != nil {
		return "", err
	}
	edits := map[string]git.Entry{}
	if edits[log], err = repo.WriteBlob(tracked); err != nil {
		return "", err
	}
	old, err := repo.Entry(commit, snapshot)
	if old.IsFile() {
		edits[snapshot], err = repo.WriteBlob(tx.StatusJSON())
	}
	if err != nil {
		return "", err
	}
	return repo.EditTree(commit, edits)
}

// refreshStatusJSON keeps the derived status.json true, once somebody has asked for it.
func (m *Mission) refreshStatusJSON() {
	s := m.store
	if !files.Exists(filepath.Join(s.Root, project.DerivedDir, m.Slug, plan.SnapshotFile)) {
		return
	}
	if _, err := s.WriteDerived(m.Slug, plan.SnapshotFile, m.StatusJSON()); err != nil {
		s.Note(fault.Warn(fault.From(err).Code, "the derived %s is out of date: %v", plan.SnapshotFile, err))
	}
}

// StatusJSON returns Spec Kitty's view of the board. Nothing reads it back.
func (m *Mission) StatusJSON() []byte {
	type entry struct {
		Actor      status.Actor            `json:"actor"`
		Agent      status.Actor            `json:"agent,omitempty"`
		ForceCount int                     `json:"force_count"`
		State      status.State            `json:"lane"`
		EventID    string                  `json:"last_event_id"`
		At         string                  `json:"last_transition_at"`
		Subtasks   map[string]status.State `json:"subtasks,omitempty"`
	}
	view := struct {
		Count   int                   `json:"event_count"`
		EventID string                `json:"last_event_id"`
		At      string                `json:"materialized_at"`
		Number  string                `json:"mission_number"`
		Slug    string                `json:"mission_slug"`
		Type    string                `json:"mission_type"`
		Summary map[status.State]int  `json:"summary"`
		WPs     map[status.Code]entry `json:"work_packages"`
	}{Count: m.Board.Transitions, Slug: m.Slug, Type: m.Plan.Type, Summary: map[status.State]int{}, WPs: map[status.Code]entry{}}
	for _, state := range status.States() {
		view.Summary[state] = 0
	}
	for _, wp := range m.Plan.WPs {
		st := m.Of(wp)
		view.Summary[st.State]++
		view.WPs[wp.Code] = entry{st.Actor, st.Agent, st.ForceCount, st.State, st.EventID, st.At, st.Subtasks}
		if st.At+st.EventID > view.At+view.EventID {
			view.At, view.EventID = st.At, st.EventID
		}
	}
	return files.JSON(view)
}
