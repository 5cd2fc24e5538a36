package store

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/ident"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Tx is a change to one mission. The mission reflects each event as it is added.
type Tx struct {
	*Mission
	Actor status.Actor

	added []*status.Event
	blobs [][]byte
	// imports asks for a write even if no event is added.
	imports bool
	// joins is a commit of another clone's ref, whose events this change takes in.
	joins git.OID
	// publish, if set, must take the ref's next commit before the ref does.
	publish func(git.OID) error
	// afterwards is what to do once the change is stored.
	afterwards []func() error
	// err is the first failure of a method that returns none; it fails the change.
	err error
}

// Update reads the mission afresh under its lock, lets change decide, and stores
// the events that it added, as one commit. If another writer got in between,
// change runs again. It returns the mission as it is afterwards.
func (s *Store) Update(m *Mission, actor status.Actor, change func(*Tx) error) (*Mission, error) {
	return s.UpdateNamed(m.Name(), actor, change)
}

// UpdateNamed is Update for a mission that has not been read.
func (s *Store) UpdateNamed(name Name, actor status.Actor, change func(*Tx) error) (*Mission, error) {
	const attempts = 20
	m, err := s.update(name, actor, attempts, change)
	if errors.Is(err, git.ErrRaced) {
		return nil, fault.New(fault.Busy, "another program keeps changing %s%s", project.MissionRefs, name.ID).Try("git kitty doctor")
	}
	return m, err
}

func (s *Store) update(name Name, actor status.Actor, attempts int, change func(*Tx) error) (*Mission, error) {
	release, err := s.Lock(name.ID)
	if err != nil {
		return nil, err
	}
	defer release()
	for range attempts {
		m, err := s.Read(name)
		if err != nil {
			return nil, err
		}
		tx := &Tx{Mission: m, Actor: actor}
		if err = change(tx); err == nil {
			err = tx.commit()
		}
		if err == nil {
			return m, tx.finish()
		}
		if !errors.Is(err, git.ErrRaced) {
			return nil, err
		}
	}
	return nil, git.ErrRaced
}

// Afterwards adds a step that runs only once the change is stored, still under the
// mission's lock. A kill may skip it, so a later command must be able to make up for it.
func (tx *Tx) Afterwards(step func() error) { tx.afterwards = append(tx.afterwards, step) }

func (tx *Tx) finish() error {
	for _, step := range tx.afterwards {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// Add completes an event that is about no work package, and adds it.
func (tx *Tx) Add(e *status.Event) {
	at := status.NextTime(tx.store.Now(), tx.Board.Latest)
	e.ID, e.At, e.Actor, e.MissionID, e.MissionSlug = ident.New(at), status.Stamp(at), tx.Actor, tx.ID, tx.Slug
	if len(e.Seal().Line()) > status.MaxLine {
		tx.fail(fault.New(fault.InputTooLarge, "the event cannot be recorded: %v", status.ErrLineTooLong))
	}
	tx.Board.Apply(e)
	if e.NewLane != "" {
		tx.followLane(tx.Plan.WP(e.Code))
	}
	tx.notice(e)
	tx.added = append(tx.added, e)
}

// Move adds a transition of a work package from where it stands. It checks no
// rule, and keeps the commits that the event names from git gc.
func (tx *Tx) Move(wp *plan.WP, e status.Event) {
	tx.Adopt()
	standing := tx.Of(wp)
	e.Code, e.WP, e.After = wp.Code, wp.ID, standing.EventID
	if e.From == "" {
		e.From = standing.State
	}
	if wp.Mode == plan.Planning {
		e.Mode = "direct_repo"
	}
	if e.Git != nil && e.Git.Onto == "" {
		tx.fail(tx.Keep(git.OID(e.Git.Commit), git.OID(e.Git.Base)))
	}
	tx.Add(&e)
}

// Annotate adds an annotation of a work package.
func (tx *Tx) Annotate(wp *plan.WP, delta status.Delta) {
	tx.Adopt()
	tx.Add(&status.Event{Code: wp.Code, WP: wp.ID, Delta: &delta})
}

// Pin adds the event that makes p the plan. content holds the files that it was compiled from.
func (tx *Tx) Pin(p *plan.Plan, content map[string][]byte) {
	if p.Sources == nil { // a plan that is only read has none, since hashing them takes time
		p.Sources = tx.store.Fingerprint(content)
	}
	e := status.NewRecord(status.PlanPinned, p)
	tx.Add(e)
	tx.Plan, tx.PlanEvent, tx.Finalized = p, e.ID, true
	for name, data := range content {
		if plan.IsSource(name) {
			tx.blobs = append(tx.blobs, pinnedForm(name, data))
		}
	}
}

// Adopt pins the plan that Spec Kitty left, if none is pinned. That happens
// before any work is recorded against it, so that from then on an edited file
// cannot widen anyone's ownership.
func (tx *Tx) Adopt() {
	if tx.PlanEvent == "" {
		content, err := tx.Folder.Sources()
		tx.fail(cmp.Or(err, tx.Workable()))
		tx.Pin(tx.Plan, content)
	}
}

// Current returns the work package as the plan has it now.
func (tx *Tx) Current(wp *plan.WP) (*plan.WP, error) {
	if now := tx.Plan.ByID(wp.ID); now != nil && now.Code == wp.Code {
		return now, nil
	}
	return nil, fault.New(fault.ContextStale, "%s was replanned while this command ran", wp.Code).Try(tx.Command("status"))
}

// Keep protects commits from git gc for good. The caller holds the mission's lock.
func (tx *Tx) Keep(commits ...git.OID) error {
	for _, commit := range commits {
		if tx.store.Repo.Has(commit) {
			name := KeepRefs + tx.ID + "/" + string(commit)
			tx.store.Repo.ClearRefLock(name)
			if err := tx.store.Repo.SetRef(name, commit); err != nil {
				return err
			}
		}
	}
	return nil
}

// Copy returns the tracked log with the events that it lacks, those of this
// change included. Its own lines stay as they are, even damaged ones.
func (tx *Tx) Copy(tracked []byte) ([]byte, error) {
	events, err := tx.Events()
	missing := status.MissingFrom(tracked, slices.Concat(events, tx.added))
	if len(missing) > 0 {
		tracked = plan.AppendLog(tracked, missing)
	}
	return tracked, cmp.Or(err, tx.err)
}

// Changed reports whether any event has been added.
func (tx *Tx) Changed() bool { return len(tx.added) > 0 }

// Import has the ref take in the events that only the tracked logs have, even
// if the change adds none.
func (tx *Tx) Import() { tx.imports = tx.Behind }

func (tx *Tx) fail(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

func (tx *Tx) commit() error {
	s, old := tx.store, tx.head.commit
	next, err := old, tx.err
	if err == nil && (tx.Changed() || tx.imports) {
		next, err = tx.write()
	}
	if err == nil && tx.publish != nil {
		err = tx.publish(next)
	}
	if err != nil || next == old {
		return err
	}
	ref := project.MissionRefs + tx.ID
	s.Repo.ClearRefLock(ref)
	if err := s.Repo.SwapRef(ref, old, next); err != nil {
		return err
	}
	if tx.events != nil {
		tx.events = append(tx.events, tx.added...)
	}
	tx.head.commit, tx.unsaved, tx.Behind = next, nil, false
	tx.refreshStatusJSON()
	if old != "" && tx.joins == "" && tx.PlanEvent != "" && len(tx.blobs) == 0 {
		s.writeCache(tx.Slug, tx.cacheKey(draftInputs{}), &tx.State) // so that the next command need not read the log
	}
	return nil
}

// write stores the ref's next commit, with the events that only the tracked logs had.
func (tx *Tx) write() (git.OID, error) {
	s, old := tx.store, tx.head.commit
	if tx.Behind {
		if _, err := tx.Events(); err != nil {
			return "", err
		}
	}
	for _, data := range tx.blobs {
		if _, err := s.Repo.WriteBlob(data); err != nil {
			return "", err
		}
	}
	edits, err := s.appendLog(old, slices.Concat(tx.unsaved, tx.added))
	if err == nil {
		err = s.describe(tx.Mission, edits)
	}
	if err != nil {
		return "", err
	}
	tree, err := s.Repo.EditTree(old, edits)
	if err != nil {
		return "", err
	}
	parents := slices.DeleteFunc([]git.OID{old, tx.joins}, func(id git.OID) bool { return id == "" })
	return s.Repo.WriteCommit(tree, summary(tx.added), s.Now(), parents...)
}

// summary is a commit message that makes git log on the ref readable.
func summary(events []*status.Event) string {
	var parts []string
	for _, e := range events[:min(len(events), 3)] {
		parts = append(parts, strings.TrimSpace(fmt.Sprintf("%s %s", e.Code, cmp.Or(string(e.To), e.Type, e.Label))))
	}
	return cmp.Or(strings.Join(parts, ", "), "Import events")
}
