// Package questions reads a mission's decisions, for package decision and for the board.
package questions

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/playbook"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Status is where a decision stands.
type Status string

// An open decision may become any of the others, and a deferred one may be resolved.
const (
	Open     Status = "open"
	Resolved Status = "resolved"
	Deferred Status = "deferred"
	Canceled Status = "canceled"
)

// LeadsTo reports whether a decision may go from one status to the next.
func LeadsTo(from, next Status) bool {
	if from == Deferred {
		return next == Resolved
	}
	return from == Open && (next == Resolved || next == Deferred || next == Canceled)
}

// Question is what is asked. Its flow, its step or slot and its key identify it within a mission.
type Question struct {
	Flow    string   `json:"origin_flow"`
	Step    string   `json:"step_id"`
	Slot    string   `json:"slot_key"`
	Key     string   `json:"input_key"`
	Text    string   `json:"question"`
	Options []string `json:"options"`
}

// Closure is how a question was settled, or set aside.
type Closure struct {
	Answer string `json:"final_answer"`
	// Other is set if the answer is none of the options.
	Other     bool   `json:"other_answer"`
	Rationale string `json:"rationale"`
	By        string `json:"resolved_by"`
}

// Decision is a question, and what became of it.
type Decision struct {
	ID     string `json:"decision_id"`
	Status Status `json:"status" jsonschema:"open, resolved, deferred or canceled"`
	Question
	OpenedAt string `json:"created_at"`
	Closure
	ClosedAt string `json:"resolved_at"`
	// WP is the work package that asked, if one did.
	WP status.ID `json:"-"`
}

// The records, with their payloads, are Spec Kitty's.
const (
	OpenedRecord = "DecisionPointOpened"
	ClosedRecord = "DecisionPointResolved"
	indexFile    = "decisions/index.json"
)

// Opening is the payload of an OpenedRecord.
type Opening struct {
	ID string `json:"decision_point_id"`
	Question
}

// Closing is the payload of a ClosedRecord.
type Closing struct {
	ID      string `json:"decision_point_id"`
	Outcome Status `json:"terminal_outcome"`
	Closure
}

// Of returns a mission's decisions, oldest first: those of Spec Kitty's index,
// and then the log's. Of two closures that were written apart, the earlier holds.
func Of(m *store.Mission) ([]*Decision, error) {
	var index struct{ Entries []Decision }
	data, err := m.Folder.Read(indexFile)
	if data != nil {
		err = plan.DecodeJSON(filepath.Join(m.Folder.Path, indexFile), data, &index)
	}
	if err != nil {
		return nil, fault.From(err).Try(project.EditCommand(filepath.Join(m.Dir(), indexFile)))
	}
	var all []*Decision
	for i := range index.Entries {
		all = append(all, &index.Entries[i])
	}
	for _, e := range m.Records(OpenedRecord, ClosedRecord) {
		var o Opening
		var c Closing
		openingErr := json.Unmarshal(e.Payload, &o)
		closingErr := json.Unmarshal(e.Payload, &c)
		if openingErr != nil || closingErr != nil || o.ID == "" {
			continue
		}
		switch d := Find(all, o.ID); {
		case d == nil && e.Type == OpenedRecord:
			all = append(all, &Decision{ID: o.ID, Status: Open, Question: o.Question, OpenedAt: e.At, WP: e.WP})
		case d != nil && e.Type == ClosedRecord && LeadsTo(d.Status, c.Outcome):
			d.Status, d.Closure, d.ClosedAt = c.Outcome, c.Closure, e.At
		}
	}
	return all, nil
}

// Find returns the decision with an id, or nil.
func Find(all []*Decision, id string) *Decision {
	if i := slices.IndexFunc(all, func(d *Decision) bool { return d.ID == id }); i >= 0 {
		return all[i]
	}
	return nil
}

// OpenFor returns the oldest open decision that a work package has asked for, or nil. With no id, it is the mission's own.
func OpenFor(all []*Decision, wp status.ID) *Decision {
	i := slices.IndexFunc(all, func(d *Decision) bool { return d.Status == Open && d.WP == wp })
	if i < 0 {
		return nil
	}
	return all[i]
}

// Answers returns what has become of a work package's questions, for a prompt. With no id, they are the mission's own.
func Answers(all []*Decision, wp status.ID) []playbook.Answer {
	var answers []playbook.Answer
	for _, d := range all {
		if d.WP != wp || d.Status == Open {
			continue
		}
		said := cmp.Or(d.Answer, "The question is "+string(d.Status)+", and has no answer.")
		answers = append(answers, playbook.Answer{Question: d.Text, Answer: strings.TrimSpace(said + "\n" + d.Rationale), By: d.By})
	}
	return answers
}
