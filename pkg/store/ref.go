package store

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/subtree"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// The tree of a mission's ref:
//
//	mission.json         the format version, and where the rest of the mission is
//	log/0000/00.jsonl …  the log, in segments
//	plan/…               the files that the pinned plan was compiled from
//
// A write rewrites one segment and two small trees, however long the log is.
const (
	headFile          = "mission.json"
	logDir            = "log"
	planDir           = "plan"
	segmentBytes      = 32 << 10
	segmentsPerFolder = 64
)

// A mission keeps the oldest format that can hold it, so that older versions go on reading it.
const (
	firstFormat = 1
	// secondFormat has tasks, projects in subfolders, files that are shared or were given away, and work that has changed its lane.
	secondFormat = 2
)

func formatOf(m *Mission) int {
	if m.Plan.Task || m.Plan.Prefix != "" {
		return secondFormat
	}
	for _, wp := range m.Plan.WPs {
		shares := len(wp.SharedPatterns(m.Board))+len(wp.GivenPatterns(m.Board)) > 0
		if shares || m.Of(wp).Lane != "" {
			return secondFormat
		}
	}
	return firstFormat
}

// KeepRefs is the prefix of the refs that keep reviewed commits from git gc.
// Each is named <mission id>/<commit>, so none ever moves.
const KeepRefs = places.KeepRefs

// head is mission.json.
type head struct {
	Format       int    `json:"format"`
	Slug         string `json:"mission_slug"`
	Target       string `json:"target_branch"`
	Coordination string `json:"coordination_branch,omitempty"`
	// Plan is the id of the event whose files are in plan/.
	Plan string `json:"plan,omitempty"`
	Task bool   `json:"task,omitempty"`
	// Project is the folder of the mission's project.
	Project subtree.Prefix `json:"project,omitempty"`
	// ProjectID lets a task, which has no folder, follow its project to another.
	ProjectID string `json:"project_uuid,omitempty"`

	commit git.OID
}

// readHead returns nil if the mission has no ref.
func (s *Store) readHead(id string) (*head, error) {
	tip, err := s.Repo.Ref(project.MissionRefs + id)
	if err != nil || tip == "" {
		return nil, err
	}
	return s.headAt(id, tip)
}

// Pinned reports whether the ref of the mission with this id holds a plan.
func (s *Store) Pinned(id string) (bool, error) {
	h, err := s.readHead(id)
	return h != nil && h.Plan != "", err
}

// headAt reads a commit only once, since listing, finding and reading a mission all begin here.
func (s *Store) headAt(id string, commit git.OID) (*head, error) {
	known, isKnown := s.heads[id]
	if isKnown && known.commit == commit {
		return &known, nil
	}
	data, err := s.Repo.ReadFile(commit, headFile)
	if err != nil {
		return nil, err
	}
	h := &head{commit: commit}
	err = json.Unmarshal(data, h)
	if h.Format > secondFormat {
		return nil, project.TooNew("the log of mission "+id+" has format", h.Format, secondFormat)
	}
	if err != nil || !h.isValid() {
		return nil, fault.New(fault.FileInvalid, "%s%s does not hold a mission's log", project.MissionRefs, id).Try("git show --stat " + string(commit))
	}
	if s.heads != nil {
		s.heads[id] = *h
	}
	return h, nil
}

func (h *head) isValid() bool {
	isTargetValid := h.Target == "" || plan.ValidBranch(h.Target)
	return plan.ValidSlug(h.Slug) && h.Project.IsValid() && isTargetValid
}

// segment is one file of the log on a ref.
type segment struct {
	number int
	id     git.OID
}

func (g segment) path() string {
	return fmt.Sprintf("%s/%04d/%02d.jsonl", logDir, g.number/segmentsPerFolder, g.number%segmentsPerFolder)
}

// segments lists the log's files in order; with lastOnly, only those of the last folder.
func (s *Store) segments(commit git.OID, lastOnly bool) ([]segment, error) {
	folders, err := s.Repo.List(commit, logDir)
	if err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(folders))
	if lastOnly && len(names) > 0 {
		names = names[len(names)-1:]
	}
	var all []segment
	for _, folder := range names {
		entries, err := s.Repo.List(folders[folder].ID, "")
		if err != nil {
			return nil, err
		}
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			var high, low int
			if _, err := fmt.Sscanf(folder+"/"+name, "%d/%d.jsonl", &high, &low); err == nil {
				all = append(all, segment{high*segmentsPerFolder + low, entries[name].ID})
			}
		}
	}
	return all, nil
}

// readLog returns the events on a commit of a mission's ref.
func (s *Store) readLog(commit git.OID) ([]*status.Event, error) {
	segments, err := s.segments(commit, false)
	var events []*status.Event
	for _, g := range segments {
		data, err := s.Repo.Blob(g.path(), g.id)
		if err != nil {
			return nil, err
		}
		some, _ := status.Parse(data) // we never store a damaged line
		events = append(events, some...)
	}
	return events, err
}

// appendLog returns the edits that add events to the log on a commit.
func (s *Store) appendLog(commit git.OID, events []*status.Event) (map[string]git.Entry, error) {
	edits := map[string]git.Entry{}
	segments, err := s.segments(commit, true)
	if err != nil {
		return nil, err
	}
	var open segment
	var data []byte
	if len(segments) > 0 {
		open = segments[len(segments)-1]
		if data, err = s.Repo.Blob(open.path(), open.id); err != nil {
			return nil, err
		}
	}
	for len(events) > 0 {
		if len(data) >= segmentBytes {
			open, data = segment{number: open.number + 1}, nil
		}
		n := 0
		for size := len(data); n < len(events) && size < segmentBytes; n++ {
			size += len(events[n].Line()) + 1
		}
		data, events = status.Append(data, events[:n]...), events[n:]
		if edits[open.path()], err = s.Repo.WriteBlob(data); err != nil {
			return nil, err
		}
	}
	return edits, nil
}

// describe adds the edits that bring mission.json and plan/ in line with a mission.
func (s *Store) describe(m *Mission, edits map[string]git.Entry) (err error) {
	next := head{
		Format:       max(m.head.Format, formatOf(m)),
		Slug:         m.Slug,
		Target:       m.Plan.Target,
		Coordination: m.Plan.Coordination,
		Plan:         m.PlanEvent,
		Task:         m.Plan.Task,
		Project:      m.Plan.Prefix,
		ProjectID:    m.head.ProjectID,
		commit:       m.head.commit,
	}
	if next.Task && next.ProjectID == "" {
		next.ProjectID = s.UUID()
	}
	if next == m.head {
		return nil
	}
	if edits[headFile], err = s.Repo.WriteBlob(files.JSON(next)); err != nil {
		return err
	}
	if next.Plan != m.head.Plan {
		edits[planDir] = git.Entry{}
		for name, id := range m.Plan.Sources {
			if s.Repo.Has(git.OID(id)) { // a plan that came from elsewhere may have come without its files
				edits[planDir+"/"+name] = git.File(git.OID(id))
			}
		}
	}
	m.head = next
	return nil
}
