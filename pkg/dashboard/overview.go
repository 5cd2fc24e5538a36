package dashboard

import (
	"cmp"
	"slices"
	"sync"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/usage"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

// boardsCache lets all open tabs share one reading of every mission.
type boardsCache struct {
	sync.Mutex
	stamp  string
	boards *workflow.Boards
}

type overview struct {
	Needs []need
	// AtWork is what has begun, and has neither landed nor been canceled.
	AtWork []subject
	Queue  *workflow.Queue
	// Missions has the tasks too.
	Missions []*workflow.Board
	Open     int
	Spent    usage.Usage
	Warnings []fault.Warning
}

func (st *site) overview(p *page) (any, error) {
	p.Title = "What needs you"
	boards, err := st.boards(p.s)
	if err != nil {
		return nil, err
	}
	o := overview{Needs: needsOf(p, boards), Queue: boards.Queue, Missions: boards.Missions, Warnings: boards.Warnings}
	for _, b := range boards.Missions {
		o.Spent = o.Spent.Plus(b.Usage)
		if urgency(b.MissionSummary) > 0 {
			o.Open++
		}
		for i, card := range b.Cards {
			// What Spec Kitty has left half done, with nobody on it here, is for the mission's own page.
			isHere := card.WorktreeExists || card.Activity != nil || card.PullRequest != nil || b.Task
			if isHere && card.State != status.Planned && !card.State.Final() {
				o.AtWork = append(o.AtWork, subject{Base: p.Base, Mission: b.MissionSummary, Card: &b.Cards[i]})
			}
		}
	}
	return o, nil
}

func (st *site) boards(s *store.Store) (*workflow.Boards, error) {
	st.listed.Lock()
	defer st.listed.Unlock()
	stamp, err := s.Stamp()
	if err != nil {
		return nil, err
	}
	stamp += st.watch.stamp("")
	if stamp == st.listed.stamp {
		return st.listed.boards, nil
	}
	boards, err := workflow.StatusAll(s, 0)
	if err != nil {
		return nil, err
	}
	boards.Note(s.Noted()...)
	slices.SortStableFunc(boards.Missions, func(a, b *workflow.Board) int {
		return cmp.Compare(urgency(b.MissionSummary), urgency(a.MissionSummary))
	})
	st.listed.stamp, st.listed.boards = stamp, boards
	return boards, nil
}

// urgency puts missions that somebody is working on first, and finished ones last.
func urgency(m workflow.MissionSummary) int {
	unfinished := m.Total - m.ByState[status.Done] - m.ByState[status.Canceled]
	switch {
	case unfinished > m.ByState[status.Planned]+m.ByState[status.Approved]:
		return 2
	case unfinished > 0, m.Total == 0:
		return 1
	}
	return 0
}

// segment is what one state adds to a mission's progress, in percent.
type segment struct {
	State    status.State
	Count    int
	X, Width float64
}

func bar(m workflow.MissionSummary) (segments []segment) {
	x := 0.0
	for _, state := range []status.State{status.Done, status.Approved, status.InReview, status.ForReview, status.InProgress, status.Claimed, status.Blocked} {
		if n := m.ByState[state]; n > 0 {
			width := status.Progress([]status.State{state}) * float64(n) / float64(m.Total-m.ByState[status.Canceled])
			segments = append(segments, segment{State: state, Count: n, X: x, Width: width})
			x += width
		}
	}
	return segments
}
