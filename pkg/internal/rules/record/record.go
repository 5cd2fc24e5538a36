// Package record is the registry of the facts that a log holds beside states.
// A new fact is a new kind here, and never a new state: a version that does not
// know a kind keeps its lines and reads past them, but drops an unknown state.
//
// Two families have their formats elsewhere. The payload of status.PlanPinned is
// a plan.Plan, and package decision writes Spec Kitty's records of decisions.
package record

import (
	"encoding/json"

	"github.com/git-kitty/git-kitty/pkg/status"
)

// The kinds. Their names and their payloads' keys are stored, so none may change.
var (
	AgentRan         = Kind[Turn]{"AgentRan"}
	IdeaGiven        = Kind[Idea]{"IdeaGiven"}
	RunGaveUp        = Kind[GivingUp]{"RunGaveUp"}
	CaughtUp         = Kind[CatchUp]{status.CaughtUp}
	MergedByRule     = Kind[Automatic]{"MergedByRule"}
	MergeConflicted  = Kind[Resolution]{"MergeConflicted"}
	PullRequestBuilt = Kind[PullRequest]{"PullRequestBuilt"}
	RequestChanged   = Kind[RequestChange]{"PullRequestChanged"}
	ReviewShown      = Kind[Shown]{"ReviewShown"}
	Reverted         = Kind[Revert]{"LandingReverted"}
	StepReported     = Kind[Report]{"StepReported"}
	WorkAuthored     = Kind[Authorship]{status.WorkAuthored}
	WorkSaved        = Kind[Saved]{"WorkSaved"}
)

// Kind is a type of record, and the type of its payload.
type Kind[Payload any] struct{ Name string }

// Entry is a record that was read.
type Entry[Payload any] struct {
	*status.Event
	Value Payload
}

// New returns a record of this kind, for a change to add.
func (k Kind[Payload]) New(payload Payload) *status.Event { return status.NewRecord(k.Name, payload) }

// Log is what has records, such as a mission.
type Log interface {
	Records(types ...string) []*status.Event
}

// In returns a log's records of this kind that can be read, oldest first.
func (k Kind[Payload]) In(log Log) []Entry[Payload] {
	var entries []Entry[Payload]
	for _, e := range log.Records(k.Name) {
		if payload, ok := k.Read(e); ok {
			entries = append(entries, Entry[Payload]{Event: e, Value: payload})
		}
	}
	return entries
}

// Read returns an event's payload, if it is a sound record of this kind.
func (k Kind[Payload]) Read(e *status.Event) (payload Payload, ok bool) {
	if e.Type != k.Name {
		return payload, false
	}
	err := json.Unmarshal(e.Payload, &payload)
	return payload, err == nil
}
