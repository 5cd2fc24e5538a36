package workflow

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/reconcile"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// MoveRequest asks for a work package to change its state.
type MoveRequest struct {
	Subject
	To    string `json:"to" jsonschema:"planned, claimed, in_progress, for_review, in_review, approved, done, blocked or canceled"`
	Note  string `json:"note,omitempty"`
	Force bool   `json:"force,omitempty" jsonschema:"override the rules, on the record; needs a note"`
}

// Moved says where a work package was, and is.
type Moved struct {
	About
	From status.State `json:"from_lane"`
	To   status.State `json:"to_lane"`
	// Changed is false if the request already held, and nothing was recorded.
	Changed bool `json:"changed"`
	// Commit is what was handed in or judged, if anything was.
	Commit git.OID `json:"commit"`
	Event  string  `json:"event_id"`
	Next   string  `json:"next_command"`
	fault.Notes
}

// mover applies the rules to one work package, inside a change to its mission.
type mover struct {
	s    *store.Store
	tx   *store.Tx
	wp   *plan.WP
	note string
	// commit is the one that the move was about.
	commit git.OID
}

// Move takes a work package to another state, if the rules allow it.
func Move(ctx context.Context, s *store.Store, req MoveRequest) (*Moved, error) {
	to, ok := status.ParseState(req.To)
	if !ok {
		return nil, fault.New(fault.Usage, "%q is not a lane; the lanes are %s", req.To, text.List(status.States())).Try("git kitty move --help")
	}
	if req.Force && strings.TrimSpace(req.Note) == "" {
		return nil, fault.New(fault.Usage, "--force needs --note, because the reason goes on the record").Try("git kitty move --help")
	}
	r, m, wp, err := req.move(s, req.Note, to, func(mv *mover) error {
		if req.Force {
			return mv.force(to)
		}
		return mv.to(to)
	})
	switch {
	case err != nil:
		return nil, err
	case to == status.Canceled:
		return r, setAside(s, m, wp)
	case to == status.InProgress && r.To == status.Claimed:
		actor, err := s.Actor(req.Agent)
		if err == nil {
			m, _, err = start(ctx, s, m, wp, actor)
		}
		if err != nil {
			return nil, err
		}
		r.To, r.Changed, r.Event, r.Next = m.Of(wp).State, true, m.Of(wp).EventID, req.nextStep(m, wp)
	}
	return r, nil
}

// changesClaim reports whether a move takes work or gives it up.
func changesClaim(st *status.Standing, to status.State) bool {
	return to == status.Claimed || to == status.InProgress && st.Agent == "" ||
		to == status.Planned && !st.State.UnderReview() && st.State != status.Approved
}

// move runs one of a mover's methods, which is bound for the given state, on the selected work package.
func (sub Subject) move(s *store.Store, note string, to status.State, do func(*mover) error) (*Moved, *store.Mission, *plan.WP, error) {
	m, wp, err := sub.FindWP(s)
	if err != nil {
		return nil, nil, nil, err
	}
	actor, err := s.Actor(sub.Agent)
	if err != nil {
		return nil, nil, nil, err
	}
	update := s.Update
	if changesClaim(m.Of(wp), to) {
		update = s.Claim
	}
	r := &Moved{About: About{m.Slug, wp.Code}}
	m, err = update(m, actor, func(tx *store.Tx) (err error) {
		if wp, err = tx.Current(wp); err != nil {
			return err
		}
		mv := &mover{s: s, tx: tx, wp: wp, note: strings.TrimSpace(note)}
		r.From = tx.Of(wp).State
		err = do(mv)
		r.Changed, r.Commit = tx.Changed(), mv.commit
		return err
	})
	if err != nil {
		return nil, nil, nil, err
	}
	r.To, r.Event, r.Next = m.Of(wp).State, m.Of(wp).EventID, sub.nextStep(m, wp)
	return r, m, wp, nil
}

func (mv *mover) standing() *status.Standing { return mv.tx.Of(mv.wp) }

func (mv *mover) record(e status.Event) {
	if e.Git != nil {
		mv.commit = git.OID(e.Git.Commit)
	}
	mv.tx.Move(mv.wp, e)
}

func (mv *mover) to(to status.State) error {
	st := mv.standing()
	from := st.State
	reviewed := from.UnderReview() || from == status.Approved
	switch {
	case to == status.ForReview && (from == status.InProgress || reviewed):
		return mv.handIn()
	case to == status.InReview && from.UnderReview():
		return mv.takeIntoReview()
	case to == status.Approved && from == status.InProgress:
		if err := mv.handIn(); err != nil {
			return err
		}
		return mv.approve()
	case to == status.Approved && reviewed:
		return mv.approve()
	case (to == status.InProgress || to == status.Planned) && reviewed:
		return mv.reject(to)
	case to == status.Claimed && (from == status.Claimed || from == status.InProgress) && st.Agent != mv.tx.Actor:
		return claimed(mv.tx.Mission, mv.wp, "")
	case to == from, to == status.InProgress && from == status.Claimed: // the latter needs a workspace first
		return nil
	case !slices.Contains(from.Next(), to):
		return illegal(mv.tx.Mission, mv.wp, to)
	case to == status.Done:
		return mv.finish()
	}
	return mv.step(to)
}

// step makes a move of the table that involves no review.
func (mv *mover) step(to status.State) error {
	st, e := mv.standing(), status.Event{To: to, Reason: mv.note}
	switch {
	case to == status.Planned && mv.note == "":
		return mv.needNote("giving up work in progress", to)
	case to == status.Claimed, to == status.InProgress && st.StartedAt == "":
		if err := checkStartable(mv.tx.Mission, mv.wp); err != nil {
			return err
		}
		e.Policy = &status.Policy{Agent: mv.tx.Actor}
		if to == status.InProgress { // it was blocked before it ever started, and has no workspace
			e.To = status.Claimed
		}
	case to == status.Blocked && st.State == status.Approved:
		if err := mv.checkReopenable(); err != nil {
			return err
		}
	case to == status.Canceled && !mv.wp.IsPlanning() && (st.Active() || st.State == status.Approved):
		ws, err := workspace.Resolve(mv.s, mv.tx.Mission, mv.wp)
		if err != nil {
			return err
		}
		if ws.Tip != "" && workspace.Successor(mv.s, mv.tx.Mission, mv.wp) == nil {
			e.Git = &status.Git{Commit: string(ws.Tip)}
		}
	}
	mv.record(e)
	return nil
}

// force records a move whatever the rules say, with the commit if there is one.
func (mv *mover) force(to status.State) error {
	st, e := mv.standing(), status.Event{To: to, Force: new(true), Reason: mv.note}
	if to.UnderReview() || to == status.Approved {
		// A workspace that cannot be read is one of the things that force overrides.
		if change, err := workspace.Current(mv.s, mv.tx.Mission, mv.wp); err == nil && change.Tip != "" {
			e.Git = change.Git()
		}
	}
	if st.State == to && (e.Git == nil || e.Git.Commit == st.Reviewed().Commit) {
		return nil
	}
	if to == status.Claimed || to == status.InProgress && !st.Exclusive {
		e.Policy = &status.Policy{Agent: mv.tx.Actor}
	}
	mv.record(e)
	return nil
}

// finish marks work done, which for code takes proof that it has landed.
func (mv *mover) finish() error {
	m, wp := mv.tx.Mission, mv.wp
	if err := CheckMode(m, wp); err != nil {
		return err
	}
	landing := reconcile.Landing{WP: wp.Code, Proof: reconcile.ByReview}
	if !wp.IsPlanning() {
		found, err := reconcile.Find(mv.s, m)
		if err = cmp.Or(m.NeedTarget(), err); err != nil {
			return err
		}
		l := reconcile.LandingOf(found, wp)
		if l == nil {
			return refuse(fault.NotMerged, wp, "%s is not done until its change is in %s; --force with --note overrides that", wp.Code, m.Plan.Target).Try(m.Command("merge", "--wp", string(wp.Code)))
		}
		landing = *l
	}
	if mv.standing().State == status.InReview {
		if err := mv.approve(); err != nil {
			return err
		}
	}
	landing.Record(mv.tx)
	mv.commit = landing.Commit
	return nil
}

func (mv *mover) needNote(what string, to status.State) error {
	return refuse(fault.Usage, mv.wp, "%s needs --note, to tell whoever works on %s next", what, mv.wp.Code).
		Try(mv.tx.Command("move", string(mv.wp.Code), "--to", string(to), "--note", "what must change"))
}

func illegal(m *store.Mission, wp *plan.WP, to status.State) error {
	from := m.Of(wp).State
	if to == status.InProgress && (from.UnderReview() || from == status.Approved) {
		return refuse(fault.IllegalTransition, wp, "%s is %s; to work on it again, reject it first: %s", wp.Code, from,
			m.Command("review", string(wp.Code), "--reject", "--note", "what must change")).Try(m.Command("log", string(wp.Code)))
	}
	onward := "that is final"
	if next := from.Next(); len(next) > 0 {
		onward = "from there it can go to " + text.List(next)
	}
	return refuse(fault.IllegalTransition, wp, "%s cannot go to %s: it is %s, and %s", wp.Code, to, from, onward).
		Try(cmp.Or(NextStep(m, wp), m.Command("status")))
}

// setAside rewinds the lane of canceled work. It follows the event, and is
// repeated by canceling again, so a kill between the two loses nothing.
func setAside(s *store.Store, m *store.Mission, wp *plan.WP) error {
	release, err := workspace.LockLane(s, m, wp)
	if err != nil {
		return err
	}
	defer release()
	if m, err = s.Read(m.Name()); err != nil {
		return err
	}
	if wp = m.Plan.ByID(wp.ID); wp == nil || m.Of(wp).State != status.Canceled || m.Plan.Occupant(wp, m.Board) != nil {
		return nil
	}
	return workspace.SetAside(s, m, wp)
}
