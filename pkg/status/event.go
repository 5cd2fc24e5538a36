package status

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"
)

// Kind is what a line of the log is.
type Kind int

// The kinds of line. Only transitions and annotations bear on a work package's state.
const (
	// Unknown lines are kept byte for byte, and change nothing.
	Unknown Kind = iota
	Transition
	Annotation
	// Record lines have an event_type and a payload.
	Record
)

// Event is one line of the log, in Spec Kitty's format.
type Event struct {
	ID string `json:"event_id"`
	// At orders events. It is compared as text, as Spec Kitty compares it.
	At          string `json:"at"`
	Actor       Actor  `json:"actor,omitempty"`
	MissionID   string `json:"mission_id,omitempty"`
	MissionSlug string `json:"mission_slug,omitempty"`
	Code        Code   `json:"wp_id,omitempty"`
	// WP follows the work package through renumbering. Spec Kitty's lines lack it.
	WP ID `json:"wp_uid,omitempty"`

	From      State     `json:"from_lane,omitempty"`
	To        State     `json:"to_lane,omitempty"`
	Force     *bool     `json:"force,omitempty"`
	Mode      string    `json:"execution_mode,omitempty"`
	Reason    string    `json:"reason,omitempty"`
	ReviewRef string    `json:"review_ref,omitempty"`
	Verdict   *Verdict  `json:"review_result,omitempty"`
	Evidence  *Evidence `json:"evidence,omitempty"`
	Policy    *Policy   `json:"policy_metadata,omitempty"`
	Git       *Git      `json:"git,omitempty"`
	// Comments go with a verdict.
	Comments []Comment `json:"comments,omitempty"`
	// After names the transition that this one's writer saw last for the work
	// package. Two that name the same one were written apart, and are rivals.
	After string `json:"after,omitempty"`
	// Voids marks a correction, and lists every transition that lost to a rival.
	Voids []string `json:"voids,omitempty"`
	// NewLane, if set, is the lane that the work has from now on, whatever the plan says.
	NewLane string `json:"new_lane_id,omitempty"`
	// OldLane is the lane that it leaves, if it has commits there.
	OldLane string `json:"old_lane_id,omitempty"`

	Label string `json:"kind,omitempty"`
	Delta *Delta `json:"delta,omitempty"`

	Type    string          `json:"event_type,omitempty"`
	Payload json.RawMessage `json:"payload,omitempty"`

	kind Kind
	line []byte
}

// Verdict is a reviewer's decision.
type Verdict struct {
	Reviewer  string `json:"reviewer"`
	Verdict   string `json:"verdict"`
	Reference string `json:"reference"`
}

// The values of Verdict.Verdict.
const (
	VerdictApproved = "approved"
	VerdictRejected = "changes_requested"
)

// Evidence backs a move to approved or done.
type Evidence struct {
	Review Verdict `json:"review"`
}

// Policy names the agent that holds a claim.
type Policy struct {
	Agent Actor `json:"agent,omitempty"`
}

// Git ties a transition to commits.
type Git struct {
	// Commit is where work starts, or what was handed in, judged or saved.
	Commit string `json:"commit,omitempty"`
	// Base is the merge of the work package's inputs; its change is Base to Commit.
	Base string `json:"base,omitempty"`
	// From is the commit that a catch-up began on, if it came to Commit without anybody's decision.
	From string `json:"from,omitempty"`
	// Onto and Inputs are the commits of the target and of other work packages
	// that were brought into the workspace.
	Onto   string  `json:"onto,omitempty"`
	Inputs []Input `json:"inputs,omitempty"`
	// Landed is the commit of the target that holds the change, and Proof says
	// how that is known.
	Landed string `json:"landed,omitempty"`
	Proof  string `json:"proof,omitempty"`
}

// Input is another work package's change, as it was brought into a workspace.
type Input struct {
	WP     ID     `json:"wp_uid"`
	Commit string `json:"commit"`
	Base   string `json:"base"`
}

// Delta is what an annotation changes.
type Delta struct {
	// Subtasks maps a subtask to done or planned.
	Subtasks     map[string]State `json:"subtasks,omitempty"`
	Note         string           `json:"note,omitempty"`
	Agent        Actor            `json:"agent,omitempty"`
	Assignee     string           `json:"assignee,omitempty"`
	ReleaseClaim bool             `json:"release_runtime_claim,omitempty"`
	// Owns widens the work package's manifest.
	Owns []string `json:"owned_files_added,omitempty"`
	// Shares is what it shares from now on, and Gives what it has handed to another.
	Shares []string `json:"shared_files_added,omitempty"`
	Gives  []string `json:"files_given,omitempty"`
	// Migrated holds, as YAML, the mutable frontmatter that an upgrade removed.
	Migrated string `json:"migrated_frontmatter,omitempty"`
}

// Actor is who did something.
type Actor string

// UnmarshalJSON reads a name, or Spec Kitty's object with a tool and a role.
func (a *Actor) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(a)) != nil {
		var parts struct{ Tool, Role string }
		_ = json.Unmarshal(data, &parts) // any other shape names nobody
		*a = Actor(cmp.Or(parts.Tool, parts.Role))
	}
	return nil
}

// Kind returns what the event is.
func (e *Event) Kind() Kind { return e.kind }

// Line returns the event's bytes as stored, without a line end.
func (e *Event) Line() []byte { return e.line }

// Forced reports whether the transition overrode the rules.
func (e *Event) Forced() bool { return e.Force != nil && *e.Force }

// Overrides reports whether somebody chose to force the transition. Spec Kitty
// also sets the flag on the lines that seed or migrate a log.
func (e *Event) Overrides() bool {
	return e.kind == Transition && e.Forced() && e.Voids == nil && e.From != Genesis && (e.From != Planned || e.To != Planned) && !strings.HasPrefix(string(e.Actor), "migration")
}

// Rejects reports whether the transition sends handed-in work back.
func (e *Event) Rejects() bool {
	return e.From.isHandedIn() && (e.To == InProgress || e.To == Planned) && e.Voids == nil
}

// Seal completes a new event whose ID and At are set, and fixes its bytes. It is
// a transition if it has To, an annotation if it has Delta, and else a record.
func (e *Event) Seal() *Event {
	switch {
	case e.To != "":
		e.kind, e.Force, e.Mode = Transition, new(e.Forced()), cmp.Or(e.Mode, "worktree")
	case e.Delta != nil:
		e.kind, e.Label = Annotation, annotationLabel
	default:
		e.kind = Record
	}
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(e); err != nil {
		panic(err) // only a payload that is not JSON gets here
	}
	// Spec Kitty splits lines at these too, and the encoder leaves some of them raw.
	breaks := strings.NewReplacer("\u0085", `\u0085`, "\u2028", `\u2028`, "\u2029", `\u2029`)
	e.line = []byte(breaks.Replace(strings.TrimSuffix(b.String(), "\n")))
	return e
}

// NewRecord returns an unsealed record whose payload is the given value.
func NewRecord(eventType string, payload any) *Event {
	data, err := json.Marshal(payload)
	if err != nil {
		panic(err) // only a type that JSON cannot express gets here
	}
	return &Event{Type: eventType, Payload: data}
}

// compare is the order of the log. The bytes settle what time and id do not,
// so that the order of the lines in a file never matters.
func compare(a, b *Event) int {
	if c := cmp.Or(strings.Compare(a.At, b.At), strings.Compare(a.ID, b.ID)); c != 0 {
		return c
	}
	return bytes.Compare(a.line, b.line)
}
