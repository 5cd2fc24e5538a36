package workflow

import (
	"slices"
	"time"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/conflicts"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/requests"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/turns"
	"github.com/git-kitty/git-kitty/pkg/internal/queue"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/usage"
	"github.com/git-kitty/git-kitty/pkg/internal/runs"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Board is where each of a mission's work packages stands.
type Board struct {
	MissionSummary
	Cards []Card `json:"work_packages"`
	Next  string `json:"next_command"`
	// Finished is set once all work is canceled, or done and still in the target.
	Finished bool `json:"finished"`
	// MergeStopped is set while a merge of the mission is under way or has stopped.
	MergeStopped bool `json:"merge_in_progress"`
	// Documents is the pull request of the mission's folder, if that has had one.
	Documents *PullRequest `json:"documents_pull_request,omitempty"`
	// Usage is what run's agents have spent on the mission, its planning included.
	Usage usage.Usage `json:"usage,omitzero"`
	// Queue is the whole clone's. Among many boards, it stands once beside them.
	Queue *Queue `json:"queue,omitempty"`
	fault.Notes
}

// drawing is a board with what it was drawn from. That holds the whole mission, so a result keeps only the board.
type drawing struct {
	board *Board
	now   agenda.Situation
}

// Boards is the board of every mission.
type Boards struct {
	// Attention is what waits for a person, most urgent first.
	Attention []Attention `json:"attention"`
	Missions  []*Board    `json:"missions"`
	Queue     *Queue      `json:"queue,omitempty"`
	fault.Notes
}

// StatusRequest asks for one mission's board.
type StatusRequest struct {
	binding.Selector
	Agent string `json:"agent,omitempty" jsonschema:"whom next_command is for"`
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
	drawn, err := draw(m, situation.Named(req.Agent, ""), req.StaleAfter, conflictsAround(m))
	if err != nil {
		return nil, err
	}
	b := drawn.board
	if m.Open() && m.Tip == "" {
		b.Note(fault.Warn(fault.From(m.NeedTarget()).Code, "%v", m.NeedTarget()))
	}
	b.Queue = readQueue(s)
	return b, nil
}

// StatusAll returns every mission's board. One that cannot be read is listed
// with its error, and hides no other. staleAfter is as in a StatusRequest.
func StatusAll(s *store.Store, staleAfter time.Duration) (*Boards, error) {
	if _, err := s.Config(); err != nil {
		s.Note(fault.Warn(fault.From(err).Code, "%v", err))
	}
	s.NoteOthers()
	ahead, err := conflicts.InLanes(s)
	if err != nil {
		s.Note(noForecast(err))
	}
	merges := queue.Queue{CommonDir: s.Repo.CommonDir}.Entries()
	alive, _ := runs.Registry{CommonDir: s.Repo.CommonDir}.List()
	type entry struct {
		board     *Board
		attention []Attention
	}
	entries, err := store.All(s, func(_ *store.Store, name store.Name, m *store.Mission, err error) entry {
		var drawn drawing
		var attention []Attention
		if err == nil {
			drawn, err = draw(m, situation.Named("", ""), staleAfter, ahead)
		}
		if err == nil {
			attention, err = attentionOf(m, drawn, merges, runs.Supervising(alive, m.ID))
		}
		if err != nil {
			return entry{board: &Board{MissionSummary: unreadable(name, err)}}
		}
		return entry{board: drawn.board, attention: attention}
	})

	all := &Boards{Queue: readQueue(s)}
	for _, e := range entries {
		all.Missions = append(all.Missions, e.board)
		all.Attention = append(all.Attention, e.attention...)
	}
	slices.SortStableFunc(all.Attention, Attention.compare)
	return all, err
}

// draw makes a mission's board, with the next command for an actor.
func draw(m *store.Mission, who actor.Actor, staleAfter time.Duration, ahead []conflicts.Conflict) (drawing, error) {
	now, err := situation.Of(m)
	if err != nil {
		return drawing{}, err
	}
	if staleAfter > 0 {
		now.Policy.StaleAfter = staleAfter
	}
	b := &Board{MissionSummary: summarize(m), MergeStopped: now.Facts.MergeStopped}
	b.Finished = m.Workable() == nil && now.Finished() && !b.MergeStopped && now.Facts.Requests.Documents == agenda.NotDue
	b.Note(m.Warnings()...)
	if problem := m.Workable(); problem != nil {
		b.Next = fault.From(problem).Hint
	} else if next := now.Next(who, nil); next.Kind != agenda.ShowBoard {
		b.Next = spell.Command(m, next, who)
	}
	submitted := requests.Of(m)
	b.Documents = describeRequest(m, nil, submitted)
	spent := turns.Spent(m)
	for _, used := range spent {
		b.Usage = b.Usage.Plus(used)
	}
	for _, wp := range m.Plan.WPs {
		card, err := drawCard(m, now, wp)
		if err != nil {
			return drawing{}, err
		}
		card.PullRequest = describeRequest(m, wp, submitted)
		card.Usage = spent[wp.ID]
		b.Cards = append(b.Cards, card)
	}
	b.markCautions(m, ahead)
	return drawing{board: b, now: now}, b.noteTrouble(m, now)
}

// markCautions gives each card its conflicts, and its dependencies that have changed.
func (b *Board) markCautions(m *store.Mission, ahead []conflicts.Conflict) {
	for i, wp := range m.Plan.WPs {
		changed, warnings := situation.ChangedDependencies(m, wp)
		b.Note(warnings...)
		b.Cards[i].ChangedNeeds = changed
		b.Cards[i].Conflicts = describeConflicts(conflicts.Of(ahead, conflicts.Party{Mission: m.Slug, WP: wp.Code}))
	}
}

// hasWorkOutsidePlan reports whether Spec Kitty has logged a work package that the pinned plan lacks. The board knows it only by its code.
func hasWorkOutsidePlan(m *store.Mission) bool {
	if m.PlanEvent == "" {
		return false
	}
	for key := range m.Board.Standings {
		if _, isCode := status.ParseCode(string(key)); isCode {
			return true
		}
	}
	return false
}

// noteTrouble warns of all that a person should look at.
func (b *Board) noteTrouble(m *store.Mission, now agenda.Situation) error {
	if m.Open() || hasWorkOutsidePlan(m) {
		drift, err := m.Drift()
		if err != nil {
			return err
		}
		if len(drift) > 0 {
			b.Note(fault.Warn(fault.PlanChanged, "the pinned plan differs from %s; to make that count, run: %s", text.List(drift), m.Command("finalize")))
		}
	}
	b.Note(leftTarget(m, now)...)
	var unknown []status.Code
	for _, wp := range m.Plan.WPs {
		if now.Facts.Outgrown[wp.ID] {
			b.Note(fault.Warn(fault.ApprovalStale, "%s has commits that its approval does not cover", wp.Code))
		}
		if wp.Mode == "" && !m.Of(wp).State.Final() {
			unknown = append(unknown, wp.Code)
		}
	}
	if unknown != nil && len(m.Unreadable) == 0 {
		b.Note(fault.Warn(fault.ExecutionModeUnknown, "cannot tell whether %s is code or planning work; add execution_mode to its file, and finalize", text.List(unknown)))
	}
	if !now.Facts.MergeStopped {
		return nil
	}
	if w := m.Store().MergeWorktree(m.ID); w != nil {
		b.Note(fault.Warn(fault.MergeInProgress, "a merge of this mission is under way or has stopped, in %s", w.Path))
	}
	return nil
}
