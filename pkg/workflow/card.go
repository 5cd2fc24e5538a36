package workflow

import (
	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/usage"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// Card is one work package on the board.
type Card struct {
	Code       status.Code   `json:"id"`
	ID         status.ID     `json:"work_package_id"`
	Title      string        `json:"title"`
	File       string        `json:"file"`
	State      status.State  `json:"lane"`
	Since      string        `json:"since"`
	Agent      status.Actor  `json:"agent"`
	Reviewer   status.Actor  `json:"reviewer"`
	Mode       plan.Mode     `json:"execution_mode"`
	ModeSource string        `json:"execution_mode_source" jsonschema:"frontmatter or inferred_legacy"`
	Lane       *plan.Lane    `json:"lane_id"`
	Needs      []status.Code `json:"dependencies"`
	Owned      []string      `json:"owned_files"`
	Shared     []string      `json:"shared_files"`
	Workspace  string        `json:"workspace_path"`
	Branch     string        `json:"branch"`
	// After names the task that an unfinished one is built on.
	After string `json:"after,omitempty"`

	// Ready is set for planned work that can start now. WaitsOn says what keeps the rest.
	Ready        bool          `json:"ready"`
	WaitsOn      []status.Code `json:"waits_on"`
	Subtasks     int           `json:"subtasks_total"`
	SubtasksDone int           `json:"subtasks_done"`
	// Note is why the work is blocked, or was last rejected.
	Note string `json:"note"`

	SelfApproved bool `json:"self_approved"`
	// ForcedApproval marks an approval that overrode the rules, and ForcedDone work that is
	// done on somebody's word alone. ForceNote is the reason that was given.
	ForcedApproval   bool   `json:"forced_approval"`
	ForcedDone       bool   `json:"forced_done"`
	ForceNote        string `json:"force_note"`
	LandedUnapproved bool   `json:"landed_without_approval"`
	// LandingLost marks done work whose code is no longer in the target. merge lands it again.
	LandingLost bool `json:"landing_lost"`
	// LandingReverted marks done work that a later commit undid. It lands again only after a new approval.
	LandingReverted bool `json:"landing_reverted"`
	// LandingDoubt says why git cannot tell whether done work is in the target.
	LandingDoubt string `json:"landing_doubt"`
	// ResolvedBy is who resolved its conflicts as it landed, which its approval does not cover.
	ResolvedBy status.Actor `json:"resolved_by"`

	// PullRequest is its latest, if it has had one.
	PullRequest *PullRequest `json:"pull_request,omitempty"`

	// Activity is the latest turn that an agent of run has had at unfinished work, in this clone.
	Activity *Activity `json:"activity,omitempty"`
	// Usage is what run's agents have spent on it.
	Usage usage.Usage `json:"usage,omitzero"`

	// Conflicts are those that its commits will meet, with other open work or with the target.
	Conflicts []Conflict `json:"conflicts"`
	// ChangedNeeds is the dependencies that it has in an earlier version than the approved one.
	ChangedNeeds []status.Code `json:"changed_dependencies"`

	Stale workspace.Staleness `json:"stale"`
	// These three are derived from Stale and the workspace, for older readers.
	IsStale        bool     `json:"is_stale"`
	Minutes        *float64 `json:"minutes_since_commit"`
	WorktreeExists bool     `json:"worktree_exists"`
}

func drawCard(m *store.Mission, now agenda.Situation, wp *plan.WP) (Card, error) {
	ws, err := workspace.Resolve(m.Store(), m, wp)
	if err != nil {
		return Card{}, err
	}
	st := m.Of(wp)
	c := Card{
		Code: wp.Code, ID: wp.ID, Title: wp.Title, File: fileOf(m, wp),
		State: st.State, Since: st.At, Agent: st.Agent, Note: st.BlockedBy,
		Mode: wp.Mode, ModeSource: modeSource(wp), Lane: laneOf(wp), Needs: wp.Dependencies, Owned: wp.Patterns(m.Board),
		Shared: wp.SharedPatterns(m.Board), Workspace: ws.Path, Branch: ws.Branch, WorktreeExists: !wp.IsPlanning() && ws.Worktree != nil,
		Subtasks: len(wp.Subtasks), SubtasksDone: len(wp.Subtasks) - len(pendingSubtasks(m, wp)),
	}
	c.showReview(st)
	if now.Facts.Earlier != nil {
		c.After = now.Facts.Earlier.Name
	}
	if st.State == status.Done {
		c.showLanding(st, now.Facts.Landings[wp.ID])
		if resolution := landed.ResolutionOf(m, wp); resolution != nil {
			c.ResolvedBy = resolution.By
		}
	}
	if st.State == status.Planned {
		c.WaitsOn = plan.Codes(now.Waits(wp))
		if other := m.Plan.Blocker(wp, m.Board); other != nil && len(c.WaitsOn) == 0 {
			c.WaitsOn = []status.Code{other.Code}
		}
		c.Ready = now.Ready(wp) && m.Workable() == nil
	}
	if !st.State.Final() {
		c.Activity = activityOf(m, wp, now.Policy.StaleAfter)
	}
	c.Stale, err = ws.Staleness(m.Store(), m, wp, now.Policy.StaleAfter)
	c.IsStale = c.Stale.Status == workspace.Idle
	c.Minutes = c.Stale.Minutes
	return c, err
}

func (c *Card) showReview(st *status.Standing) {
	wasSentBack := st.Rejection != nil && (st.State == status.InProgress || st.State == status.Planned)
	switch {
	case st.State == status.InReview:
		c.Reviewer = st.Actor
	case st.Approval != nil:
		c.Reviewer = st.Approval.By
		c.SelfApproved = st.SelfApproved()
		c.ForcedApproval = st.Approval.Forced
		if c.ForcedApproval {
			c.ForceNote = st.Approval.Note
		}
	case wasSentBack:
		c.Reviewer = st.Rejection.By
		c.Note = st.Rejection.Note
	}
}

func (c *Card) showLanding(st *status.Standing, v landing.Verdict) {
	c.LandedUnapproved = st.LandedUnapproved()
	c.ForcedDone = st.Landing.Forced && (st.Landing.Commit == "" || st.Landing.Note == string(landing.ByForce))
	c.LandingLost = v.State == landing.Lost
	c.LandingReverted = v.State == landing.Reverted
	c.LandingDoubt = v.Doubt
}
