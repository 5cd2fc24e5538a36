package status

import (
	"slices"
	"time"
)

// Sort puts events in the order of the log.
func Sort(events []*Event) { slices.SortFunc(events, compare) }

// Missing returns the events of more that have lacks, each once. Lines that
// differ only in spacing or key order are one event; lines that share an id but
// say different things are both kept.
func Missing(have, more []*Event) []*Event {
	if len(more) == 0 {
		return nil
	}
	return newEventSet(have).addAll(more)
}

// Append adds events to the text of a log.
func Append(log []byte, events ...*Event) []byte {
	log = slices.Clip(log)
	if len(events) > 0 && len(log) > 0 && log[len(log)-1] != '\n' {
		log = append(log, '\n')
	}
	for _, e := range events {
		log = append(append(log, e.line...), '\n')
	}
	return log
}

// Stamp spells a time as the log does.
func Stamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000000+00:00") }

// NextTime returns now, or if that would not sort after the stamp latest, the
// earliest time that does. A wrong clock therefore cannot reorder history.
func NextTime(now time.Time, latest string) time.Time {
	last, ok := wallClock(latest)
	if !ok || Stamp(now) > latest {
		return now
	}
	if next := last.Add(time.Microsecond); Stamp(next) > latest {
		return next
	}
	// As text, "…:05Z" sorts after every fraction of that second.
	return last.Truncate(time.Second).Add(time.Second)
}

// ParseTime reads a stamp. One without a zone is taken as UTC.
func ParseTime(stamp string) (time.Time, bool) {
	if t, err := time.Parse(time.RFC3339Nano, stamp); err == nil {
		return t, true
	}
	return wallClock(stamp)
}

// wallClock reads the digits of a stamp as UTC, whatever zone follows them,
// because that is how they sort.
func wallClock(stamp string) (time.Time, bool) {
	end := len(time.DateTime)
	if len(stamp) < end {
		return time.Time{}, false
	}
	for end < len(stamp) && (stamp[end] == '.' || '0' <= stamp[end] && stamp[end] <= '9') {
		end++
	}
	t, err := time.Parse(time.RFC3339Nano, stamp[:10]+"T"+stamp[11:end]+"Z")
	return t, err == nil && t.Year() < 9999 && stamp[10] <= 'T' && stamp[13] == ':' // the parser would take an hour of one digit
}
