package workflow

import (
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/merging"
	"github.com/git-kitty/git-kitty/pkg/internal/playbook"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/actor"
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
	from, resolved, err := SinceLastReview(m, wp, change)
	if err != nil {
		return nil, err
	}
	if change.Tip != "" {
		if w.Diff, err = s.Repo.Patch(from, change.Tip); err != nil {
			return nil, err
		}
	}
	isResolution := len(resolved) > 0
	shown.diff = w.Diff
	shown.isResolution = isResolution
	w.Resolved = resolved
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
		spell.Reject(w.Identity),
	}
	shown.prompt, err = playbook.Builtin(m.RulesRoot(), m.Plan.Type).Prompt("review", brief)
	return shown, err
}

// SinceLastReview returns the commit that a reviewer's diff starts from. That is what was rejected, or what
// was approved and has had conflicts resolved since, in the paths that it returns too. Otherwise it is the change's base.
func SinceLastReview(m *store.Mission, wp *plan.WP, now *workspace.Change) (from git.OID, resolved []string, err error) {
	repo, st := m.Store().Repo, m.Of(wp)
	last := st.Rejection
	if last == nil && st.Approval == nil && len(st.Superseded) > 0 {
		last = &st.Superseded[len(st.Superseded)-1]
	}
	// An author who takes work back has reviewed nothing.
	if last != nil && last == st.Rejection && slices.Contains(st.Authors, last.By) {
		return now.Base, nil, nil
	}
	if last == nil || now.Tip == "" || !repo.Has(git.OID(last.Commit)) || !repo.Has(git.OID(last.Base)) {
		return now.Base, nil, nil
	}
	from, conflicts, err := onTodaysBase(m, wp, last, now)
	wasApproved := last != st.Rejection || last.By == actor.Queue
	if err != nil || !wasApproved {
		return from, nil, err
	}
	beneath, err := conflictsBeneath(m, wp, last, now)
	if err != nil {
		return "", nil, err
	}
	conflicts = slices.Compact(slices.Sorted(slices.Values(append(conflicts, beneath...))))
	hadLanded, err := repo.Contains(now.Base, git.OID(last.Commit))
	isResolution := !hadLanded && len(conflicts) > 0
	switch {
	case isResolution:
		return from, conflicts, err
	case last == st.Rejection:
		return from, nil, err
	}
	return now.Base, nil, err
}

// conflictsBeneath returns the paths in which the work that it builds on has conflicted since the last review, or has ceased to.
func conflictsBeneath(m *store.Mission, wp *plan.WP, last *status.Revision, now *workspace.Change) ([]string, error) {
	then, err := workspace.Recorded(m.Store(), wp, last)
	if err != nil {
		return nil, err
	}
	changes, err := m.Store().Repo.Diff(then.Base, now.Base)
	return slices.DeleteFunc(git.Paths(changes), func(path string) bool {
		return !slices.Contains(then.Contested, path) && !slices.Contains(now.Contested, path)
	}), err
}

// onTodaysBase moves what was reviewed last time onto today's base, so that what has been merged
// in since is not shown as the author's work. Where the two conflict, it has markers. A conflict
// that has none, such as a deletion against an edit, has the side that the author did not take.
func onTodaysBase(m *store.Mission, wp *plan.WP, last *status.Revision, now *workspace.Change) (commit git.OID, conflicts []string, err error) {
	reviewed := git.OID(last.Commit)
	if git.OID(last.Base) == now.Base {
		return reviewed, nil, nil
	}
	s := m.Store()
	sides := git.Sides{Base: git.OID(last.Base), Ours: reviewed, Theirs: now.Base, OurName: string(wp.Code), TheirName: m.Plan.Target}
	merged, err := merging.New(m).Merge(sides)
	if err != nil {
		return "", nil, err
	}
	edits := map[string]git.Entry{}
	for _, path := range merged.Paths() {
		versions := map[git.OID]git.Entry{}
		for _, tree := range []git.OID{now.Tip, merged.Tree, reviewed, now.Base} {
			if versions[tree], err = history.FileAt(s.Repo, tree, path); err != nil {
				return "", nil, err
			}
		}
		switch taken := versions[now.Tip]; {
		case taken != versions[merged.Tree]:
		case taken == versions[reviewed]:
			edits[path] = versions[now.Base]
		default:
			edits[path] = versions[reviewed]
		}
	}
	tree, err := s.Repo.EditTree(merged.Tree, edits)
	if err != nil {
		return "", nil, err
	}
	commit, err = s.Repo.WriteCommit(tree, "What was reviewed, on today's base", s.Now())
	return commit, merged.Paths(), err
}
