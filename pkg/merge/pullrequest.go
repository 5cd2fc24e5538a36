package merge

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/reconcile"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// pullRequest builds a branch on the upstream's tip with this mission's plan,
// code and log, and nothing else. It marks nothing done: reconcile does, once
// the branch has landed.
func (g *merger) pullRequest(ctx context.Context, items []*item, r *Result) error {
	u, err := g.upstream()
	if err != nil {
		return err
	}
	situation.WarnOfOtherRules(g.m, u)
	r.Branch = g.requestBranch(items)
	g.omitsLog = r.Branch != landed.WholeBranch(g.m)
	if w := g.s.Checkout(r.Branch); w != nil {
		return fault.New(fault.WorkspaceUnusable, "%s is checked out in %s, and so cannot be built again", r.Branch, w.Path).
			Try(text.Command("git", "-C", w.Path, "switch", "--detach"))
	}
	pr := reconcile.PullRequest{Onto: cmp.Or(u.Tip, g.m.Tip), Strategy: g.Strategy, Approved: map[status.ID]string{}}
	var codes []status.Code
	for _, it := range items {
		if it.landing.Commit != "" {
			continue // it has landed already
		}
		if codes = append(codes, it.wp.Code); it.change != nil {
			pr.Approved[it.wp.ID] = string(it.change.Tip)
		}
	}
	if codes == nil {
		return fault.New(fault.NoWork, "%s has no approved work that has not landed", g.m.Slug).Try(g.m.Command("reconcile"))
	}
	if r.Commit, err = g.builtAlready(r.Branch, pr); err == nil && r.Commit == "" {
		r.Commit, err = g.buildBranch(ctx, r.Branch, pr, items, r)
	}
	if err != nil {
		return err
	}
	r.Merged = codes
	for _, code := range codes {
		r.noteApproval(code, g.m.Board.Of(code))
	}
	g.reportResolutions(r)
	r.Title, r.Description = text.Line(g.m.Plan.Name), g.describe(codes, r.Branch)
	if r.DescriptionFile, err = g.s.WriteDerived(g.m.Slug, "pull-request.md", []byte(r.Description)); err != nil {
		return err
	}
	if err := g.j.discard(g.s); err != nil || !g.Push {
		r.Next = g.command(options{Strategy: g.Strategy, Only: g.Only, PR: true, Push: true})
		return err
	}
	return g.pushBranch(r)
}

// landedOnlyHere returns, for a pull request, the approved work that is in the
// target but not in its upstream. The request has to carry that too.
func (g *merger) landedOnlyHere(m *store.Mission, found []reconcile.Landing) (map[*plan.WP]bool, error) {
	if !g.PR {
		return nil, nil
	}
	u, err := g.upstream()
	if err != nil || u.Tip == "" {
		return nil, err
	}
	only, anyCode := map[*plan.WP]bool{}, false
	for _, wp := range m.Plan.WPs {
		st := m.Of(wp)
		var at git.OID
		if l := reconcile.LandingOf(found, wp); l != nil {
			at = l.Commit
		} else if st.Landing != nil {
			at = git.OID(cmp.Or(st.Landing.Commit, st.Reviewed().Commit))
		}
		if at == "" || st.Approval == nil {
			continue
		}
		if there, err := g.s.Repo.Contains(u.Tip, at); err != nil {
			return nil, err
		} else if !there {
			only[wp], anyCode = true, anyCode || !wp.IsPlanning()
		}
	}
	if !anyCode { // planning commits are never in an upstream that squashed them
		return nil, nil
	}
	return only, nil
}

// builtAlready returns the branch's tip if it holds this very pull request.
func (g *merger) builtAlready(branch string, pr reconcile.PullRequest) (git.OID, error) {
	built := record.PullRequestBuilt.In(g.m)
	if len(built) == 0 || built[len(built)-1].At != g.m.Board.Latest {
		return "", nil
	}
	last := built[len(built)-1].Value
	isSameWork := git.OID(last.Onto) == pr.Onto && last.Strategy == pr.Strategy && maps.Equal(last.Approved, pr.Approved)
	if !isSameWork || last.Passed != g.policy.Merge.TestCommand {
		return "", nil
	}
	tip, err := g.s.Repo.Branch(branch)
	if err != nil {
		return "", err
	}
	if holds, err := g.s.Repo.Contains(tip, git.OID(last.Commit)); !holds {
		return "", err
	}
	return tip, nil
}

func (g *merger) buildBranch(ctx context.Context, branch string, pr reconcile.PullRequest, items []*item, r *Result) (tip git.OID, err error) {
	result, err := g.Build(ctx, pr.Onto, items)
	if err != nil {
		return "", err
	}
	tests, err := g.requirePassing(ctx, result, items)
	if err != nil {
		return "", err
	}
	g.reportTests(r, tests)
	passed := ""
	if result.hasCode {
		passed = g.policy.Merge.TestCommand
	}
	r.noteAutomatic(items)
	// The record names the code alone, since the plan and the log may go on changing.
	pr.Commit = g.head
	codeless, err := g.s.Repo.Take(pr.Onto, g.head, append(g.s.OwnPaths(), g.m.Plan.Dir()))
	if err == nil {
		pr.Base, err = g.s.Repo.WriteCommit(codeless, "A pull request without its code", g.s.Now(), pr.Onto)
	}
	if err == nil {
		err = pr.Seal(g.s.Repo)
	}
	if err != nil {
		return "", err
	}
	m, err := g.s.Update(g.m, g.actor, func(tx *store.Tx) error {
		if tx.Tip != g.m.Tip {
			return errMoved
		}
		if err := g.confirm(tx, items); err != nil {
			return err
		}
		tieApprovals(tx, items)
		if err := tx.Keep(pr.Base, pr.Commit); err != nil {
			return err
		}
		old, err := g.s.Repo.Branch(branch)
		if err != nil {
			return err
		}
		if old != "" && !g.builtByUs(old) {
			if err := tx.Keep(old); err != nil {
				return err
			}
			g.s.Note(fault.Warn(fault.WorkSaved, "%s had commits that git kitty did not make; they are kept as %s", branch, old.Short()))
		}
		g.recordResolutions(tx, items)
		recordAutomatic(tx, items)
		tx.Add(record.PullRequestBuilt.New(record.PullRequest{
			Onto: string(pr.Onto), Strategy: pr.Strategy, Base: string(pr.Base), Commit: string(pr.Commit),
			Approved: pr.Approved, Paths: pr.Paths, Digest: pr.Digest, Branch: branch, Passed: passed,
		}))
		tip = g.head
		if !g.omitsLog {
			if tip, err = commitLog(tx, g.head, "Record the reviews of "+text.Line(g.m.Plan.Name)); err != nil {
				return err
			}
		}
		return g.s.Repo.SwapRef(git.BranchRef(branch), old, tip)
	})
	g.m = cmp.Or(m, g.m)
	return tip, err
}

// describe writes the pull request's description, in Markdown.
func (g *merger) describe(codes []status.Code, branch string) string {
	var b strings.Builder
	data, _ := g.m.Folder.Read(plan.MetaFile) // the purpose is optional
	if meta, err := plan.ParseMeta(plan.MetaFile, g.m.Slug, data); err == nil {
		for _, paragraph := range []string{meta.PurposeTLDR, meta.PurposeContext} {
			if paragraph != "" {
				b.WriteString(text.Markdown(paragraph) + "\n\n")
			}
		}
	}
	b.WriteString("| Work package | Requirements | Author | Approved by | Commit |\n|---|---|---|---|---|\n")
	for _, code := range codes {
		wp := g.m.Plan.WP(code)
		st := g.m.Of(wp)
		approval := cmp.Or(st.Approval, &status.Revision{})
		by := text.Markdown(string(approval.By))
		if st.SelfApproved() {
			by += " (self-approved)"
		}
		if approval.Forced {
			by += " (forced: " + text.Markdown(approval.Note) + ")"
		}
		if resolution := landed.ResolutionOf(g.m, wp); resolution != nil {
			by += "; conflicts in " + text.Markdown(text.List(resolution.Paths)) + " resolved by " + text.Markdown(string(resolution.By))
		}
		fmt.Fprintf(&b, "| %s %s | %s | %s | %s | %s |\n", code, text.Markdown(wp.Title), text.Markdown(text.List(wp.Requirements)),
			text.Markdown(text.List(st.Authors)), by, git.OID(approval.Commit).Short())
	}
	if builds := g.buildsOf(branch); len(builds) > 0 && builds[0].Passed != "" {
		fmt.Fprintf(&b, "\nThe merged result passed: %s\n", text.Markdown(builds[0].Passed))
	}
	fmt.Fprintf(&b, "\nThe spec and the plan of the mission %s are in %s. Any way of merging will do: after a pull, git kitty marks the work done.\n",
		text.Markdown(g.m.Plan.Name), text.Markdown(g.m.Plan.Dir()))
	return b.String()
}
