package merge

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/messages"
	"github.com/git-kitty/git-kitty/pkg/internal/queue"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/reconcile"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// reverting is the strategy of a merge that takes work out.
const reverting = "revert"

// RevertRequest asks for landed work to be taken out of its target.
type RevertRequest struct {
	binding.Selector
	Agent          string   `json:"agent,omitempty"`
	WPs            []string `json:"wps,omitempty" jsonschema:"if empty, all of the mission's code that has landed"`
	Note           string   `json:"note,omitempty" jsonschema:"why; the holder's next prompt carries it"`
	WithDependents bool     `json:"with_dependents,omitempty" jsonschema:"also take out the landed work that depends on it"`
	Push           bool     `json:"push,omitempty"`
}

// Revert takes landed work out by new commits, which are tested and published as a merge's are.
// The work is in progress again, with its change in its lane. One that stops is resumed or dropped by Run.
func Revert(ctx context.Context, s *store.Store, req RevertRequest) (*Result, error) {
	req.Selector = withFirstNamed(req.Selector, req.WPs)
	asMerge := Request{Selector: req.Selector, Agent: req.Agent, WPs: req.WPs, Push: req.Push}
	if strings.TrimSpace(req.Note) == "" {
		return nil, fault.New(fault.Usage, "a revert needs --note, to tell whoever takes the work up again").Try("git kitty revert --help")
	}
	return byItself(ctx, s, entryOf(asMerge), func(t *turn) (*Result, error) {
		if err := t.show(queue.Activity{Plain: true}); err != nil {
			return nil, err
		}
		j, err := findJournal(s, plainSite)
		if err != nil {
			return nil, err
		}
		g, err := newRevert(s, req, asMerge)
		if err != nil {
			return nil, err
		}
		return g.beginRevert(t, j)
	})
}

func newRevert(s *store.Store, req RevertRequest, asMerge Request) (g *merger, err error) {
	g = &merger{s: s, asker: situation.Named(req.Agent, "")}
	if g.m, err = req.FindMission(s); err != nil {
		return nil, err
	}
	if g.m.ViaRequests() {
		return nil, fault.New(fault.SubmitRequired, "merge.via is pr, so work leaves %s by a pull request too: use the forge's Revert, and once that is merged the board offers the work again", g.m.Plan.Target).
			Try(g.m.Command("status"))
	}
	if g.options, err = g.configure(asMerge); err != nil {
		return nil, err
	}
	g.Strategy, g.Note, g.WithDependents = reverting, strings.TrimSpace(req.Note), req.WithDependents
	if g.actor, err = s.Actor(req.Agent); err != nil {
		return nil, err
	}
	return g, s.Repo.CheckIdentity()
}

func (g *merger) beginRevert(t *turn, unfinished *journal) (*Result, error) {
	isRerun := unfinished != nil && unfinished.MissionID == g.m.ID && unfinished.Strategy == reverting && slices.Equal(unfinished.Only, g.Only)
	if unfinished != nil && !isRerun {
		finished, err := finishLanded(g.s, Request{}, unfinished)
		if err != nil {
			return nil, err
		}
		if finished != nil {
			unfinished = nil
		}
	}
	if err := g.takeOver(unfinished); err != nil {
		return nil, err
	}
	if g.j.Note != g.Note { // the commits that were built have the old one
		g.j.Steps = nil
	}
	// The work may have come with a pull that no hook has seen.
	if _, err := reconcile.Run(g.s, reconcile.Request{Selector: binding.Selector{Mission: g.m.Slug}, Agent: string(g.actor)}); err != nil {
		return nil, err
	}
	return g.runPlain(t)
}

// chooseLanded is Select for a revert. Its items undo the work, dependents first.
func (g *merger) chooseLanded(m *store.Mission) ([]*item, []fault.Problem, error) {
	if revertedAlready, err := g.s.Repo.Contains(m.Tip, g.j.Landing); revertedAlready || err != nil { // by a run that was killed
		return nil, nil, err
	}
	verdicts, err := landed.OfDone(m)
	if err != nil {
		return nil, nil, err
	}
	chosen, problems := g.toRevert(m, verdicts)
	c := &chooser{s: g.s, m: m, problems: problems}
	if err := c.checkUpstream(); err != nil || len(c.problems) > 0 {
		return nil, c.problems, err
	}
	var items []*item
	for _, wp := range slices.Backward(chosen) {
		undoing, err := undo(m, wp, git.OID(verdicts[wp.ID].Commit))
		if err != nil {
			return nil, nil, err
		}
		items = append(items, &item{wp: wp, change: undoing, reverts: verdicts[wp.ID]})
	}
	return items, nil, nil
}

// toRevert returns the work that the request covers, in dependency order.
func (g *merger) toRevert(m *store.Mission, verdicts landed.Verdicts) (chosen []*plan.WP, problems []fault.Problem) {
	var dependents []status.Code
	for _, wp := range m.Plan.Order() {
		isNamed := slices.Contains(g.Only, wp.ID)
		obstacle := whyNotRevertible(m, wp, verdicts[wp.ID])
		upstream := m.Plan.Upstream(wp)
		isDependent := slices.ContainsFunc(chosen, func(other *plan.WP) bool { return upstream[other] })
		isInTarget := !wp.IsPlanning() && verdicts[wp.ID].State == landing.Landed
		switch {
		case obstacle != nil && (isNamed || (isDependent && isInTarget)):
			problems = append(problems, fault.AsProblem(obstacle.With(fault.Details{WP: string(wp.Code)})))
		case obstacle != nil:
		case isNamed, len(g.Only) == 0:
			chosen = append(chosen, wp)
		case isDependent:
			chosen = append(chosen, wp)
			dependents = append(dependents, wp.Code)
		}
	}
	switch {
	case len(problems) > 0:
	case len(chosen) == 0:
		problems = append(problems, fault.AsProblem(fault.New(fault.NoWork, "no code of %s is in %s", m.Slug, m.Plan.Target).Try(m.Command("status"))))
	case len(dependents) > 0 && !g.WithDependents:
		named := slices.DeleteFunc(plan.Codes(chosen), func(code status.Code) bool { return slices.Contains(dependents, code) })
		withThem := slices.Concat([]string{"revert"}, text.Strings(named), []string{"--with-dependents", "--note", g.Note})
		if g.Push {
			withThem = append(withThem, "--push")
		}
		problems = append(problems, fault.AsProblem(
			fault.New(fault.DependentsLanded, "%s cannot be taken out from under %s, which landed on top; nothing has changed", text.List(named), text.List(dependents)).
				With(fault.Details{WPs: text.Strings(dependents)}).Try(m.Command(withThem...))))
	}
	return chosen, problems
}

func whyNotRevertible(m *store.Mission, wp *plan.WP, v landing.Verdict) *fault.Error {
	state := m.Of(wp).State
	switch {
	case state != status.Done:
		return fault.New(fault.NotMerged, "%s is %s, and only work that has landed can be reverted", wp.Code, state).Try(m.Command("status"))
	case wp.IsPlanning():
		return fault.New(fault.IllegalTransition, "%s is planning work, which has no lane to go back to; use git revert on its commits", wp.Code).Try(m.Command("log", string(wp.Code)))
	case v.State != landing.Landed:
		return fault.New(fault.NotMerged, "%s is done, but its change is not in %s", wp.Code, m.Plan.Target).Try(m.Command("status"))
	case v.Commit == "":
		return fault.New(fault.NotMerged, "%s is done, but no commit is on record for it; use git revert", wp.Code).Try(m.Command("log", string(wp.Code)))
	}
	return nil
}

// undo returns the opposite of what work changed as it landed. Its two commits
// depend on nothing else, so that a later run finds its steps in the journal.
func undo(m *store.Mission, wp *plan.WP, at git.OID) (*workspace.Change, error) {
	repo := m.Store().Repo
	files, err := landed.Change(m, wp, at)
	if err != nil {
		return nil, err
	}
	with, without := map[string]git.Entry{}, map[string]git.Entry{}
	for _, file := range files {
		with[file.Path], without[file.Path] = file.New, file.Old
	}
	commitOf := func(edits map[string]git.Entry, subject string) (git.OID, error) {
		tree, err := repo.EditTree(at, edits)
		if err != nil {
			return "", err
		}
		return repo.WriteCommit(tree, subject+string(wp.Code), time.Unix(0, 0))
	}
	change := &workspace.Change{}
	if change.Base, err = commitOf(with, "With "); err != nil {
		return nil, err
	}
	if change.Tip, err = commitOf(without, "Without "); err != nil {
		return nil, err
	}
	change.Files, err = repo.Diff(change.Base, change.Tip)
	return change, err
}

// commitRevert does not say "This reverts commit", since the one that landed may hold other work too.
func (g *merger) commitRevert(it *item, tree git.OID) (git.OID, error) {
	message := messages.For(g.m).Revert(it.wp, text.Safe(g.Note)+"\n\nIt had landed in "+it.reverts.Commit+".")
	return g.s.Repo.CommitTree(tree, workspace.WithTrailers(message, g.m, it.wp), git.Person{}, g.head)
}
