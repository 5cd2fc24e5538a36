package workflow

import (
	"cmp"
	"path/filepath"
	"time"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// Board is where each of a mission's work packages stands.
type Board struct {
	MissionSummary
	Cards []Card `json:"work_packages"`
	Next  string `json:"next_command"`
	fault.Notes
}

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
	Workspace  string        `json:"workspace_path"`
	Branch     string        `json:"branch"`
	// Ready is set for planned work that can start now. WaitsOn says what keeps the rest.
	Ready        bool          `json:"ready"`
	WaitsOn      []status.Code `json:"waits_on"`
	Subtasks     int           `json:"subtasks_total"`
	SubtasksDone int           `json:"subtasks_done"`
	// Note is why the work is blocked, or was last rejected.
	Note string `json:"note"`

	SelfApproved     bool `json:"self_approved"`
	LandedUnapproved bool `json:"landed_without_approval"`
	// LandingLost marks done work whose code is no longer in the target. merge lands it again.
	LandingLost bool `json:"landing_lost"`

	Stale workspace.Staleness `json:"stale"`
	// These three are derived from Stale and the workspace, for older readers.
	IsStale        bool     `json:"is_stale"`
	Minutes        *float64 `json:"minutes_since_commit"`
	WorktreeExists bool     `json:"worktree_exists"`
}

// Boards is the board of every mission.
type Boards struct {
	Missions []*Board `json:"missions"`
	fault.Notes
}

// StatusRequest asks for one mission's board.
type StatusRequest struct {
	binding.Selector
	// StaleAfter overrides workspace.stale_minutes.
	StaleAfter time.Duration `json:"-"`
}

// Status returns the selected mission's board.
func Status(s *store.Store, req StatusRequest) (*Board, error) {
	m, err := req.FindMission(s)
	if err != nil {
		return nil, err
	}
	if _, err := s.Policy(m.Plan.Target); err != nil {
		return nil, err
	}
	b, err := draw(s, m, req.StaleAfter)
	if w := s.MergeWorktree(m.ID); err == nil && w != nil {
		b.Note(fault.Warn(fault.MergeInProgress, "a merge of this mission is under way or has stopped, in %s", w.Path))
		b.Next = "git kitty merge --resume"
	}
	if err == nil && m.Open() && m.Tip == "" {
		b.Note(fault.Warn(fault.From(m.NeedTarget()).Code, "%v", m.NeedTarget()))
	}
	return b, err
}

// StatusAll returns every mission's board. One that cannot be read is listed
// with its error, and hides no other. staleAfter is as in a StatusRequest.
func StatusAll(s *store.Store, staleAfter time.Duration) (*Boards, error) {
	if _, err := s.Config(); err != nil {
		s.Note(fault.Warn(fault.From(err).Code, "%v", err))
	}
	boards, err := store.All(s, func(s *store.Store, name store.Name, m *store.Mission, err error) *Board {
		var b *Board
		if err == nil {
			b, err = draw(s, m, staleAfter)
		}
		if err != nil {
			return &Board{MissionSummary: unreadable(name, err)}
		}
		return b
	})
	return &Boards{Missions: boards}, err
}

func draw(s *store.Store, m *store.Mission, staleAfter time.Duration) (*Board, error) {
	b := &Board{MissionSummary: summarize(m), Next: missionStep(m)}
	b.Note(m.Warnings()...)
	if m.Open() {
		drift, err := m.Drift()
		if err != nil {
			return nil, err
		}
		if len(drift) > 0 {
			b.Note(fault.Warn(fault.PlanChanged, "the pinned plan differs from %s; to make that count, run: %s", text.List(drift), m.Command("finalize")))
		}
	}
	if staleAfter == 0 && b.ByState[status.InProgress] > 0 {
		policy, _ := s.Policy(m.Plan.Target) // the callers report a broken config, and the default stands in
		staleAfter = policy.Workspace.StaleMinutes.Duration()
	}
	dir := m.Dir()
	var unknown []status.Code
	for _, wp := range m.Plan.WPs {
		ws, err := workspace.Resolve(s, m, wp)
		if err != nil {
			return nil, err
		}
		card, err := drawCard(s, m, wp, ws, staleAfter)
		if err != nil {
			return nil, err
		}
		card.File = filepath.Join(dir, wp.File)
		if b.Cards = append(b.Cards, card); card.LandingLost {
			b.Note(fault.Warn(fault.LandingLost, "%s is done, but its code is not in %s", wp.Code, m.Plan.Target))
			b.Next = cmp.Or(b.Next, m.Command("merge"))
		}
		if outgrown(s, m, wp, ws) {
			b.Note(fault.Warn(fault.ApprovalStale, "%s has commits that its approval does not cover", wp.Code))
			b.Next = m.Command("review", string(wp.Code))
		}
		if wp.Mode == "" && !card.State.Final() {
			unknown = append(unknown, wp.Code)
		}
	}
	if unknown != nil && len(m.Unreadable) == 0 {
		b.Note(fault.Warn(fault.ExecutionModeUnknown, "cannot tell whether %s is code or planning work; add execution_mode to its file, and finalize", text.List(unknown)))
	}
	return b, nil
}

// outgrown reports whether approved code has gone on since. Whatever cannot be told here is left to merge.
func outgrown(s *store.Store, m *store.Mission, wp *plan.WP, ws *workspace.Workspace) bool {
	st := m.Of(wp)
	if st.State != status.Approved || wp.IsPlanning() || st.Approval.Commit == "" || string(ws.Tip) == st.Approval.Commit {
		return false
	}
	now, err := workspace.Current(s, m, wp)
	return err == nil && string(now.Tip) != st.Approval.Commit
}

func drawCard(s *store.Store, m *store.Mission, wp *plan.WP, ws *workspace.Workspace, staleAfter time.Duration) (c Card, err error) {
	st := m.Of(wp)
	c = Card{
		Code: wp.Code, ID: wp.ID, Title: wp.Title, State: st.State, Since: st.At, Agent: st.Agent,
		Mode: wp.Mode, ModeSource: modeSource(wp), Lane: laneOf(wp), Needs: wp.Dependencies, Owned: wp.Patterns(m.Board),
		Workspace: ws.Path, Branch: ws.Branch, WorktreeExists: !wp.IsPlanning() && ws.Worktree != nil,
		Subtasks: len(wp.Subtasks), SubtasksDone: len(wp.Subtasks) - len(pendingSubtasks(m, wp)),
		Note: st.BlockedBy, SelfApproved: st.SelfApproved(), LandedUnapproved: st.LandedUnapproved(),
	}
	switch {
	case st.State == status.InReview:
		c.Reviewer = st.Actor
	case st.Approval != nil:
		c.Reviewer = st.Approval.By
	case st.Rejection != nil && (st.State == status.InProgress || st.State == status.Planned):
		c.Reviewer, c.Note = st.Rejection.By, st.Rejection.Note
	}
	if st.State == status.Planned {
		c.WaitsOn = plan.Codes(m.Plan.Waits(wp, m.Board))
		if other := m.Plan.Occupant(wp, m.Board); other != nil && len(c.WaitsOn) == 0 {
			c.WaitsOn = []status.Code{other.Code}
		}
		c.Ready = len(c.WaitsOn) == 0 && m.Workable() == nil
	}
	if c.Stale, err = ws.Staleness(s, m, wp, staleAfter); err != nil {
		return c, err
	}
	c.IsStale, c.Minutes = c.Stale.Status == workspace.Idle, c.Stale.Minutes
	c.LandingLost, err = workspace.Lost(s, m, wp)
	return c, err
}
