package status

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

const handedIn = `{"event_id":"1","at":"2026-01-01T00:00:00Z","wp_id":"WP01","to_lane":"for_review"}`

func TestReadCopy(t *testing.T) {
	edited := strings.Replace(handedIn, "for_review", "approved", 1)
	respaced := strings.ReplaceAll(handedIn, ",", ", ")
	another := strings.Replace(handedIn, `"1"`, `"2"`, 1)
	for name, c := range map[string]struct {
		ref, tracked    []string
		added           int
		edited, damaged string
	}{
		"the same line":             {ref: []string{handedIn}, tracked: []string{handedIn}},
		"other spacing":             {ref: []string{handedIn}, tracked: []string{respaced}},
		"a new event, twice":        {ref: []string{handedIn}, tracked: []string{another, another}, added: 1},
		"an edit":                   {ref: []string{handedIn}, tracked: []string{"", edited}, edited: "2"},
		"an edit beside the line":   {ref: []string{handedIn}, tracked: []string{edited, handedIn}, edited: "1"},
		"both lines on the ref":     {ref: []string{handedIn, edited}, tracked: []string{edited, respaced}},
		"both lines and no ref":     {tracked: []string{handedIn, edited}, added: 2},
		"lines without an id":       {ref: []string{"{}"}, tracked: []string{"{}", `{"a":1}`}, added: 1},
		"an edit after much damage": {ref: []string{handedIn}, tracked: []string{strings.Repeat("x\n", 11) + edited}, edited: "12", damaged: "1 2 3 4 5 6 7 8 9 10"},
	} {
		trusted, _ := Parse([]byte(strings.Join(c.ref, "\n")))
		data := []byte(strings.Join(c.tracked, "\n"))
		added, damage := ReadCopy(trusted, data)
		lines := map[bool][]string{}
		for _, d := range damage {
			isEdit := errors.Is(d.Cause, ErrLineEdited)
			lines[isEdit] = append(lines[isEdit], fmt.Sprint(d.Line))
		}
		if len(added) != c.added || strings.Join(lines[true], " ") != c.edited || strings.Join(lines[false], " ") != c.damaged {
			t.Errorf("%s: %d added, edited %v, damaged %v", name, len(added), lines[true], lines[false])
		}
		again, damage := ReadCopy(trusted, WithoutDamage(trusted, data))
		if len(again) != c.added || damage != nil {
			t.Errorf("%s, once mended: %d added, damage %v", name, len(again), damage)
		}
	}
}

func TestOnlySoManyScrapsAreRead(t *testing.T) {
	var data []byte
	for i := range mostScraps + 5 {
		data = fmt.Appendf(data, "{\"n\":%d}\n", i)
	}
	data = append(data, handedIn...)
	events, damage := ReadCopy(nil, data)
	if len(events) != mostScraps+1 || events[mostScraps].To != ForReview || len(damage) != 5 {
		t.Fatalf("%d events and %d damaged lines", len(events), len(damage))
	}
	more, _ := ReadCopy(events, data)
	if len(more) > 0 {
		t.Errorf("%d more are read once the ref has those", len(more))
	}
	missing := MissingFrom(data, events)
	if len(missing) > 0 {
		t.Errorf("%d would be written to the copy again", len(missing))
	}
}
