package merge

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/interrupt"
	"github.com/git-kitty/git-kitty/pkg/internal/lock"
	"github.com/git-kitty/git-kitty/pkg/internal/queue"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

const lockName = "merge"

// turn is a merge's hold on the one lock that a clone's merges share.
type turn struct {
	ctx      context.Context
	s        *store.Store
	ticket   *queue.Ticket
	activity queue.Activity
}

func queueOf(s *store.Store) queue.Queue { return queue.Queue{CommonDir: s.Repo.CommonDir} }

func entryOf(req Request) queue.Entry {
	return queue.Entry{Mission: req.Mission, WPs: req.WPs, Agent: string(situation.Named(req.Agent, "").Name)}
}

// byItself waits for the lock with a ticket that nobody else serves, and then acts.
func byItself[R any](ctx context.Context, s *store.Store, entry queue.Entry, act func(*turn) (*R, error)) (*R, error) {
	var result *R
	_, err := inTurn(ctx, s, entry, func(t *turn) (err error) {
		result, err = act(t)
		return err
	})
	return result, err
}

// inTurn joins the queue. It returns the answer if another merge has served this one, and otherwise acts with the lock.
func inTurn(ctx context.Context, s *store.Store, entry queue.Entry, act func(*turn) error) (*answer, error) {
	if lock.HeldByAncestor(s.Repo.CommonDir, lockName) {
		return nil, fault.New(fault.MergeInProgress, "this command was started by a merge, which is waiting for it; run it after that one").Try("git kitty status")
	}
	ticket, err := queueOf(s).Join(entry)
	if err != nil {
		return nil, err
	}
	release, served, err := wait(ctx, s, ticket)
	if release == nil {
		ticket.Leave()
		return served, err
	}
	defer release()
	defer ticket.Leave()
	queueOf(s).Sweep()
	if err := workspace.Mend(s); err != nil {
		return nil, err
	}
	if _, err := clearSite(s, queueSite); err != nil { // its leader was killed
		return nil, err
	}
	return nil, act(&turn{ctx: ctx, s: s, ticket: ticket})
}

// wait returns either the lock or an answer. There is no limit, since a lock dies with its holder.
func wait(ctx context.Context, s *store.Store, ticket *queue.Ticket) (release func(), served *answer, _ error) {
	// Finding one's place means reading every ticket. Fifty callers that did so often would starve the one at work.
	const (
		longestPause  = 200 * time.Millisecond
		betweenPlaces = 2 * time.Second
	)
	ctx, stop := interrupt.Wait(ctx)
	defer stop()
	var shown string
	var lookedAt time.Time
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, longestPause) {
		release, taken, err := lock.Try(s.Repo.CommonDir, lockName)
		if err != nil {
			return nil, nil, err
		}
		// This comes second, since the last holder may have answered just before it let go.
		if ticket.Answered(&served) {
			if taken {
				release()
			}
			return nil, served, nil
		}
		if taken {
			return release, nil, nil
		}
		if time.Since(lookedAt) > betweenPlaces {
			place := describePlace(queueOf(s).Entries(), ticket.ID)
			if place != shown && place != "" {
				s.Progress(place)
			}
			shown, lookedAt = place, time.Now()
		}
		select {
		case <-ctx.Done():
			return nil, nil, interrupt.Error("the merge that is running")
		case <-time.After(pause):
		}
	}
}

func describePlace(entries []queue.Entry, id string) string {
	leader, waiting := queue.Split(entries)
	if leader != nil && slices.Contains(leader.Activity.Serving, id) {
		return "in the batch that is being built and tested"
	}
	place := 1 + slices.IndexFunc(waiting, func(e queue.Entry) bool { return e.ID == id })
	if place == 0 {
		return ""
	}
	return fmt.Sprintf("waiting for another merge: place %d in the queue", place)
}

func (t *turn) show(activity queue.Activity) error {
	t.activity = activity
	return t.ticket.Show(activity)
}

func (t *turn) showTesting(items []*item) error {
	activity := t.activity
	activity.Testing = nil
	for _, it := range items {
		activity.Testing = append(activity.Testing, queue.Work{Mission: it.by.m.Slug, WP: string(it.wp.Code)})
	}
	return t.show(activity)
}

// isStopped reports whether a plain merge waits for its person, and no process is at work on it.
func isStopped(s *store.Store) bool {
	isRunning := func() bool {
		leader, _ := queue.Split(queueOf(s).Entries())
		return leader != nil && leader.Activity.Plain
	}
	// One may start or end between any two of these looks.
	wasRunning := isRunning()
	j, _ := findJournal(s, plainSite) // a damaged one is unfinished too
	return j != nil && j.waitsForPerson() && !wasRunning && !isRunning()
}
