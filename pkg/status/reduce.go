package status

import (
	"cmp"
	"encoding/json"
	"slices"
)

// PlanPinned is the type of the record whose payload is a mission's plan. The
// latest one says which code each work package has.
const PlanPinned = "PlanPinned"

// WorkAuthored is the type of the record that makes its actor one of a work package's authors.
const WorkAuthored = "WorkAuthored"

// CaughtUp is the type of the record of a merge into a work package's lane. Its Git has the commits.
const CaughtUp = "CaughtUp"

// Board is what a log adds up to. It survives a round trip through JSON.
type Board struct {
	// Standings is keyed by ID, or by code for a work package that has none.
	Standings map[ID]*Standing `json:"standings"`
	// IDs gives the work packages of the latest plan.
	IDs map[Code]ID `json:"ids,omitempty"`
	// Latest is the greatest time in the log.
	Latest string `json:"latest,omitempty"`
	// Transitions counts the distinct transitions.
	Transitions int `json:"transitions,omitempty"`
}

// Reduce returns the board for a set of events. Their order and any repeats do
// not matter: events are sorted by time and id, and the last transition wins.
// No transition is validated, since the log records what happened.
func Reduce(events []*Event) *Board {
	events = distinct(events)
	b := &Board{Standings: map[ID]*Standing{}}
	// Events from before the first plan are about that plan's work packages.
	for _, e := range events {
		if b.pin(e) {
			break
		}
	}
	void := voided(events)
	for _, e := range events {
		if void[e.ID] {
			b.advance(e)
		} else {
			b.Apply(e)
		}
	}
	return b
}

// Apply adds an event that is later than all before it, and is no correction.
func (b *Board) Apply(e *Event) {
	b.advance(e)
	switch {
	case e.kind == Transition && e.Voids == nil:
		b.standing(e).transition(e)
	case e.kind == Annotation:
		b.standing(e).annotate(e.Delta)
	case e.kind == Record && e.Type == WorkAuthored && e.Code != "":
		b.standing(e).addAuthor(e.Actor)
	case e.kind == Record && e.Type == CaughtUp && e.Code != "":
		b.standing(e).catchUp(e)
	default:
		b.pin(e)
		return
	}
	b.standing(e).ActiveAt = e.At
}

// Of returns the standing of the work package that has this code now. One
// without events is planned.
func (b *Board) Of(code Code) *Standing {
	return cmp.Or(b.Standings[cmp.Or(b.IDs[code], ID(code))], &Standing{State: Planned})
}

// Codes returns the work packages of the latest plan, or without a plan, all that have events.
func (b *Board) Codes() []Code {
	var codes []Code
	for code := range b.IDs {
		codes = append(codes, code)
	}
	if b.IDs == nil {
		for key := range b.Standings {
			codes = append(codes, Code(key))
		}
	}
	slices.SortFunc(codes, Code.Compare)
	return codes
}

// Progress returns the weighted progress, from 0 to 100, of the board's work packages.
func (b *Board) Progress() float64 {
	var states []State
	for _, code := range b.Codes() {
		states = append(states, b.Of(code).State)
	}
	return Progress(states)
}

func (b *Board) advance(e *Event) {
	if e.kind == Transition {
		b.Transitions++
	}
	if e.kind != Unknown && e.At > b.Latest {
		if _, ok := wallClock(e.At); ok {
			b.Latest = e.At
		}
	}
}

func (b *Board) standing(e *Event) *Standing {
	key := ID(e.Code)
	if b.IDs != nil {
		key = cmp.Or(e.WP, b.IDs[e.Code], key)
	}
	if b.Standings[key] == nil {
		b.Standings[key] = &Standing{State: Planned}
	}
	return b.Standings[key]
}

// pin takes the codes from e if it is a plan, and reports whether it was.
func (b *Board) pin(e *Event) bool {
	var plan struct {
		WPs []struct {
			Code Code `json:"code"`
			ID   ID   `json:"id"`
		} `json:"work_packages"`
	}
	if e.kind != Record || e.Type != PlanPinned || json.Unmarshal(e.Payload, &plan) != nil {
		return false
	}
	first := b.IDs == nil
	b.IDs = make(map[Code]ID, len(plan.WPs))
	for _, wp := range plan.WPs {
		b.IDs[wp.Code] = wp.ID
		if s := b.Standings[ID(wp.Code)]; first && s != nil {
			delete(b.Standings, ID(wp.Code))
			b.Standings[wp.ID] = s
		}
	}
	return true
}

// distinct returns the events that we understand, in order, one for each id.
func distinct(events []*Event) []*Event {
	sorted := slices.Clone(events)
	Sort(sorted)
	type key struct {
		kind Kind
		id   string
	}
	seen := make(map[key]bool, len(sorted))
	return slices.DeleteFunc(sorted, func(e *Event) bool {
		k := key{e.kind, e.ID}
		repeat := seen[k]
		seen[k] = true
		return repeat || e.kind == Unknown
	})
}

// voided returns the transitions that the latest correction of each work package sets aside.
func voided(sorted []*Event) map[string]bool {
	latest := map[ID][]string{}
	for _, e := range sorted {
		if e.kind == Transition && e.Voids != nil {
			latest[e.WP] = e.Voids
		}
	}
	void := map[string]bool{}
	for _, ids := range latest {
		for _, id := range ids {
			void[id] = true
		}
	}
	return void
}
