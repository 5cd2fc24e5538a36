package merge

import (
	"maps"
	"path"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/messages"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// addPlan commits the mission's folder onto the head where that lacks it: on a
// pull request's base, or on a target that was chosen after planning.
func (g *merger) addPlan() error {
	if g.m.Plan.Task {
		return nil
	}
	repo, dir := g.s.Repo, g.m.Plan.Dir()
	edits := map[string]git.Entry{}
	onTarget, err := repo.Entry(g.m.Tip, dir)
	switch {
	case err != nil:
		return err
	case !onTarget.IsTree():
		err = g.planFromCheckout(edits)
	case g.PR && g.head != g.m.Tip:
		err = g.planFromTarget(edits)
	}
	if g.omitsLog {
		delete(edits, path.Join(dir, plan.LogFile))
	}
	if err != nil || len(edits) == 0 {
		return err
	}
	_, err = g.memo(order{WP: status.ID(g.m.ID), Approved: g.m.Tip, Onto: g.head}, func() (step, error) {
		tree, err := repo.EditTree(g.head, edits)
		if old, _ := repo.Tree(g.head); err != nil || tree == old { // EditTree has read it
			return step{Result: g.head}, err
		}
		commit, err := repo.CommitTree(tree, workspace.WithTrailers(messages.For(g.m).Chore("plan "+g.m.Plan.Name), g.m, nil), git.Person{}, g.head)
		return step{Result: commit}, err
	})
	return err
}

func (g *merger) planFromCheckout(edits map[string]git.Entry) error {
	names, err := g.m.Folder.Walk("")
	names = slices.DeleteFunc(names, func(name string) bool {
		return name != plan.MetaFile && g.s.Repo.Ignores(g.m.Root(), path.Join(plan.Dir(g.m.Slug), name))
	})
	for _, name := range slices.AppendSeq(names, maps.Keys(g.m.Plan.Sources)) {
		data, err := g.m.Source(name)
		if err == nil && data != nil {
			edits[path.Join(g.m.Plan.Dir(), name)], err = g.s.Repo.WriteBlob(data)
		}
		if err != nil {
			return err
		}
	}
	return err
}

// planFromTarget takes what the target did to the mission's folder since it
// forked from the head, and the project's own files if the head has none.
func (g *merger) planFromTarget(edits map[string]git.Entry) error {
	forks, err := g.s.Repo.MergeBases(g.head, g.m.Tip)
	if err != nil {
		return err
	}
	changes, err := g.s.Repo.Diff(append(forks, "")[0], g.m.Tip)
	for _, c := range changes {
		there, err := g.s.Repo.Entry(g.head, c.Path)
		if err != nil {
			return err
		}
		slug, name, _ := g.s.Prefix.InMission(c.Path)
		isMissionFile := slug == g.m.Slug
		isLogAlreadyThere := name == plan.LogFile && there.ID != ""
		isMissingProjectFile := there.ID == "" && slices.Contains(g.s.OwnPaths(), c.Path)
		if (isMissionFile && !isLogAlreadyThere) || isMissingProjectFile {
			edits[c.Path] = c.New
		}
	}
	return err
}
