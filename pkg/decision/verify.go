package decision

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Marker is a place in a document that waits for a decision.
type Marker struct {
	File string
	Line int
	ID   string
	// Decision is nil if the mission has none with that id.
	Decision *Decision
}

var markerLine = regexp.MustCompile(`\[NEEDS CLARIFICATION:.*?\]\s*<!--\s*decision_id:\s*(\S+?)\s*-->`)

func markerOf(d *Decision) string {
	return fmt.Sprintf("[NEEDS CLARIFICATION: %s] <!-- decision_id: %s -->", text.Line(d.Text), d.ID)
}

// Markers returns those in the given files of a mission's folder.
func Markers(m *store.Mission, all []*Decision, names ...string) ([]Marker, error) {
	var markers []Marker
	for _, name := range names {
		data, err := m.Folder.Read(name)
		if err != nil {
			return nil, err
		}
		for i, line := range strings.Split(string(text.Normalize(data)), "\n") {
			for _, match := range markerLine.FindAllStringSubmatch(line, -1) {
				markers = append(markers, Marker{name, i + 1, match[1], find(all, match[1])})
			}
		}
	}
	return markers, nil
}

// Verified says whether a mission's documents agree with its decisions.
type Verified struct {
	Mission  string    `json:"mission_slug"`
	Status   string    `json:"status" jsonschema:"clean or drift"`
	Deferred int       `json:"deferred_count"`
	Markers  int       `json:"marker_count"`
	Findings []Finding `json:"findings"`
	fault.Outcome
	fault.Notes
}

// Finding is one disagreement.
type Finding struct {
	Kind     string `json:"kind" jsonschema:"DEFERRED_WITHOUT_MARKER, MARKER_WITHOUT_DECISION or STALE_MARKER"`
	ID       string `json:"decision_id_or_ref"`
	Location string `json:"location"`
	Detail   string `json:"detail"`
}

// Verify checks that each deferred decision has its marker in the spec or the
// plan, and that each marker has a deferred or resolved decision. Unless
// lenient, any drift is a failure.
func Verify(s *store.Store, sel binding.Selector, lenient bool) (*Verified, error) {
	m, err := sel.FindMission(s)
	if err != nil {
		return nil, err
	}
	all, err := Of(m)
	if err != nil {
		return nil, err
	}
	markers, err := Markers(m, all, plan.SpecFile, plan.PlanFile)
	r := &Verified{Mission: m.Slug, Status: "clean", Markers: len(markers)}
	for _, mark := range markers {
		at := fmt.Sprintf("%s:L%d", mark.File, mark.Line)
		if d := mark.Decision; d == nil {
			r.Findings = append(r.Findings, Finding{"MARKER_WITHOUT_DECISION", mark.ID, at, "the mission has no such decision; remove the marker"})
		} else if d.Status == Open || d.Status == Canceled {
			r.Findings = append(r.Findings, Finding{"STALE_MARKER", mark.ID, at, "the decision is " + string(d.Status) + "; only a deferred one needs a marker"})
		}
	}
	for _, d := range slices.DeleteFunc(all, func(d *Decision) bool { return d.Status != Deferred }) {
		if r.Deferred++; !slices.ContainsFunc(markers, func(mark Marker) bool { return mark.ID == d.ID }) {
			r.Findings = append(r.Findings, Finding{"DEFERRED_WITHOUT_MARKER", d.ID, "", "resolve it, or put this line in the spec or the plan: " + markerOf(d)})
		}
	}
	if len(r.Findings) > 0 {
		if r.Status = "drift"; !lenient {
			r.Fail(fault.New(fault.DecisionDrift, "the documents of %s disagree with its decisions in %s", m.Slug, text.Count(len(r.Findings), "place")).Try(m.Command("decision", "list")))
		}
	}
	return r, err
}
