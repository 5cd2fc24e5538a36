package workflow

import (
	"context"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/acts/ruling"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/lanes"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// CatchUpRequest asks for a work package's lane to be brought up to date.
type CatchUpRequest struct {
	Subject
}

// CaughtUp is a lane that has the target, and the approved commits of what it builds on.
type CaughtUp struct {
	About
	State status.State `json:"lane"`
	// Changed is false if the lane had all of that already.
	Changed bool `json:"changed"`
	// Merged names the work packages and the target, in the order in which they came in.
	Merged    []string        `json:"merged"`
	Automatic []AutomaticFile `json:"automatic"`
	// Commit is where the work now stands. ApprovalKept is set if that is approved.
	Commit       git.OID `json:"commit"`
	ApprovalKept bool    `json:"approval_kept"`
	Workspace    string  `json:"workspace_path"`
	Next         string  `json:"next_command"`
	fault.Notes
}

// AutomaticFile is a file that both sides had changed, and that a rule put together.
type AutomaticFile struct {
	Path string `json:"path"`
	Rule string `json:"rule" jsonschema:"structure, union or command"`
}

// CatchUp merges into a work package's lane. It changes no state: a clean merge carries a
// hand-in or an approval along, and the commit that resolves a conflict outgrows them.
func CatchUp(ctx context.Context, s *store.Store, req CatchUpRequest) (*CaughtUp, error) {
	m, wp, err := req.FindWP(s)
	if err != nil {
		return nil, err
	}
	who, err := req.actor(s)
	if err != nil {
		return nil, err
	}
	if err := m.NeedTarget(); err != nil {
		return nil, err
	}
	c := &catcher{m: m, wp: wp, who: who, result: &CaughtUp{About: About{Mission: m.Slug, WP: wp.Code}}}
	if !wp.IsPlanning() { // that is written on the target itself
		err = c.run(ctx)
	}
	if fault.Is(err, fault.MergeConflict) {
		return nil, explainConflict(c.m, c.wp, who, err)
	}
	if err != nil {
		return nil, err
	}
	return c.result, c.describe()
}

// catcher is one run of catch-up. m and wp follow what it records.
type catcher struct {
	m      *store.Mission
	wp     *plan.WP
	who    actor.Actor
	result *CaughtUp
}

func (c *catcher) run(ctx context.Context) error {
	release, err := c.lockOwnLane()
	if err != nil {
		return err
	}
	defer release()
	if lanes.Successor(c.m, c.wp) != nil { // it lacks nothing, or it would have been given a lane
		return nil
	}
	return workspace.CatchUp(ctx, c.m, c.wp, c.note)
}

// lockOwnLane asks for leave under the lane's lock. That may give the work another lane, which is then locked instead.
func (c *catcher) lockOwnLane() (release func(), err error) {
	for {
		locked := c.wp.Lane
		if release, err = workspace.LockLane(c.m.Store(), c.m, c.wp); err != nil {
			return nil, err
		}
		err = c.ask(nil)
		if err == nil && c.wp.Lane == locked {
			return release, nil
		}
		release()
		if err != nil {
			return nil, err
		}
	}
}

func (c *catcher) ask(intake *moves.Intake) error {
	m, wp, err := updateWP(c.m.Store(), c.m, c.wp, c.who.Name, func(tx *store.Tx, wp *plan.WP) error {
		ruling.TieToCommits(tx) // before the lane moves on from what Spec Kitty handed in
		_, err := decide(tx, question{Request: moves.Request{Verb: moves.CatchUp, WP: wp, Actor: c.who}, intake: intake})
		return err
	})
	if err == nil {
		c.m, c.wp = m, m.Plan.ByID(wp.ID)
	}
	return err
}

func (c *catcher) note(intake moves.Intake) error {
	r := c.result
	for _, name := range intake.Merged {
		if !slices.Contains(r.Merged, name) {
			r.Merged = append(r.Merged, name)
		}
	}
	for _, merge := range intake.Automatic {
		for _, file := range merge.Files {
			r.Automatic = append(r.Automatic, AutomaticFile{Path: file.Path, Rule: string(file.Rule)})
		}
	}
	return c.ask(&intake)
}

func (c *catcher) describe() error {
	s, st, r := c.m.Store(), c.m.Of(c.wp), c.result
	ws, err := workspace.Resolve(s, c.m, c.wp)
	if err != nil {
		return err
	}
	change, err := workspace.Current(s, c.m, c.wp)
	if err != nil {
		return err
	}
	r.State = st.State
	r.Changed = len(r.Merged) > 0
	r.Commit = change.Tip
	r.ApprovalKept = st.State == status.Approved && moves.IsOnRecord(st, string(change.Tip))
	r.Workspace = ws.Path
	r.Next = situation.NextCommand(c.m, c.wp, c.who)
	return nil
}
