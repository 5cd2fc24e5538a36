package workflow

import (
	"regexp"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/guard"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/messages"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/agenda"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// checkHandIn returns what keeps a change from being handed in, if anything.
func checkHandIn(m *store.Mission, q question, change *workspace.Change) error {
	s, wp := m.Store(), q.WP
	ws, err := workspace.Resolve(s, m, wp)
	if err != nil {
		return err
	}
	if err := checkCommitted(m, q, ws); err != nil {
		return err
	}
	if len(change.Files) == 0 {
		return noWork(m, q, ws)
	}
	if err := guard.Check(s, m, wp, change); err != nil {
		return err
	}
	if err := checkResolved(m, wp, ws, change); err != nil {
		return err
	}
	if err := checkOccurrences(m, wp, change); err != nil {
		return err
	}
	if pending := pendingSubtasks(m, wp); len(pending) > 0 {
		return refuse(fault.SubtasksPending, wp, "%s has subtasks that are not done: %s", wp.Code, text.List(pending)).
			Try(m.Command(slices.Concat([]string{"mark"}, pending, []string{"--status", "done", "--wp", string(wp.Code)})...))
	}
	return nil
}

// checkResolved refuses the markers of a conflict that was left in the lane. Those
// are known by the work package's code, so that a file about git may have others.
func checkResolved(m *store.Mission, wp *plan.WP, ws *workspace.Workspace, change *workspace.Change) error {
	ownMarker := regexp.MustCompile(`(?m)^<{7,} ` + regexp.QuoteMeta(string(wp.Code)) + `\r?$`)
	var marked []string
	for _, file := range change.Files {
		if file.Old.ID == "" { // both sides of a conflict have the file, and so has the base
			continue
		}
		texts, err := history.Texts(m.Store().Repo, file.New)
		if err != nil {
			return err
		}
		if texts != nil && ownMarker.Match(texts[0]) {
			marked = append(marked, file.Path)
		}
	}
	if len(marked) == 0 {
		return nil
	}
	return fault.New(fault.MergeConflict, "%s has committed conflict markers in %s; resolve that in %s, and commit", wp.Code, text.List(marked), ws.Path).
		With(fault.Details{WP: string(wp.Code), Paths: marked, Workspace: ws.Path}).Try(ws.Git("grep", "-n", "^<<<<<<< "))
}

func checkCommitted(m *store.Mission, q question, ws *workspace.Workspace) error {
	if !q.WP.IsPlanning() {
		if err := ws.Usable(); err != nil {
			return err
		}
		return ws.RequireClean()
	}
	dirty, err := ws.DirtyOwned(m, q.WP, nil)
	if len(dirty) > 0 {
		return ws.DirtyError(dirty).Try(commitCommand(m, q.WP))
	}
	return err
}

func commitCommand(m *store.Mission, wp *plan.WP) string {
	return m.Command("commit", "--wp", string(wp.Code), "-m", messages.For(m).Work(wp))
}

func noWork(m *store.Mission, q question, ws *workspace.Workspace) error {
	wp := q.WP
	switch {
	case wp.IsPlanning():
		return refuse(fault.NoWork, wp, "%s has no change to hand in: planning work is committed with git kitty commit", wp.Code).Try(commitCommand(m, wp))
	case ws.Worktree == nil:
		resume := agenda.Action{Kind: agenda.Resume, WP: wp, Holder: m.Of(wp).Agent}
		return refuse(fault.NoWork, wp, "%s has no change to hand in, and no workspace", wp.Code).Try(spell.Command(m, resume, q.Actor))
	}
	return refuse(fault.NoWork, wp, "%s has no change to hand in: commit the work in %s first", wp.Code, ws.Path).Try(ws.Git("status"))
}
