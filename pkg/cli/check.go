package cli

import (
	"github.com/git-kitty/git-kitty/pkg/audit"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/store"
)

type checkCmd struct {
	Range string `arg:"" name:"base..head" help:"The commits that are in HEAD and not in BASE."`
	missionFlags
}

func (*checkCmd) Help() string {
	return `For a CI job or a server's hook. Exits 1 unless each commit is covered by an approval and stays within its work
package's files, or changes only missions' folders. It reads the logs in both commits and on the missions' refs, takes
the rules from BASE, needs no checkout, and writes nothing.

  git kitty check origin/main..HEAD`
}

func (c *checkCmd) action() action {
	return inRepository(func(_ *session, st *store.Store) (*audit.Report, error) {
		return audit.Check(st, audit.Request{Range: c.Range, Selector: c.selector()})
	}, func(out *screen.Screen, r *audit.Report) {
		if !r.OK {
			return
		}
		for _, w := range r.Work {
			showChecked(out, w)
		}
		out.Line("Checked %s, and found %s.", text.Count(r.Commits, "commit"), screen.Green.Of("no problem"))
	})
}

func showChecked(out *screen.Screen, w audit.Work) {
	approval := string(w.ApprovedBy)
	if w.SelfApproved {
		approval += " (self-approved)"
	}
	if w.ForcedApproval {
		approval += " (forced)"
	}
	out.Line("%s of %s: %s, approved by %s", screen.Bold.Of(w.WP), w.Mission, text.Count(len(w.Commits), "commit"), approval)
	if len(w.FollowUps) > 0 {
		out.Line("  but for %s that others pushed to its pull request", text.Count(len(w.FollowUps), "follow-up commit"))
	}
	if w.ResolvedBy != "" {
		out.Line("  but for the conflicts in %s, which %s resolved without review", text.List(w.ResolvedPaths), w.ResolvedBy)
	}
}
