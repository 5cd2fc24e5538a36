package status

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// MaxLine is the most bytes that a line of the log may have.
const MaxLine = 16 << 20

const annotationLabel = "annotation"

// ErrLineTooLong is the cause of the Damage for a line over MaxLine.
var ErrLineTooLong = fmt.Errorf("the line is over the limit of %d MiB", MaxLine>>20)

// Damage is a line that is no event.
type Damage struct {
	// Line counts from 1.
	Line  int
	Cause error
}

// Parse reads a log. A damaged line is reported and costs no other line. The
// result has an entry for every line, so a file that others write is for ReadCopy.
func Parse(data []byte) ([]*Event, []Damage) {
	var (
		events  []*Event
		damage  []Damage
		decoder lineDecoder
	)
	for number, line := range lines(bytes.Clone(data)) {
		line = content(line)
		if line == nil {
			continue
		}
		e, err := decoder.decode(line)
		if err != nil {
			damage = append(damage, Damage{Line: number, Cause: err})
		} else {
			events = append(events, new(*e))
		}
	}
	return events, damage
}

// lines yields a log's lines with their numbers and their line ends, as UTF-8.
func lines(data []byte) iter.Seq2[int, []byte] {
	mayHaveByteOrderMark := len(data) > 0 && data[0] >= utf8.RuneSelf
	if mayHaveByteOrderMark { // decoding makes a copy
		data = text.Decode(data)
	}
	return func(yield func(int, []byte) bool) {
		number := 0
		for line := range bytes.Lines(data) {
			number++
			if !yield(number, line) {
				return
			}
		}
	}
}

// content returns a line without its end, or nil if it is blank.
func content(line []byte) []byte {
	// Joining two files can leave a byte order mark in the middle.
	line = bytes.TrimPrefix(bytes.TrimRight(line, "\r\n"), []byte("\uFEFF"))
	if len(bytes.TrimSpace(line)) == 0 {
		return nil
	}
	return line
}

func mayBeEvent(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) > 0 && line[0] == '{' && line[len(line)-1] == '}'
}

// notAnObject is the error for a line that is plainly no event. Few of them are
// ever shown, so what exactly is wrong is worked out only then.
type notAnObject []byte

func (line notAnObject) Error() string {
	err := json.Unmarshal(line, new(json.RawMessage))
	if err != nil {
		return "not valid JSON: " + err.Error()
	}
	return "not a JSON object"
}

// storedLine has the keys of an Event, and those that tell other kinds of line.
type storedLine struct {
	Event
	Timestamp string `json:"timestamp"`
	Type      string `json:"type"`
	Name      string `json:"event_name"`
}

// lineDecoder decodes lines one after another, in the same memory.
type lineDecoder struct{ in storedLine }

// decode returns an event that lasts until the next call.
func (d *lineDecoder) decode(line []byte) (*Event, error) {
	if len(line) > MaxLine {
		return nil, ErrLineTooLong
	}
	if !mayBeEvent(line) {
		return nil, notAnObject(line)
	}
	in := &d.in
	*in = storedLine{}
	var err error
	// With encoding/json alone, status --all takes a fifth longer on 25,000 lines with no cache, and misses its aim.
	if fastjson.Unmarshal(line, in) != nil {
		// encoding/json skips a key whose value is of a type that we do not expect, and reads the rest.
		*in = storedLine{}
		err = json.Unmarshal(line, in)
	}
	if _, skipped := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !skipped {
		return nil, notAnObject(line)
	}
	e := &in.Event
	e.line, e.At = line, cmp.Or(e.At, in.Timestamp)
	if code, ok := ParseCode(string(e.Code)); ok {
		e.Code = code
	}
	switch {
	case e.Label == annotationLabel && e.Delta != nil:
		e.kind = Annotation
	case e.Label != "", strings.HasPrefix(in.Name, "retrospective."), strings.HasPrefix(in.Type, "Retrospective"):
		return e, nil
	case e.Type != "":
		e.kind = Record
		if e.Type != CaughtUp { // that one puts its commits on the board
			return e, nil
		}
	case e.To != "":
		e.kind = Transition
	default:
		return e, nil
	}
	return e, e.check()
}

// check refuses a transition, an annotation or a catch-up that cannot be placed on the board.
func (e *Event) check() error {
	if e.ID == "" || e.Code == "" {
		return errors.New("event_id or wp_id is missing")
	}
	if _, ok := wallClock(e.At); !ok {
		return fmt.Errorf("at is %q, which is not a time", e.At)
	}
	if e.kind == Transition && !e.To.valid() {
		state, ok := ParseState(string(e.To))
		if !ok {
			return fmt.Errorf("to_lane is %q, which is not a lane", e.To)
		}
		e.To = state
	}
	if e.Git != nil && !e.Git.valid() {
		return errors.New("git names something that is not a commit id")
	}
	return nil
}

// valid holds commit ids to their form, since they become arguments and ref names.
func (g *Git) valid() bool {
	ids := []string{g.Commit, g.Base, g.From, g.Onto, g.Landed}
	for _, in := range g.Inputs {
		ids = append(ids, in.Commit, in.Base)
	}
	for _, id := range ids {
		if id != "" && !isObjectID(id) {
			return false
		}
	}
	return true
}

func isObjectID(id string) bool {
	const sha1, sha256 = 40, 64
	return (len(id) == sha1 || len(id) == sha256) && strings.Trim(id, "0123456789abcdef") == ""
}
