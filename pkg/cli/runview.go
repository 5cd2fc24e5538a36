package cli

import (
	"cmp"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/runner"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

// runView keeps the board on a terminal, with the latest jobs below it. Elsewhere it prints a line for each.
type runView struct {
	s     *session
	store *store.Store
	all   bool
	// latest is the last few jobs, and drawn when the board was last drawn.
	latest []runner.Job
	drawn  time.Time
	live   liveView
}

func (v *runView) observe(job runner.Job) {
	const mostShown = 6
	const leastInterval = time.Second // drawing holds up the run
	v.latest = append(v.latest[max(len(v.latest)-mostShown+1, 0):], job)
	switch {
	case v.s.json:
	case !v.s.log.Terminal:
		v.showJob(v.s.log, job)
	case time.Since(v.drawn) >= leastInterval:
		v.draw()
	}
}

func (v *runView) draw() {
	if v.s.json || !v.s.log.Terminal || len(v.latest) == 0 {
		return
	}
	showWork, err := v.board()
	if err != nil { // the run reports any that matters
		return
	}
	v.live.show(func(out *screen.Screen) {
		showWork(out)
		out.Line("")
		for _, job := range v.latest {
			v.showJob(out, job)
		}
	})
	v.drawn = time.Now()
}

func (v *runView) board() (func(*screen.Screen), error) {
	if v.all {
		boards, err := workflow.StatusAll(v.store, 0)
		return func(out *screen.Screen) { showBoards(out, boards) }, err
	}
	board, err := workflow.Status(v.store, workflow.StatusRequest{Selector: binding.Selector{Mission: v.latest[0].Mission}})
	if err != nil {
		return nil, err
	}
	board.Next = ""
	return func(out *screen.Screen) { showBoard(out, board) }, nil
}

func (v *runView) showJob(out *screen.Screen, job runner.Job) {
	name := string(job.WP)
	if v.all || name == "" {
		name = strings.TrimSpace(job.Mission + " " + name)
	}
	detail, _, _ := strings.Cut(job.Detail, "\n")
	if out.Terminal {
		detail = screen.Cut(detail, out.Columns/2)
	}
	out.Line("%s  %-9s  round %d  %-9s  %s", screen.Bold.Of(name), job.Role, job.Round, cmp.Or(job.Outcome, "started"), screen.Dim.Of(detail))
}
