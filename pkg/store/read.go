package store

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/speckitty"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// logCopy is a status.events.jsonl: a blob, or a file whose content is in data.
type logCopy struct {
	name string
	id   git.OID
	data []byte
	// fetched, in place of data, is the log on another clone's ref. It is trusted as our own ref is.
	fetched []*status.Event
}

// Read returns a mission. Its log is its ref's events together with those
// committed on its target branch; until it has a ref, also those in its folder.
func (s *Store) Read(name Name) (*Mission, error) {
	m := &Mission{ID: name.ID, Slug: name.Slug, store: s}
	var meta plan.Meta
	var err error
	if m.ID == "" {
		if meta, err = s.readMeta(m.Slug); err != nil {
			return nil, err
		}
		m.ID = meta.ID
	}
	h, err := s.readHead(m.ID)
	if err != nil {
		return nil, err
	}
	if h != nil && !s.isOurs(h) {
		return nil, s.inOtherProject(h)
	}
	if h != nil && h.Slug != m.Slug {
		return nil, fault.InFile(fault.FileInvalid, filepath.Join(s.findFolder(m.Slug), plan.MetaFile), 0,
			"has the mission_id of %s; give the folder that name again, or if it is a copy, remove that key", h.Slug).Try("git kitty mission list")
	}
	if h != nil {
		m.head = *h
	}
	target, coordination := m.head.Target, m.head.Coordination
	if m.head.Plan == "" {
		if meta.ID == "" && (h == nil || s.findFolder(m.Slug) != "") {
			if meta, err = s.readMeta(m.Slug); err != nil {
				return nil, err
			}
		}
		if meta.ID == "" { // its folder is on another branch, or in another clone
			meta = plan.Meta{ID: m.ID, Slug: m.Slug, Name: m.Slug, Type: plan.DefaultType, Target: target}
		}
		target, coordination = meta.Target, meta.Coordination
	}
	if err := m.follow(target); err != nil {
		return nil, err
	}
	if err := m.followCoordination(target, coordination); err != nil {
		return nil, err
	}
	return m, m.load(meta, target)
}

// follow makes a branch the mission's target.
func (m *Mission) follow(target string) error {
	if err := m.findTip(target); err != nil {
		return err
	}
	if m.head.Task {
		return m.followAsTask()
	}
	return m.findFolderOf(target)
}

// followCoordination adds the log that Spec Kitty kept on a branch of its own. A fresh clone has only the remote's.
func (m *Mission) followCoordination(target, branch string) error {
	if branch == "" {
		return nil
	}
	if err := m.addCopy(branch); err != nil {
		return err
	}
	fetched, err := speckitty.Fetched(m.store.Repo, target, branch)
	if err != nil {
		return err
	}
	return m.addCopyAt(branch, fetched)
}

// addCopy adds the log that is committed on a branch, if there is one.
func (m *Mission) addCopy(branch string) error {
	tip, err := m.store.Repo.Branch(branch)
	if err != nil {
		return err
	}
	return m.addCopyAt(branch, tip)
}

func (m *Mission) addCopyAt(branch string, tip git.OID) error {
	folder, err := m.store.missionTree(m.Slug, tip)
	if err != nil || !folder.IsTree() {
		return err
	}
	e, err := m.store.Repo.Entry(folder.ID, plan.LogFile)
	if e.IsFile() && !slices.ContainsFunc(m.copies, func(c logCopy) bool { return c.id == e.ID }) {
		m.copies = append(m.copies, logCopy{name: branch + ":" + path.Join(m.store.Prefix.Mission(m.Slug), plan.LogFile), id: e.ID})
	}
	return err
}

// load fills in the state, from the cache if that was made from the very same inputs.
func (m *Mission) load(meta plan.Meta, target string) error {
	if m.head.Plan == "" {
		m.draft = draftInputs{Folder: plan.Folder{Path: m.Folder.Path, Meta: meta, Prefix: m.store.Prefix}, from: m.Folder}
	}
	key := m.cacheKey(m.draft)
	if m.store.readCache(m.Slug, key, &m.State) {
		m.setNotices(m.Notices)
		return nil
	}
	if err := m.reduce(); err != nil {
		return err
	}
	if m.Plan.Target == target {
		m.store.writeCache(m.Slug, key, &m.State)
		return nil
	}
	// A plan with another target has arrived, and that branch may know more.
	if err := m.follow(m.Plan.Target); err != nil {
		return err
	}
	return m.reduce()
}

func (m *Mission) readEvents() error {
	if m.draft.from != nil && m.draft.Files == nil {
		if err := m.readDraft(); err != nil {
			return err
		}
	}
	events, err := m.store.readLog(m.head.commit)
	if err != nil {
		return err
	}
	saved := len(events)
	for _, c := range m.copies {
		events = append(events, status.Missing(events, c.fetched)...)
	}
	tracked, err := m.readCopies(events)
	if err != nil {
		return err
	}
	events = append(events, tracked...)
	m.unsaved = slices.Clone(events[saved:])
	if len(m.unsaved) > 0 { // this is a join of logs, which may have been written apart
		corrections := status.Settle(events)
		events, m.unsaved = append(events, corrections...), append(m.unsaved, corrections...)
	}
	status.Sort(events)
	m.events, m.Behind = append([]*status.Event{}, events...), len(m.unsaved) > 0
	return nil
}

// readCopies returns the events that only the tracked logs have, and notes the lines that are not read.
func (m *Mission) readCopies(trusted []*status.Event) ([]*status.Event, error) {
	m.Damage = nil
	var events []*status.Event
	for _, c := range m.copies {
		if c.fetched != nil {
			continue
		}
		data, err := c.content(m.store.Repo)
		if err != nil {
			return nil, err
		}
		more, damage := m.readCopy(trusted, data)
		if len(events) > 0 {
			more = status.Missing(events, more)
		}
		events = append(events, more...)
		err = m.noteDamage(c.name, damage)
		if err != nil {
			return nil, err
		}
	}
	return events, nil
}

// readCopy lets every trusted event outrank the copy's line of its id, except a
// plan that cannot be used. The copy may have the only sound one.
func (m *Mission) readCopy(trusted []*status.Event, data []byte) ([]*status.Event, []status.Damage) {
	events, damage := status.ReadCopy(trusted, data)
	edited := slices.ContainsFunc(damage, func(d status.Damage) bool { return errors.Is(d.Cause, status.ErrLineEdited) })
	if !edited {
		return events, damage
	}
	usable := slices.DeleteFunc(slices.Clone(trusted), m.pinsUnusablePlan)
	if len(usable) == len(trusted) {
		return events, damage
	}
	events, damage = status.ReadCopy(usable, data)
	return status.Missing(trusted, events), damage
}

func (m *Mission) pinsUnusablePlan(e *status.Event) bool {
	if !pinsPlan(e) {
		return false
	}
	_, err := m.decodePlan(e)
	return err != nil
}

func pinsPlan(e *status.Event) bool { return e.Kind() == status.Record && e.Type == status.PlanPinned }

func (m *Mission) decodePlan(e *status.Event) (*plan.Plan, error) {
	p, err := plan.Decode(e.Payload)
	if err != nil {
		return nil, err
	}
	if p.Slug != m.Slug {
		return nil, errors.New("it is another mission's")
	}
	p.MoveTo(m.store.Prefix)
	return p, nil
}

func (c logCopy) content(repo *git.Repo) ([]byte, error) {
	if c.data != nil {
		return c.data, nil
	}
	return repo.Blob(c.name, c.id)
}

func (m *Mission) noteDamage(file string, damage []status.Damage) error {
	for _, d := range damage {
		var problem error
		switch {
		case errors.Is(d.Cause, status.ErrLineTooLong):
			return fault.InFile(fault.InputTooLarge, file, d.Line, "%v; shorten it", d.Cause).Try(project.EditCommand(filepath.Join(m.Dir(), plan.LogFile)))
		case errors.Is(d.Cause, status.ErrLineEdited):
			problem = fault.InFile(fault.LogLineEdited, file, d.Line, "%v, which is the one that counts; put it back with git kitty doctor --fix", d.Cause)
		default:
			problem = fault.InFile(fault.LogLineDamaged, file, d.Line, "%v; the line is kept but not read: mend it and commit, or run git kitty doctor --fix", d.Cause)
		}
		m.Damage = append(m.Damage, fault.AsProblem(problem))
	}
	return nil
}

// reduce computes the state from the log and, if that pins no plan, from the draft.
func (m *Mission) reduce() error {
	m.State = State{}
	if err := m.readEvents(); err != nil {
		return err
	}
	return m.summarize()
}

func (m *Mission) summarize() error {
	m.Plan, m.PlanEvent = nil, ""
	m.setNotices(nil)
	sound := m.events
	for i, e := range slices.Backward(m.events) {
		if !pinsPlan(e) || m.Plan != nil {
			continue
		}
		p, err := m.decodePlan(e)
		if err == nil {
			m.Plan, m.PlanEvent = p, e.ID
			continue
		}
		sound = slices.Delete(slices.Clone(sound), i, i+1)
		m.Damage = append(m.Damage, fault.AsProblem(fault.New(fault.LogLineDamaged,
			"the plan in event %q of %s is not used: %v; finalize pins a new one", e.ID, m.Slug, err)))
	}
	m.Board = status.Reduce(sound)
	for _, e := range m.events {
		m.notice(e)
	}
	if m.Finalized = m.Plan != nil; m.Finalized {
		for _, wp := range m.Plan.WPs {
			m.followLane(wp)
		}
		return nil
	}
	draft := m.draft
	if draft.Meta.ID == "" {
		return fault.New(fault.FileInvalid, "the log of %s has lost its plan", m.Slug).Try("git log " + project.MissionRefs + m.ID)
	}
	d := plan.Read(draft.Folder)
	if len(d.WPs) > plan.MaxWPs {
		return d.TooMany()
	}
	m.Plan = d.Adopt(m.Board)
	m.Unreadable = d.Unreadable
	m.Outdated = draft.stateInFolders || m.Board.Transitions == 0 && d.DeclaresState()
	m.Finalized = m.Board.Transitions > 0 || draft.Files[plan.LanesFile] != nil
	return nil
}

// followLane puts a work package in the lane that the log has moved it to, if any.
func (m *Mission) followLane(wp *plan.WP) {
	if lane := m.Of(wp).Lane; lane != "" && !wp.IsPlanning() {
		wp.Lane = plan.Lane(lane)
	}
}

// notice keeps a record that some command reads: ours, which name an actor, and decisions.
func (m *Mission) notice(e *status.Event) {
	if e.Kind() == status.Record && e.Type != status.PlanPinned && (e.Actor != "" || strings.HasPrefix(e.Type, "DecisionPoint")) {
		m.setNotices(append(m.Notices, string(e.Line())))
	}
}
