package cli

import (
	"bytes"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/shell"
	"github.com/git-kitty/git-kitty/pkg/internal/wire"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

type statusCmd struct {
	boardFlags
	All   bool `help:"Show what needs you, and all open work. That is also what happens when no mission is named."`
	Watch bool `help:"Keep the board up to date until Ctrl-C."`
}

type boardFlags struct {
	missionFlags
	StaleThreshold float64 `placeholder:"MINUTES" help:"Minutes without a commit that make work stale."`
}

func (c *boardFlags) board(_ *session, st *store.Store) (*workflow.Board, error) {
	return workflow.Status(st, workflow.StatusRequest{Selector: c.selector(), StaleAfter: project.Minutes(c.StaleThreshold).Duration()})
}

func (c *statusCmd) action() action {
	one := inProject(c.board, func(out *screen.Screen, b *workflow.Board) {
		showBoard(out, b)
		isImplied := c.Mission == "" && c.Context == ""
		if isImplied {
			out.Line("%s", screen.Dim.Of("For all other work: git kitty status --all"))
		}
	})
	all := inProject(func(_ *session, st *store.Store) (*workflow.Boards, error) {
		return workflow.StatusAll(st, project.Minutes(c.StaleThreshold).Duration())
	}, showBoards)
	act := either(func(s *session) bool { return !c.All && c.selector().NamesMissionIn(s.dir) }, one, all)
	if c.Watch {
		once := act.run
		act.run = func(s *session) (outcome, error) { return watch(s, once) }
	}
	return act
}

// watch draws the board again whenever it has changed.
func watch(s *session, once func(*session) (outcome, error)) (outcome, error) {
	if s.json {
		return outcome{}, fault.New(fault.Usage, "--watch is for people, and --json prints one object; give one of them").Try("git kitty status --json")
	}
	ctx, stop := shell.UntilInterrupted(s.ctx)
	defer stop()
	for live := (liveView{out: s.out}); ; {
		began := time.Now()
		s.Warnings = nil
		o, err := once(s)
		if err != nil {
			return o, err
		}
		result, _ := wire.Settle(o.result, s.Noted(), nil)
		live.show(func(out *screen.Screen) {
			out.Warn(result.(interface{ Noted() []fault.Warning }).Noted())
			o.show(out)
		})
		select {
		case <-ctx.Done():
			s.reported = true
			return o, nil
		case <-time.After(max(500*time.Millisecond, 4*time.Since(began))): // a large project must not keep a core busy
		}
	}
}

// liveView redraws a screen, but only when there is something new on it.
type liveView struct {
	out  *screen.Screen
	last []byte
}

func (v *liveView) show(draw func(*screen.Screen)) {
	var frame bytes.Buffer
	trial := *screen.New(v.out.Writer)
	trial.Writer = &frame
	if draw(&trial); !bytes.Equal(frame.Bytes(), v.last) {
		v.last = frame.Bytes()
		v.out.Redraw(draw)
	}
}
