package status

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
)

// eventSet holds each event once, as Missing counts them.
type eventSet struct {
	// byID has the first event of each id, and byLine those that have no id.
	byID, byLine map[string]*Event
	// byMeaning is filled in only for the ids that more than one line has had.
	byMeaning map[meaning]*Event
	compared  map[string]bool
}

// meaning is the hash of what a line says, whatever its spacing and the order of its keys.
type meaning [sha256.Size]byte

func meaningOf(line []byte) meaning {
	var value any
	if json.Unmarshal(line, &value) != nil { // a number is out of range
		return sha256.Sum256(line)
	}
	canonical, _ := json.Marshal(value) // what was decoded can be encoded
	return sha256.Sum256(canonical)
}

func newEventSet(events []*Event) *eventSet {
	s := &eventSet{
		byID:      make(map[string]*Event, len(events)),
		byLine:    map[string]*Event{},
		byMeaning: map[meaning]*Event{},
		compared:  map[string]bool{},
	}
	for _, e := range events {
		s.add(e)
	}
	return s
}

func (s *eventSet) hasID(id string) bool { return s.byID[id] != nil }

// find returns the set's own instance of an event, or nil.
func (s *eventSet) find(e *Event) *Event {
	if e.ID == "" {
		return s.byLine[string(e.line)]
	}
	first := s.byID[e.ID]
	if first == nil || bytes.Equal(first.line, e.line) {
		return first
	}
	if !s.compared[first.ID] {
		s.compared[first.ID] = true
		s.byMeaning[meaningOf(first.line)] = first
	}
	return s.byMeaning[meaningOf(e.line)]
}

// add reports whether the event was new.
func (s *eventSet) add(e *Event) bool {
	switch {
	case s.find(e) != nil:
		return false
	case e.ID == "":
		s.byLine[string(e.line)] = e
	case s.hasID(e.ID):
		s.byMeaning[meaningOf(e.line)] = e
	default:
		s.byID[e.ID] = e
	}
	return true
}

// addAll returns those of the events that were new.
func (s *eventSet) addAll(events []*Event) []*Event {
	var added []*Event
	for _, e := range events {
		if s.add(e) {
			added = append(added, e)
		}
	}
	return added
}
