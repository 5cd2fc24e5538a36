package audit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/project"
)

// commit is one commit of the range, with what its author did in it.
type commit struct {
	*git.Commit
	// changes is its difference from its parent, or from the merge of its parents.
	changes []git.Change
	// contested holds the paths on which its parents conflict.
	contested []string
	// share is nil until a work package is found for it.
	share   *share
	covered bool
}

func (c *commit) String() string { return fmt.Sprintf("%s (%s)", c.ID.Short(), text.Line(c.Subject())) }

// paths returns all that somebody decided on in the commit.
func (c *commit) paths() []string {
	return slices.Compact(slices.Sorted(slices.Values(append(git.Paths(c.changes), c.contested...))))
}

func examine(repo *git.Repo, raw *git.Commit) (*commit, error) {
	c := &commit{Commit: raw}
	var automatic git.OID
	for i, parent := range c.Parents {
		if i == 0 {
			automatic = parent
			continue
		}
		bases, err := repo.MergeBases(c.Parents[0], parent)
		if err != nil {
			return nil, err
		}
		merged, err := repo.Merge(cmp.Or(bases...), automatic, parent)
		if err != nil {
			return nil, err
		}
		automatic, c.contested = merged.Tree, append(c.contested, merged.Conflicts...)
	}
	var err error
	c.changes, err = repo.Diff(automatic, c.ID)
	return c, err
}

// bookkeeping reports whether a commit only plans, records, or merges without a
// decision. It may add the project's own files, but not change the rules in them.
func (c *commit) bookkeeping(p *project.Project) bool {
	isOutsideSpecs := func(path string) bool { return !p.Prefix.InSpecs(path) }
	isWork := func(change git.Change) bool {
		addsOwnFile := change.Old.ID == "" && slices.Contains(p.OwnPaths(), change.Path)
		return isOutsideSpecs(change.Path) && !addsOwnFile
	}
	return !slices.ContainsFunc(c.contested, isOutsideSpecs) && !slices.ContainsFunc(c.changes, isWork)
}

// touches reports whether a commit changes anything in a project's folder. The rest of the repository is for others to judge.
func (c *commit) touches(p *project.Project) bool {
	return slices.ContainsFunc(slices.Concat(git.Paths(c.changes), c.contested), func(path string) bool {
		_, isInside := p.Prefix.Cut(path)
		return isInside
	})
}
