package status

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Summary says in a few words what an event did. The words are for people, and may change.
func (e *Event) Summary() string {
	switch e.Kind() {
	case Transition:
		if e.NewLane != "" {
			return string(e.From+" -> "+e.To) + ", in " + e.NewLane
		}
		return string(e.From + " -> " + e.To)
	case Annotation:
		var parts []string
		for _, id := range slices.Sorted(maps.Keys(e.Delta.Subtasks)) {
			parts = append(parts, id+" "+string(e.Delta.Subtasks[id]))
		}
		if len(e.Delta.Owns) > 0 {
			parts = append(parts, "also owns "+strings.Join(e.Delta.Owns, ", "))
		}
		if len(e.Delta.Shares) > 0 {
			parts = append(parts, "shares "+strings.Join(e.Delta.Shares, ", "))
		}
		if len(e.Delta.Gives) > 0 {
			parts = append(parts, "gives away "+strings.Join(e.Delta.Gives, ", "))
		}
		return cmp.Or(strings.Join(parts, ", "), "note")
	}
	return cmp.Or(e.Type, e.Label, "(a line of another kind)")
}

// Remark returns what the event's actor wrote with it, if anything.
func (e *Event) Remark() string {
	var record struct{ Note string }
	switch {
	case e.Kind() == Annotation:
		return e.Delta.Note
	case e.Kind() == Record && json.Unmarshal(e.Payload, &record) == nil:
		return cmp.Or(record.Note, e.Reason)
	}
	return e.Reason
}
