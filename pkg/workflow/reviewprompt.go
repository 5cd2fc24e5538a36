package workflow

import (
	"strings"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/merging"
	"github.com/git-kitty/git-kitty/pkg/internal/playbook"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// ReviewPrompt returns the instructions for a work package's reviewer, and the whole diff.
// On a later round the prompt has only what changed since the last. If approved work
// has had a conflict resolved since, both have that resolution alone.
func ReviewPrompt(s *store.Store, m *store.Mission, wp *plan.WP, agent status.Actor) (prompt []byte, diff string, err error) {
	shown, err := showForReview(s, m, wp, agent)
	if err != nil {
		return nil, "", err
	}
	return shown.prompt, shown.diff, nil
}

// forReview is what a reviewer is shown.
type forReview struct {
	prompt       []byte
	diff         string
	isResolution bool
}

func showForReview(s *store.Store, m *store.Mission, wp *plan.WP, agent status.Actor) (*forReview, error) {
	const longestDiff = 96 << 10
	brief, err := workBrief(s, m, wp, agent)
	if err != nil {
		return nil, err
	}
	change, err := changeUnderReview(m, wp)
	if err != nil {
		return nil, err
	}
	w, shown := brief.WP, &forReview{}
	from, isResolution, err := alreadySeen(m, wp, change)
	if err != nil {
		return nil, err
	}
	if change.Tip != "" {
		if w.Diff, err = s.Repo.Patch(from, change.Tip); err != nil {
			return nil, err
		}
	}
	shown.diff, shown.isResolution, w.Resolution = w.Diff, isResolution, isResolution
	diffCommand := func(from git.OID) string { return "git diff " + from.Short() + " " + change.Tip.Short() }
	if from != change.Base {
		w.Whole = diffCommand(change.Base)
	}
	if from != change.Base && !isResolution {
		if shown.diff, err = s.Repo.Patch(change.Base, change.Tip); err != nil {
			return nil, err
		}
	}
	if len(w.Diff) > longestDiff {
		w.Diff = w.Diff[:strings.LastIndexByte(w.Diff[:longestDiff], '\n')+1]
		w.DiffCommand = diffCommand(from)
	}
	if handIn := m.Of(wp).HandIn; handIn != nil {
		w.Note = handIn.Note
	}
	for _, caution := range cautions(m, wp) {
		w.Cautions = append(w.Cautions, caution.Message)
	}
	w.Finish = []string{
		text.Command(append([]string{"git", "kitty", "review", "--approve"}, spell.CommitFlag(string(change.Tip))...)...) + " " + w.Identity,
		`git kitty review --reject --note "WHAT MUST CHANGE" ` + w.Identity,
	}
	shown.prompt, err = playbook.Builtin(m.Root(), m.Plan.Type).Prompt("review", brief)
	return shown, err
}

// alreadySeen returns the commit that a reviewer's diff starts from. That is what was
// rejected, or what was approved and has conflicted since, and otherwise the change's base.
func alreadySeen(m *store.Mission, wp *plan.WP, now *workspace.Change) (from git.OID, isResolution bool, err error) {
	repo, st := m.Store().Repo, m.Of(wp)
	last := st.Rejection
	if last == nil && st.Approval == nil && len(st.Superseded) > 0 {
		last = &st.Superseded[len(st.Superseded)-1]
	}
	if last == nil || now.Tip == "" || !repo.Has(git.OID(last.Commit)) || !repo.Has(git.OID(last.Base)) {
		return now.Base, false, nil
	}
	from, conflicts, err := onTodaysBase(m, wp, last, now)
	if err != nil || last == st.Rejection {
		return from, false, err
	}
	then, err := workspace.Recorded(m.Store(), wp, last)
	if err != nil {
		return "", false, err
	}
	// A base has no markers where its inputs conflict, so onTodaysBase meets no conflict there.
	inputsConflict := len(then.Contested)+len(now.Contested) > 0
	wasResolved := conflicts || (inputsConflict && then.Base != now.Base)
	hadLanded, err := repo.Contains(now.Base, git.OID(last.Commit))
	if hadLanded || !wasResolved {
		return now.Base, false, err
	}
	return from, true, err
}

// onTodaysBase moves what was reviewed last time onto today's base, so that what has been
// merged in since is not shown as the author's work. Where the two conflict, it has markers.
func onTodaysBase(m *store.Mission, wp *plan.WP, last *status.Revision, now *workspace.Change) (commit git.OID, conflicts bool, err error) {
	if git.OID(last.Base) == now.Base {
		return git.OID(last.Commit), false, nil
	}
	s := m.Store()
	sides := git.Sides{Base: git.OID(last.Base), Ours: git.OID(last.Commit), Theirs: now.Base, OurName: string(wp.Code), TheirName: "what it builds on"}
	merged, err := merging.New(m).Merge(sides)
	if err != nil {
		return "", false, err
	}
	commit, err = s.Repo.WriteCommit(merged.Tree, "What was reviewed, on today's base", s.Now())
	return commit, len(merged.Conflicts) > 0, err
}
