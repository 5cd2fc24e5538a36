package doctor

import (
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// withObstacle adds one, which may be nil, unless another work package of the lane has met the same.
func withObstacle(found []Finding, obstacle error) []Finding {
	if obstacle == nil || slices.ContainsFunc(found, func(f Finding) bool { return f.Message == obstacle.Error() }) {
		return found
	}
	return append(found, finding(obstacle, nil))
}

// roomForLanes finds what stands in the way of every lane.
func (d *doctor) roomForLanes() (found []Finding, _ error) {
	name := strings.TrimSuffix(places.Branches, "/")
	tip, err := d.s.Repo.Branch(name)
	if tip != "" {
		problem := fault.New(fault.WorkspaceUnusable, "no lane can have a branch under %s while a branch is called %s; rename that", places.Branches, name)
		found = append(found, finding(problem.Try(text.Command("git", "branch", "-m", name, name+"-renamed")), nil))
	}
	folder := d.s.WorktreesFolder()
	nearest := folder
	for !files.Exists(nearest) && nearest != filepath.Dir(nearest) {
		nearest = filepath.Dir(nearest)
	}
	if cause := unix.Access(nearest+"/.", unix.W_OK); cause != nil {
		problem := fault.New(fault.WorkspaceUnusable, "no worktree can be made in %s: %s: %v; mend that, or choose another folder with git config kitty.worktrees", folder, nearest, cause)
		found = append(found, finding(problem.Try(text.Command("ls", "-ld", nearest)), nil))
	}
	return found, err
}

// unguardedLanes finds those in which something outranks the ownership hook. One cause is reported once.
func (d *doctor) unguardedLanes() (found []Finding, _ error) {
	for _, w := range d.s.Worktrees() {
		if bound, _ := binding.Bound(w); bound != nil && w.Exists() { // tokens reports a damaged one
			found = withObstacle(found, d.s.Unguarded(w))
		}
	}
	return found, nil
}
