package cli

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/guide"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

type agentTasksCmd struct {
	MoveTask        agentMoveCmd    `cmd:"" help:"Move a work package to another lane."`
	MarkStatus      agentMarkCmd    `cmd:"" help:"Mark subtasks as done or pending."`
	Status          agentStatusCmd  `cmd:"" help:"Show a mission's board."`
	ListTasks       agentListCmd    `cmd:"" help:"List a mission's work packages."`
	AddHistory      agentHistoryCmd `cmd:"" help:"Add a note to a work package's history."`
	MapRequirements agentMapCmd     `cmd:"" help:"Write requirements into work packages' files."`
}

type agentMoveCmd struct {
	moveCmd
	ReviewFeedbackFile string `placeholder:"FILE" help:"A file whose text is added to the note."`
	Reviewer           string `placeholder:"NAME" help:"Who gives the verdict, if not --agent."`
	DoneOverrideReason string `placeholder:"TEXT" help:"The same as --force with this note."`

	modelFlags
	autoCommitFlag
	Assignee                string   `hidden:"" ignored:""`
	ShellPID                string   `name:"shell-pid" hidden:"" ignored:""`
	ApprovalRef             string   `hidden:"" ignored:""`
	SelfReviewFallback      bool     `hidden:"" ignored:""`
	IntendedReviewer        string   `hidden:"" ignored:""`
	ReviewerFailureReason   string   `hidden:"" ignored:""`
	TrackerRef              []string `hidden:"" ignored:""`
	SkipReviewArtifactCheck bool     `hidden:"" ignored:""`
	SkipPreReviewGate       bool     `hidden:"" ignored:""`
}

type agentMoved struct {
	workflow.Moved
	Task    status.Code  `json:"task_id"`
	Package status.Code  `json:"work_package_id"`
	Old     status.State `json:"old_lane"`
	New     status.State `json:"new_lane"`
}

func adaptMove(_ *store.Store, r *workflow.Moved) *agentMoved {
	return &agentMoved{Moved: *r, Task: r.WP, Package: r.WP, Old: r.From, New: r.To}
}

func (c *agentMoveCmd) action() action {
	return adapted(c.run, showMoved, adaptMove).
		after(func(*session) error {
			c.Agent, c.Force, c.Note = cmp.Or(c.Reviewer, c.Agent), c.Force || c.DoneOverrideReason != "", cmp.Or(c.Note, c.DoneOverrideReason)
			if c.ReviewFeedbackFile == "" {
				return nil
			}
			feedback, err := files.Read(c.ReviewFeedbackFile)
			if c.Note += "\n\n" + string(text.Normalize(feedback)); err != nil {
				return fault.New(fault.FileInvalid, "the feedback cannot be read: %w", err).Try(text.Command("ls", "-l", "--", c.ReviewFeedbackFile))
			}
			return nil
		})
}

type agentEmitCmd struct {
	moveCmd
	Reason    string `placeholder:"TEXT" help:"The same as --note."`
	ReviewRef string `placeholder:"TEXT" help:"Where the review's notes are. It is the note, if there is no other."`
}

func (c *agentEmitCmd) action() action { return adapted(c.emit, showMoved, adaptMove) }

// emit takes a rejection without a note, since the review prompt has the reviewer commit its notes.
func (c *agentEmitCmd) emit(s *session, st *store.Store) (*workflow.Moved, error) {
	m, wp, err := c.subject().FindWP(st)
	if err != nil {
		return nil, err
	}
	c.Note = cmp.Or(c.Note, c.Reason, c.ReviewRef)
	to, _ := status.ParseState(c.To) // the move refuses what is no state
	isRejection := m.Of(wp).State.UnderReview() && to == status.InProgress
	if isRejection && c.Note == "" && !c.Force {
		c.Note = "The reviewer gave no note. Look for one in " + path.Join(m.Plan.Dir(), wp.File) + " on " + m.Plan.Target + "."
	}
	return c.run(s, st)
}

type agentMarkCmd struct {
	markCmd
	autoCommitFlag
}

type markOutcome struct {
	ID      string `json:"id"`
	Outcome string `json:"outcome" jsonschema:"updated or already_satisfied"`
}

type agentMarked struct {
	workflow.Marked
	Results []markOutcome  `json:"results"`
	Summary map[string]int `json:"summary"`
}

func (c *agentMarkCmd) action() action {
	return adapted(c.run, showMarked, func(_ *store.Store, r *workflow.Marked) *agentMarked {
		w := &agentMarked{Marked: *r, Summary: map[string]int{"updated": 0, "already_satisfied": 0, "not_found": 0}}
		for _, t := range r.Subtasks {
			outcome := "already_satisfied"
			if t.Changed {
				outcome = "updated"
			}
			w.Results = append(w.Results, markOutcome{t.ID, outcome})
			w.Summary[outcome]++
		}
		return w
	})
}

type agentStatusCmd struct{ boardFlags }

type agentBoard struct {
	workflow.Board
	Weighted float64 `json:"weighted_percentage"`
	Done     int     `json:"done_count"`
	Stale    int     `json:"stale_wps"`
}

func (c *agentStatusCmd) action() action {
	return adapted(c.board, showBoard, func(_ *store.Store, b *workflow.Board) *agentBoard {
		stale := slices.DeleteFunc(slices.Clone(b.Cards), func(c workflow.Card) bool { return !c.IsStale })
		return &agentBoard{*b, b.Progress, b.ByState[status.Done], len(stale)}
	})
}

type agentListCmd struct {
	boardFlags
	Lane string `help:"Only those in this lane."`
}

type listedTask struct {
	Code  status.Code  `json:"work_package_id"`
	Title string       `json:"title"`
	State status.State `json:"lane"`
	Path  string       `json:"path"`
}

type agentTasks struct {
	Tasks []listedTask `json:"tasks"`
	Count int          `json:"count"`
	fault.Notes
}

func (c *agentListCmd) action() action {
	return inProject(func(s *session, st *store.Store) (*agentTasks, error) {
		only, known := status.ParseState(c.Lane)
		if c.Lane != "" && !known {
			return nil, fault.New(fault.Usage, "%q is not a lane; the lanes are %s", c.Lane, text.List(status.States())).Try("git kitty help agent tasks list-tasks")
		}
		b, err := c.board(s, st)
		if err != nil {
			return nil, err
		}
		r := &agentTasks{Notes: b.Notes}
		for _, card := range b.Cards {
			if c.Lane == "" || card.State == only {
				r.Tasks, r.Count = append(r.Tasks, listedTask{card.Code, card.Title, card.State, card.File}), r.Count+1
			}
		}
		return r, nil
	}, func(out *screen.Screen, r *agentTasks) {
		for _, t := range r.Tasks {
			out.Line("%s  %s  %s", t.Code, stateStyle(t.State).Fit(t.State, 11), t.Title)
		}
	})
}

type agentHistoryCmd struct {
	wpArgument
	Note     string `required:"" placeholder:"TEXT" help:"What to record."`
	ShellPID string `name:"shell-pid" hidden:"" ignored:""`
}

type agentNoted struct {
	workflow.Remark
	Task status.Code `json:"task_id"`
}

func (c *agentHistoryCmd) action() action {
	return adapted(func(_ *session, st *store.Store) (*workflow.Remark, error) {
		return workflow.AddNote(st, c.subject(), c.Note)
	},
		func(out *screen.Screen, r *workflow.Remark) { out.Line("Noted in the history of %s.", r.WP) },
		func(_ *store.Store, r *workflow.Remark) *agentNoted { return &agentNoted{*r, r.WP} })
}

type agentMapCmd struct {
	wpFlags
	Refs    string `placeholder:"IDS" help:"Requirements for --wp, with commas between."`
	Batch   string `placeholder:"JSON" help:"An object that gives each work package's list."`
	Replace bool   `help:"Drop the ones that are there."`

	autoCommitFlag
	TrackerRef []string `hidden:"" ignored:""`
}

func (c *agentMapCmd) action() action {
	return inProject(func(_ *session, st *store.Store) (*guide.Mapped, error) {
		refs := map[string][]string{}
		if c.WP != "" && c.Refs != "" {
			refs[c.WP] = commaList(strings.ToUpper(c.Refs))
		} else if json.Unmarshal([]byte(strings.ToUpper(c.Batch)), &refs) != nil {
			return nil, fault.New(fault.Usage, `give --wp with --refs, or --batch with an object such as {"WP01": ["FR-001"]}`).Try("git kitty help agent tasks map-requirements")
		}
		return guide.MapRequirements(st, c.selector(), refs, c.Replace)
	}, func(out *screen.Screen, r *guide.Mapped) {
		out.Line("Mapped %s.", text.Count(len(r.Mapped), "work package"))
		out.Next(r.Next)
	}).stamped()
}
