package status

import (
	"cmp"
	"regexp"
	"slices"
)

// Standing is what the log says of one work package.
type Standing struct {
	State State `json:"lane"`
	// Actor, At and EventID describe the last transition.
	Actor      Actor  `json:"actor,omitempty"`
	At         string `json:"last_transition_at,omitempty"`
	EventID    string `json:"last_event_id,omitempty"`
	ForceCount int    `json:"force_count"`

	// ActiveAt is when anything was last recorded of the work.
	ActiveAt string `json:"active_at,omitempty"`

	// Agent holds the claim, or held it last. Authors is everyone who has, or who
	// has written some of the change without holding it.
	Agent     Actor   `json:"agent,omitempty"`
	Authors   []Actor `json:"authors,omitempty"`
	ClaimedAt string  `json:"claimed_at,omitempty"`
	// Claim is the id of the event that made the claim, if git kitty wrote it.
	Claim string `json:"claim,omitempty"`
	// Exclusive is set for a claim that git kitty made. Spec Kitty's bind nobody.
	Exclusive bool `json:"exclusive,omitempty"`
	// StartedAt is when work first began, and is empty if it never has.
	StartedAt string `json:"started_at,omitempty"`
	// Inherited marks work that began under Spec Kitty.
	Inherited bool `json:"inherited,omitempty"`
	// Start holds the commit that work began on, and all that was brought in since.
	Start *Git `json:"start,omitempty"`

	HandIn *Revision `json:"hand_in,omitempty"`
	// Approval is the one that stands. Reopening withdraws it.
	Approval *Revision `json:"approval,omitempty"`
	// Rejection is the latest, until an approval answers it.
	Rejection *Revision `json:"rejection,omitempty"`
	Landing   *Revision `json:"landing,omitempty"`
	// Superseded is the approvals of earlier commits, oldest first. Other work may have been built on those.
	Superseded []Revision `json:"superseded,omitempty"`
	// SameAs is the commits from which clean catch-ups have led to the one on record. They hold the same work.
	SameAs []string `json:"same_as,omitempty"`
	// BlockedBy is the reason given for the state blocked.
	BlockedBy string `json:"blocked_by,omitempty"`

	Subtasks map[string]State `json:"subtasks,omitempty"`
	// Owns is what was added to the manifest mid-flight.
	Owns []string `json:"owned_files_added,omitempty"`
	// Grants is every change to its files mid-flight, oldest first.
	Grants []Delta `json:"grants,omitempty"`
	// Lane is the one that the work has moved to from the plan's, if it has.
	Lane string `json:"lane_id,omitempty"`
	// OldLanes is those that it has moved out of, leaving its commits on their branches.
	OldLanes []string `json:"old_lane_ids,omitempty"`

	// RolledBack and AgentAnnotated carry two of Spec Kitty's rules from one event to the next.
	RolledBack     bool `json:"rolled_back,omitempty"`
	AgentAnnotated bool `json:"agent_annotated,omitempty"`
}

// Revision is something that an actor did with a commit. Events that Spec Kitty
// wrote name no commit.
type Revision struct {
	Commit string `json:"commit,omitempty"`
	Base   string `json:"base,omitempty"`
	By     Actor  `json:"by,omitempty"`
	At     string `json:"at,omitempty"`
	Note   string `json:"note,omitempty"`
	// Forced is set if it overrode the rules.
	Forced bool `json:"forced,omitempty"`
}

// Reviewed returns the revision that was approved, or else the one that was handed in, or else an empty one.
func (s *Standing) Reviewed() *Revision { return cmp.Or(s.Approval, s.HandIn, &Revision{}) }

// JustRejected reports whether the last transition was a rejection.
func (s *Standing) JustRejected() bool { return s.Rejection != nil && s.Rejection.At == s.At }

// SelfApproved reports whether one of the work's own authors approved it.
func (s *Standing) SelfApproved() bool {
	return s.Approval != nil && slices.Contains(s.Authors, s.Approval.By)
}

// LandedUnapproved reports whether the work reached the target with no approval standing.
func (s *Standing) LandedUnapproved() bool {
	return s.Landing != nil && s.Landing.Commit != "" && s.Approval == nil
}

// Active reports whether the work package occupies its lane: it does from its
// claim until it is approved or canceled.
func (s *Standing) Active() bool {
	return (s.StartedAt != "" || s.State == Claimed) && s.State != Approved && !s.State.Final()
}

// laneName is safe as part of a path and of a branch's name. A log can come from anywhere.
var laneName = regexp.MustCompile(`^lane-[0-9a-z-]+$`)

func (s *Standing) transition(e *Event) {
	// Of a rollback and another move at the very same time, the rollback holds.
	rollback := e.To == InProgress && (e.From == InReview || e.From == ForReview && e.ReviewRef != "")
	if s.RolledBack && !rollback && s.At == e.At {
		return
	}
	if s.State == Done && e.To != Done {
		s.HandIn = nil // that has landed, and must not make the reopened work done
	}
	s.State, s.Actor, s.At, s.EventID, s.RolledBack, s.BlockedBy = e.To, e.Actor, e.At, e.ID, rollback, ""
	if e.Forced() {
		s.ForceCount++
	}
	s.changeLane(e)
	s.claim(e)
	s.review(e)
	if e.To == Blocked {
		s.BlockedBy = e.Reason
	}
	meansWork := e.To != Planned && e.To != Claimed && e.To != Blocked && e.To != Canceled
	if meansWork && s.StartedAt == "" {
		s.StartedAt = e.At
		s.Inherited = e.WP == "" // only our events have the id
	}
	if e.To == Canceled {
		s.StartedAt, s.Start = "", nil // its lane was rewound
	}
	if e.Git != nil && e.Git.Onto != "" {
		s.Start = &Git{Commit: cmp.Or(s.Start, e.Git).Commit, Onto: e.Git.Onto, Inputs: e.Git.Inputs}
	}
}

func (s *Standing) changeLane(e *Event) {
	if laneName.MatchString(e.NewLane) {
		s.Lane = e.NewLane
	}
	if e.OldLane != "" {
		s.OldLanes = append(s.OldLanes, e.OldLane)
		s.HandIn = s.Reviewed() // the new lane starts there, and a forced approval had no hand-in
	}
}

func (s *Standing) claim(e *Event) {
	var agent Actor
	if e.Policy != nil {
		agent = e.Policy.Agent
	}
	switch ours := e.WP != ""; {
	case ours && agent != "":
		s.Agent, s.ClaimedAt, s.Claim, s.Exclusive = agent, e.At, e.ID, true
	case ours && e.To == Planned:
		s.Agent, s.Exclusive = "", false
	case !ours && e.From == Planned && e.To == Claimed:
		// Spec Kitty lets any annotation's agent win over any claim's.
		if s.ClaimedAt = e.At; !s.AgentAnnotated {
			s.Agent = cmp.Or(agent, s.Agent, e.Actor)
		}
	}
	if e.To == InProgress && !e.Rejects() {
		s.addAuthor(s.Agent)
	}
}

func (s *Standing) addAuthor(author Actor) {
	if author != "" && !slices.Contains(s.Authors, author) {
		s.Authors = append(s.Authors, author)
	}
}

// tiesHandIn reports whether an event names the commit of a hand-in that named none.
func (s *Standing) tiesHandIn(e *Event) bool {
	staysUnderReview := e.From.UnderReview() && e.To.UnderReview()
	return staysUnderReview && e.Git != nil && s.HandIn != nil && s.HandIn.Commit == ""
}

func (s *Standing) review(e *Event) {
	git := cmp.Or(e.Git, &Git{})
	revision := &Revision{Commit: git.Commit, Base: git.Base, By: e.Actor, At: e.At, Note: e.Reason, Forced: e.Overrides()}
	verdict := e.Verdict
	if verdict == nil && e.Evidence != nil {
		verdict = &e.Evidence.Review
	}
	if verdict != nil {
		revision.By = cmp.Or(Actor(verdict.Reviewer), e.Actor)
	}
	isNewWork := (e.To == ForReview || e.To == Approved) && git.Commit != s.Reviewed().Commit
	if isNewWork {
		s.SameAs = nil
	}
	if e.To != Done {
		s.supersedeApproval()
		s.Approval, s.Landing = nil, nil
	}
	switch {
	case s.tiesHandIn(e):
		s.HandIn = s.HandIn.at(git)
	case e.To == ForReview:
		s.HandIn = revision
	case e.To == Approved:
		s.Approval, s.Rejection = revision, nil
	case e.To == Done:
		if s.Approval == nil && verdict != nil && verdict.Verdict == VerdictApproved {
			s.Approval, s.Rejection = revision, nil
		}
		if s.Approval != nil && slices.Contains(s.SameAs, git.Commit) { // it landed while another clone caught it up
			s.Approval = s.Approval.at(git)
		}
		s.Landing = &Revision{Commit: git.Landed, By: e.Actor, At: e.At, Note: git.Proof, Forced: e.Overrides()}
	case e.Rejects():
		revision.Note = cmp.Or(e.Reason, e.ReviewRef)
		s.Rejection = revision
	}
}

func (s *Standing) annotate(d *Delta) {
	if d.ReleaseClaim {
		s.Agent = ""
	}
	if d.Agent != "" {
		s.Agent, s.AgentAnnotated = d.Agent, true
	}
	for id, state := range d.Subtasks {
		if s.Subtasks == nil {
			s.Subtasks = map[string]State{}
		}
		s.Subtasks[id] = state
	}
	if len(d.Owns)+len(d.Shares)+len(d.Gives) > 0 {
		s.Grants = append(s.Grants, Delta{Owns: d.Owns, Shares: d.Shares, Gives: d.Gives})
	}
	for _, pattern := range d.Owns {
		if !slices.Contains(s.Owns, pattern) {
			s.Owns = append(s.Owns, pattern)
		}
	}
}
