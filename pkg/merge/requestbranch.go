package merge

import (
	"cmp"
	"path"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/internal/merging"
	"github.com/git-kitty/git-kitty/pkg/internal/messages"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// buildsOf returns what merge --pr has built on a branch, latest first.
func (g *merger) buildsOf(branch string) []record.PullRequest {
	var builds []record.PullRequest
	for _, entry := range slices.Backward(record.PullRequestBuilt.In(g.m)) {
		if cmp.Or(entry.Value.Branch, landed.WholeBranch(g.m)) == branch {
			builds = append(builds, entry.Value)
		}
	}
	return builds
}

// requestBranch returns a branch on which the items would replace no other open work: the one that
// they have been on, else the mission's, else a new one that is named for the first of them.
func (g *merger) requestBranch(items []*item) string {
	isChosen := func(id status.ID) bool {
		return slices.ContainsFunc(items, func(it *item) bool { return it.wp.ID == id })
	}
	var candidates []string
	for _, entry := range slices.Backward(record.PullRequestBuilt.In(g.m)) {
		for id := range entry.Value.Approved {
			if isChosen(id) && entry.Value.Branch != "" {
				candidates = append(candidates, entry.Value.Branch)
			}
		}
	}
	candidates = append(candidates, landed.WholeBranch(g.m))

	hasOtherOpenWork := func(branch string) bool {
		builds := g.buildsOf(branch)
		return len(builds) > 0 && slices.ContainsFunc(g.m.Plan.WPs, func(wp *plan.WP) bool {
			return builds[0].Approved[wp.ID] != "" && !isChosen(wp.ID) && !g.m.Of(wp).State.Final()
		})
	}
	for _, branch := range candidates {
		if !hasOtherOpenWork(branch) {
			return branch
		}
	}
	name := places.PullRequestBranches + text.RefPart(g.m.Slug)
	for _, it := range items {
		if it.landing.Commit == "" {
			name += "-" + string(it.wp.Code)
		}
	}
	return name + "-to-" + g.m.Plan.Target
}

func (g *merger) builtByUs(tip git.OID) bool {
	c, err := g.s.Repo.Commit(tip)
	return err == nil && c.Trailer(workspace.MissionIDTrailer) == g.m.ID
}

// pushBranch replaces an earlier build. If others have added to that, it merges with what they have.
func (g *merger) pushBranch(r *Result) error {
	remote, err := g.remote()
	if err != nil {
		return err
	}
	there, err := g.s.Repo.BranchOn(remote.Remote, r.Branch)
	if err != nil {
		return err
	}
	there, err = g.s.Repo.Refreshed(there)
	if fault.Is(err, fault.Interrupted) {
		return err
	}
	if err != nil { // there is no such branch, or the push will say what is wrong
		there.Tip = ""
	}

	update := git.Update{Ref: git.BranchRef(r.Branch), Commit: r.Commit, Replaces: there.Tip}
	if there.Tip != "" && !g.builtByUs(there.Tip) {
		if update.Commit, err = g.withAdditions(r, there); err != nil {
			return err
		}
	}
	return g.push(r, remote.Remote, update, r.Branch, g.command(g.options))
}

// withAdditions returns a commit with this build and with what others have pushed on top of an earlier one.
func (g *merger) withAdditions(r *Result, there git.Upstream) (git.OID, error) {
	repo := g.s.Repo
	common, err := repo.MergeBases(r.Commit, there.Tip)
	if err != nil || slices.Contains(common, r.Commit) {
		return there.Tip, err
	}
	earlier, err := g.lastBuildIn(there)
	if err != nil {
		return "", err
	}
	if earlier == "" {
		return "", notTaken(r, r.Branch, there.Remote, "that branch has been rewritten there; delete it, and push again").
			Try(text.Command("git", "log", "--oneline", r.Commit.Short()+".."+there.Name))
	}
	base, err := workspace.CommonBase(g.m, append(common, earlier)...)
	if err != nil {
		return "", err
	}
	merged, err := merging.New(g.m).Merge(git.Sides{Base: base, Ours: r.Commit, Theirs: there.Tip})
	if err != nil {
		return "", err
	}
	log := path.Join(g.m.Plan.Dir(), plan.LogFile)
	delete(merged.Conflicts, log)
	if len(merged.Conflicts) > 0 {
		return "", fault.New(fault.MergeConflict, "what others have pushed to %s conflicts with the work in %s, and is left as it is; make their change in the lane and delete that branch, then push again", there.Name, text.List(merged.Paths())).
			With(fault.Details{Paths: merged.Paths()}).Try(text.Command("git", "log", "--patch", earlier.Short()+".."+there.Name))
	}
	tree, err := repo.Take(merged.Tree, r.Commit, []string{log})
	if err != nil {
		return "", err
	}
	g.s.Note(fault.Warn(fault.FollowUp, "others have pushed to %s, so this build is merged with their commits", there.Name))
	writer := messages.For(g.m)
	return repo.CommitTree(tree, writer.Signed(writer.Merge("the new build", r.Branch, nil)), git.Person{}, there.Tip, r.Commit)
}

// lastBuildIn returns the code of the latest build that the remote's branch has, or "".
func (g *merger) lastBuildIn(there git.Upstream) (git.OID, error) {
	for _, build := range g.buildsOf(there.Branch) {
		has, err := g.s.Repo.Contains(there.Tip, git.OID(build.Commit))
		if err != nil || has {
			return git.OID(build.Commit), err
		}
	}
	return "", nil
}
