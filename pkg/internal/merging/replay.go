package merging

import (
	"github.com/git-kitty/git-kitty/pkg/git"
)

// Replay puts copies of some commits on another. Final has settled every conflict already, so
// a commit that meets one takes that file from there, and the last copy has exactly that tree.
type Replay struct {
	// Commits has one parent each, oldest first.
	Commits     []*git.Commit
	Onto, Final git.OID
	// OnlyFinalPaths leaves out what the commits did to paths in which Final is as Onto.
	OnlyFinalPaths bool
	// Message, if set, words each copy.
	Message func(*git.Commit) string
}

// Run returns the last copy, or "" if none of the commits changes anything there.
func (r Replay) Run(repo *git.Repo) (git.OID, error) {
	tree, err := repo.Tree(r.Onto)
	if err != nil {
		return "", err
	}
	finalChanges, err := repo.Diff(r.Onto, r.Final)
	if err != nil {
		return "", err
	}
	var kept []*git.Commit
	var trees []git.OID
	for _, c := range r.Commits {
		next, err := r.apply(repo, c, tree, git.Paths(finalChanges))
		if err != nil {
			return "", err
		}
		if next != tree {
			tree = next
			kept = append(kept, c)
			trees = append(trees, next)
		}
	}
	if len(kept) == 0 {
		return "", nil
	}
	trees[len(trees)-1] = r.Final
	head := r.Onto
	for i, c := range kept {
		message := c.Message
		if r.Message != nil {
			message = r.Message(c)
		}
		if head, err = repo.CommitTree(trees[i], message, c.Author, head); err != nil {
			return "", err
		}
	}
	return head, nil
}

func (r Replay) apply(repo *git.Repo, c *git.Commit, tree git.OID, finalPaths []string) (git.OID, error) {
	merged, err := repo.Merge(c.Parents[0], tree, c.ID)
	if err != nil {
		return "", err
	}
	next, err := repo.Take(merged.Tree, r.Final, merged.Conflicts)
	if err != nil || !r.OnlyFinalPaths {
		return next, err
	}
	return repo.Take(tree, next, finalPaths)
}
