package guard

import (
	"path/filepath"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Edit judges one file, by its full path, before an agent writes it for a work package.
// With a nil wp the agent is planning the mission. What a commit could never take is let through.
func Edit(s *store.Store, m *store.Mission, wp *plan.WP, file string) error {
	file = files.WithoutLinks(filepath.Clean(file))
	checkout := s.WorktreeAround(file)
	if checkout == nil {
		return nil
	}
	path := strings.TrimPrefix(file, checkout.Path+"/")
	if s.Repo.Ignores(checkout.Path, path) {
		return nil
	}
	if wp == nil {
		return checkPlanningEdit(m, checkout, path)
	}
	j, err := newJudge(s, m, wp, nil)
	if err != nil {
		return err
	}
	isOwnCheckout := j.ws.Worktree != nil && j.ws.Worktree.Path == checkout.Path
	switch {
	case !isOwnCheckout:
		return fault.New(fault.OwnershipViolation, "%s is in another worktree than that of %s; write %s instead", file, wp.Code, filepath.Join(j.ws.Path, path))
	case len(checkout.MergeHeads()) > 0: // a resolution may touch what the other side has changed, and its commit is checked
		return nil
	}
	return j.verdict(j.outside([]git.Change{{Path: path}}, nil), "")
}

func checkPlanningEdit(m *store.Mission, checkout *git.Worktree, path string) error {
	if strings.HasPrefix(filepath.Join(checkout.Path, path), m.Dir()+string(filepath.Separator)) {
		return nil
	}
	return fault.New(fault.OwnershipViolation, "%s is being planned, and that writes only in %s; leave %s to a work package", m.Slug, m.Dir(), path)
}
