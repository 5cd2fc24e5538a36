package workflow

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Retargeted says where a mission will land.
type Retargeted struct {
	Slug     string `json:"mission_slug"`
	Target   string `json:"target_branch"`
	Previous string `json:"previous_target_branch"`
	fault.Notes
}

// SetTarget changes the branch that a mission lands on, in meta.json and in the pinned plan.
func SetTarget(s *store.Store, sub Subject, branch string) (*Retargeted, error) {
	m, err := sub.FindMission(s)
	if err != nil {
		return nil, err
	}
	actor, err := s.Actor(sub.Agent)
	if err = cmp.Or(checkBranch(s, branch), err); err != nil {
		return nil, err
	}
	r := &Retargeted{Slug: m.Slug, Target: branch, Previous: m.Plan.Target}
	roots := []string{m.Root(), s.Root}
	if w := s.Checkout(branch); w != nil && !project.IsOurs(w) {
		roots = append(roots, s.In(w))
	}
	_, err = s.Update(m, actor, func(tx *store.Tx) error {
		// Pinning also brings the old target's log onto the ref, where it stays.
		if tx.Workable() == nil && tx.Plan.Target != branch {
			content, err := tx.Folder.Sources()
			if err != nil {
				return err
			}
			next := *tx.Plan
			next.Target = branch
			tx.Pin(&next, content)
		}
		return writeTarget(slices.Compact(roots), m, branch)
	})
	return r, err
}

func writeTarget(roots []string, m *store.Mission, branch string) error {
	name := path.Join(plan.Dir(m.Slug), plan.MetaFile)
	for _, root := range roots {
		if !files.Exists(filepath.Join(root, plan.Dir(m.Slug))) {
			continue
		}
		data, err := files.ReadOptional(filepath.Join(root, name))
		if err == nil {
			data, err = plan.EditMeta(filepath.Join(root, name), data, map[string]string{"target_branch": branch})
		}
		if err == nil {
			err = files.Write(root, name, data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func checkBranch(s *store.Store, branch string) error {
	if !plan.ValidBranch(branch) {
		return fault.New(fault.Usage, "%q is not a branch name", branch).Try("git branch --list")
	}
	tip, err := s.Repo.Branch(branch)
	if err == nil && tip == "" && s.Checkout(branch) == nil {
		return fault.New(fault.TargetNotFound, "there is no branch %s", branch).Try(text.Command("git", "branch", branch))
	}
	return err
}
