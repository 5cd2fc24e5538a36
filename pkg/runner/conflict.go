package runner

import (
	"os"
	"path/filepath"
	"time"

	"github.com/git-kitty/git-kitty/pkg/internal/merging"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// concludeMerge commits a merge that the implementer has resolved and left unfinished. If a conflict is left, that ends the job.
func (w *worker) concludeMerge(m *store.Mission, wp *plan.WP, ws *workspace.Workspace, turnBegan time.Time) error {
	if len(ws.Worktree.MergeHeads()) == 0 {
		return nil
	}
	release, err := workspace.LockLane(w.s, m, wp)
	if err != nil {
		return err
	}
	defer release()
	unmerged, err := ws.Worktree.Unmerged()
	if err != nil {
		return err
	}
	var resolved, left []string
	for _, path := range unmerged {
		if w.isResolved(ws, path, turnBegan) {
			resolved = append(resolved, path)
		} else {
			left = append(left, path)
		}
	}
	// What is staged stays resolved, although the next turn does not write it.
	if err := ws.Worktree.Stage(resolved); err != nil {
		return err
	}
	if len(left) > 0 {
		w.end(refused, "the conflict in "+text.List(left)+" is not resolved; settle it, and git add or git rm each file")
		return nil
	}
	policy, err := w.s.Policy(m.Plan.Target)
	if err != nil {
		return err
	}
	edited, err := ws.DirtyOwned(m, wp, policy.Ownership.Shared)
	if err != nil {
		return err
	}
	if err := ws.Worktree.Stage(edited); err != nil {
		return err
	}
	if err := ws.Worktree.CommitMerge(); err != nil {
		w.end(refused, err.Error())
	}
	return nil
}

// isResolved asks that the file has been written too, since a conflict over a deletion or a binary file has no markers.
func (w *worker) isResolved(ws *workspace.Workspace, path string, turnBegan time.Time) bool {
	file := filepath.Join(ws.Path, path)
	info, err := os.Stat(file)
	if err != nil || info.ModTime().Before(turnBegan) {
		return false
	}
	content, err := os.ReadFile(file)
	sides := append(ws.Worktree.MergeHeads(), ws.Tip)
	return err == nil && !merging.HasNewMarkers(w.s.Repo, path, content, sides...)
}
