package status

import (
	"errors"
	"fmt"
)

// A copy of a log is a tracked file, which anybody may have edited or damaged.
// It is read beside the events that are trusted, those on the mission's ref, and
// a line at a time, so that what is wrong with it takes no memory.

// ErrLineEdited is the cause of the Damage for a line that has the id of a trusted event, and says something else.
var ErrLineEdited = errors.New("the line differs from the event of that id on the mission's ref")

// A scrap is a short line that is valid and moves nothing, such as {}. An Event
// takes many times its bytes, so only so many different ones are read.
const (
	scrapBytes = 200
	mostScraps = 10_000
)

var errTooManyScraps = fmt.Errorf("the log has over %d short lines that move nothing", mostScraps)

func (e *Event) isScrap() bool {
	return len(e.line) < scrapBytes && (e.kind == Unknown || e.kind == Record)
}

// ReadCopy returns the events that only a copy has, each once. Of the lines that
// are not read it returns the first few that are edited, the first few that are
// damaged, and all that are too long. The events keep a hold on data.
func ReadCopy(trusted []*Event, data []byte) ([]*Event, []Damage) {
	const mostOfAKind = 10
	var report []Damage
	var edited, damaged int
	reader := newCopyReader(trusted)
	for number, line := range lines(data) {
		cause := reader.read(line)
		if cause == nil {
			continue
		}
		count := &damaged
		if errors.Is(cause, ErrLineEdited) {
			count = &edited
		}
		*count++
		if *count <= mostOfAKind || len(line) > MaxLine {
			report = append(report, Damage{Line: number, Cause: cause})
		}
	}
	return reader.added, report
}

// WithoutDamage returns a copy without the lines that ReadCopy does not read.
func WithoutDamage(trusted []*Event, data []byte) []byte {
	sound := []byte{}
	reader := newCopyReader(trusted)
	for _, line := range lines(data) {
		if reader.read(line) == nil {
			sound = append(sound, line...)
		}
	}
	return sound
}

// MissingFrom is Missing for the events that a copy lacks.
func MissingFrom(data []byte, events []*Event) []*Event {
	wanted := newEventSet(nil)
	events = wanted.addAll(events)
	present := make(map[*Event]bool, len(events))
	var previous []byte
	var decoder lineDecoder
	for _, line := range lines(data) {
		line = content(line)
		if !mayBeEvent(line) || string(line) == string(previous) {
			continue
		}
		previous = line
		e, err := decoder.decode(line)
		if err == nil {
			present[wanted.find(e)] = true
		}
	}
	var missing []*Event
	for _, e := range events {
		if !present[e] {
			missing = append(missing, e)
		}
	}
	return missing
}

type copyReader struct {
	trusted, others *eventSet
	// added is what others holds, in order.
	added   []*Event
	scraps  int
	decoder lineDecoder
	// verdicts saves decoding the same short line over and over.
	verdicts map[string]error
}

func newCopyReader(trusted []*Event) *copyReader {
	r := &copyReader{trusted: newEventSet(trusted), others: newEventSet(nil), verdicts: map[string]error{}}
	for _, e := range trusted {
		if e.isScrap() { // or each write would bring as many again to the ref
			r.scraps++
		}
	}
	return r
}

// read takes in one line, or returns why not.
func (r *copyReader) read(line []byte) error {
	line = content(line)
	if line == nil {
		return nil
	}
	if len(line) >= scrapBytes {
		return r.judge(line)
	}
	verdict, known := r.verdicts[string(line)]
	if known {
		return verdict
	}
	verdict = r.judge(line)
	if len(r.verdicts) < mostScraps {
		r.verdicts[string(line)] = verdict
	}
	return verdict
}

func (r *copyReader) judge(line []byte) error {
	e, err := r.decoder.decode(line)
	switch {
	case err != nil:
		return err
	case r.trusted.find(e) != nil, r.others.find(e) != nil:
		return nil
	case r.trusted.hasID(e.ID):
		return ErrLineEdited
	case e.isScrap() && r.scraps >= mostScraps:
		return errTooManyScraps
	case e.isScrap():
		r.scraps++
	}
	kept := new(*e)
	r.others.add(kept)
	r.added = append(r.added, kept)
	return nil
}
