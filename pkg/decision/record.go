package decision

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/questions"
	"github.com/git-kitty/git-kitty/pkg/internal/ident"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

// AskRequest opens a decision.
type AskRequest struct {
	workflow.Subject
	Question
	DryRun bool
}

// CloseRequest resolves, defers or cancels a decision.
type CloseRequest struct {
	workflow.Subject
	ID      string
	Outcome Status
	Closure
	DryRun bool
}

// Recorded is a decision after a request.
type Recorded struct {
	Decision
	Mission   string `json:"mission_slug"`
	MissionID string `json:"mission_id"`
	// Outcome repeats the status of a decision that is not open.
	Outcome Status `json:"terminal_outcome"`
	// Idempotent is set if the request already held, and nothing was recorded.
	Idempotent bool `json:"idempotent"`
	// Marker is the line that stands for a deferred decision in the spec or the plan.
	Marker string `json:"marker"`
	DryRun bool   `json:"dry_run"`
	fault.Notes
}

// Ask opens a decision, or returns the open one that asks the same.
func Ask(s *store.Store, req AskRequest) (*Recorded, error) {
	if req.Step == "" && req.Slot == "" {
		return nil, fault.New(fault.DecisionMissingStep, "a decision needs --step-id or --slot-key, to tell it from others").Try("git kitty help decision open")
	}
	if strings.TrimSpace(req.Key) == "" || strings.TrimSpace(req.Text) == "" {
		return nil, fault.New(fault.Usage, "a decision needs a key and a question").Try("git kitty help decision open")
	}
	_, asker, err := req.FindQuietly(s)
	if err != nil {
		return nil, err
	}
	asker = cmp.Or(asker, &plan.WP{})
	return record(s, req.Subject, req.DryRun, func(tx *store.Tx, all []*Decision) (*Decision, *status.Event, error) {
		i := slices.IndexFunc(all, func(d *Decision) bool {
			isAnothers := d.asker != "" && asker.ID != "" && d.asker != asker.ID
			return !isAnothers && d.Flow == req.Flow && d.Key == req.Key && cmp.Or(d.Step, d.Slot) == cmp.Or(req.Step, req.Slot)
		})
		switch {
		case i < 0:
			d := &Decision{ID: ident.New(s.Now()), Status: Open, Question: req.Question, OpenedAt: status.Stamp(s.Now())}
			opened := status.NewRecord(questions.OpenedRecord, questions.Opening{ID: d.ID, Question: questions.Question(d.Question)})
			opened.Code, opened.WP = asker.Code, asker.ID
			return d, opened, nil
		case all[i].Status != Open:
			return nil, nil, fault.New(fault.DecisionAlreadyClosed, "%s was asked as %s, and is %s; a new question needs a key of its own", req.Key, all[i].ID, all[i].Status).
				Try(tx.Command("decision", "list"))
		}
		return all[i], nil, nil
	})
}

// Close settles a decision. Repeating a closure changes nothing.
func Close(s *store.Store, req CloseRequest) (*Recorded, error) {
	if req.Outcome == Resolved && strings.TrimSpace(req.Answer) == "" {
		return nil, fault.New(fault.Usage, "resolving a decision needs an answer").Try("git kitty help decision resolve")
	}
	return record(s, req.Subject, req.DryRun, func(tx *store.Tx, all []*Decision) (*Decision, *status.Event, error) {
		switch d := find(all, strings.ToUpper(strings.TrimSpace(req.ID))); {
		case d == nil:
			return nil, nil, fault.New(fault.DecisionNotFound, "%s has no decision %q", tx.Slug, req.ID).Try(tx.Command("decision", "list"))
		case d.Status == req.Outcome && d.Answer == req.Answer && (d.Rationale == req.Rationale || req.Rationale == ""):
			return d, nil, nil
		case !questions.LeadsTo(questions.Status(d.Status), questions.Status(req.Outcome)):
			return nil, nil, fault.New(fault.DecisionConflict, "%s is %s already, and cannot be changed; to think again, open a new decision", d.ID, d.Status).
				Try(tx.Command("decision", "list"))
		default:
			d.Status, d.Closure, d.ClosedAt = req.Outcome, req.Closure, status.Stamp(s.Now())
			d.By = cmp.Or(d.By, string(tx.Actor))
			return d, status.NewRecord(questions.ClosedRecord, questions.Closing{ID: d.ID, Outcome: questions.Status(d.Status), Closure: questions.Closure(d.Closure)}), nil
		}
	})
}

// record adds the event that decide returns, if it returns one.
func record(s *store.Store, sub workflow.Subject, dryRun bool, decide func(*store.Tx, []*Decision) (*Decision, *status.Event, error)) (*Recorded, error) {
	m, err := sub.FindMission(s)
	actor, actorErr := s.Actor(sub.Agent)
	if err := cmp.Or(err, actorErr); err != nil {
		return nil, err
	}
	r := &Recorded{Mission: m.Slug, MissionID: m.ID, DryRun: dryRun}
	_, err = s.Update(m, actor, func(tx *store.Tx) error {
		all, err := Of(tx.Mission)
		if err != nil {
			return err
		}
		d, e, err := decide(tx, all)
		if err != nil {
			return err
		}
		if r.Decision, r.Idempotent, r.Marker = *d, e == nil, markerOf(d); d.Status != Open {
			r.Outcome = d.Status
		}
		if e != nil && !dryRun {
			tx.Add(e)
		}
		return nil
	})
	return r, err
}
