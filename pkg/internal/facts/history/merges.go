package history

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/git"
)

// WithoutMerges returns the commits that have exactly one parent, and so can be replayed.
func WithoutMerges(commits []*git.Commit) []*git.Commit {
	return slices.DeleteFunc(slices.Clone(commits), func(c *git.Commit) bool { return len(c.Parents) != 1 })
}
