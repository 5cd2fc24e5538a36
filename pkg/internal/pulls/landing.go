package pulls

import (
	"cmp"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/requests"
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/feedback"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// findLanding sets Landed if the request's merge is in the target. Without a forge's word for that, git has to show it.
func (g *reading) findLanding() error {
	if g.now.MergeCommit != "" {
		if !g.s.Repo.Has(git.OID(g.now.MergeCommit)) { // it was merged a moment ago
			if err := g.fetchTarget(); err != nil {
				return err
			}
		}
		at, err := history.Arrival(g.s.Repo, g.Target.Tip, git.OID(g.now.MergeCommit))
		if err != nil || at != "" {
			g.now.Landed = at != ""
			g.now.MergeCommit = string(at)
			return err
		}
	}
	if landed, err := g.landWithLower(); err != nil || landed {
		return err
	}
	forgeSaysOpen := g.Forge != nil && g.now.Number != 0 && g.now.State == forge.Open
	if forgeSaysOpen {
		return nil
	}
	commit, err := g.shownByGit()
	if commit != "" {
		g.now.State, g.now.MergeCommit, g.now.Landed = forge.Merged, commit, true
	}
	return err
}

// landWithLower sets Landed if the request was merged into the branch of another, and has landed as part of that.
func (g *reading) landWithLower() (bool, error) {
	lower := g.work().RequestFrom(g.now.Base)
	if g.now.MergeCommit == "" || lower == nil || !lower.Landed {
		return false, nil
	}
	wentAlong, err := g.s.Repo.Contains(git.OID(lower.Head), git.OID(g.now.MergeCommit))
	if wentAlong {
		g.now.MergeCommit, g.now.Landed = lower.MergeCommit, true
	}
	return wentAlong, err
}

// shownByGit returns the commit of the target that has brought the request's change, or "".
func (g *reading) shownByGit() (string, error) {
	head := git.OID(g.now.Head)
	if g.wp != nil && g.m.Of(g.wp).State == status.Done {
		return cmp.Or(g.m.Of(g.wp).Landing.Commit, string(g.Target.Tip)), nil
	}
	if !g.s.Repo.Has(head) || !g.s.Repo.Has(g.growth.Base) {
		return "", nil
	}
	if g.wp == nil {
		return g.documentsInTarget(head)
	}
	afterPull := landed.WithTargetAt(g.m.In(g.s), g.Target.Tip)
	verdict, err := landed.OfChange(afterPull, g.wp, g.growth.Base, head)
	if verdict.State != landing.Landed {
		return "", err
	}
	return verdict.Commit, err
}

// land records the merge, with the approvals that came before it.
func (g *reading) land(tx *store.Tx) error {
	if g.wp == nil {
		return g.landDocuments(tx)
	}
	wp, err := tx.Current(g.wp)
	if err != nil {
		return err
	}
	st, known := tx.Of(wp), requests.Of(tx.Mission).For(wp)
	hasNewerWork := landing.IsHandedIn(st.State) && !isOnRequest(st, g.now)
	if hasNewerWork {
		g.s.Note(fault.Warn(fault.WorkSaved, "%s was merged without what was last handed in, %s; get that with: %s",
			known.Name(), git.OID(st.Reviewed().Commit).Short(), spell.Restore(git.OID(st.Reviewed().Commit))))
	}

	whole := moves.Change{Base: string(g.growth.Base), Commit: g.now.Head}
	changes := map[string]moves.Change{g.now.Head: whole}
	if st.Reviewed().Commit != "" && !hasNewerWork {
		for commit, change := range changesOnRecord(st) {
			changes[commit] = change
		}
		if len(known.FollowUps)+len(g.growth.FollowUps) == 0 {
			changes[g.now.Head] = changes[st.Reviewed().Commit]
		}
	}
	heard, err := g.weigh(tx, wp, feedback.Approvals(g.said), feedback.Work{Heard: known.Heard}, changes)
	if err != nil {
		return err
	}
	g.finish(tx, wp, g.now.MergeCommit)
	return g.note(tx, heard)
}

// finish marks work done, unless it is so already.
func (g *reading) finish(tx *store.Tx, wp *plan.WP, commit string) {
	st := tx.Of(wp)
	if st.State == status.Done {
		return
	}
	if st.Approval == nil {
		g.s.Note(fault.Warn(fault.LandedUnapproved, "%s landed in %s without an approval", spell.Name(g.m, wp), git.OID(commit).Short()))
	}
	proof := landing.ByRequest
	if g.now.Number == 0 {
		proof = landing.BySameChange
	}
	tx.Move(wp, moves.Done(st.Approval, commit, proof))
}
