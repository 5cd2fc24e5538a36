package cli

import (
	"cmp"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

type logCmd struct {
	Code string `arg:"" optional:"" name:"wp" help:"Show only this work package's events."`
	missionFlags
	WP    string `name:"wp" hidden:""`
	JSONL bool   `name:"jsonl" help:"Print the log's lines as they are stored."`
}

func (c *logCmd) action() action {
	return inProject(func(_ *session, st *store.Store) (*workflow.History, error) {
		return workflow.Log(st, wpFlags{c.missionFlags, cmp.Or(c.Code, c.WP)}.subject().Selector)
	}, func(out *screen.Screen, h *workflow.History) {
		if c.JSONL {
			_, _ = out.Write(status.Append(nil, h.Events...))
			return
		}
		for _, e := range h.Events {
			showEvent(out, e)
		}
	})
}

func showEvent(out *screen.Screen, e *status.Event) {
	when := e.At
	if t, ok := status.ParseTime(e.At); ok {
		when = t.Local().Format(time.DateTime)
	}
	what := screen.Dim.Of(e.Summary())
	switch e.Kind() {
	case status.Transition:
		what = stateStyle(e.To).Of(e.Summary())
		if e.Git != nil && e.Git.Commit != "" {
			what.Text += " at " + git.OID(cmp.Or(e.Git.Landed, e.Git.Commit)).Short()
		}
		if e.Forced() {
			what.Text += " (forced)"
		}
	case status.Annotation:
		what.Style = screen.Plain
	}
	out.Line("%s  %-4s  %s  %s", screen.Dim.Of(when), e.Code, what, screen.Dim.Of(text.Line(string(e.Actor))))
	for line := range strings.Lines(e.Said()) {
		out.Line("    %s", strings.TrimRight(line, "\r\n"))
	}
}
