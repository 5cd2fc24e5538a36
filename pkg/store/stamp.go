package store

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
)

// Stamp returns a value that changes when the list of missions may have, at far
// less cost than reading them. It misses an edit in place of a work package's
// file, which changes no count and no state.
func (s *Store) Stamp() (string, error) {
	h := sha256.New()
	for _, prefix := range []string{project.MissionRefs, "refs/heads/", "refs/remotes/"} {
		refs, err := s.Repo.Refs(prefix)
		if err != nil {
			return "", err
		}
		fmt.Fprintln(h, refs) // a map is printed in the order of its keys
	}
	for _, root := range s.Roots() {
		folders, _ := os.ReadDir(filepath.Join(root, plan.SpecsDir)) // a checkout may have no missions
		for _, folder := range folders {
			for _, name := range []string{".", plan.MetaFile, plan.LogFile, plan.TasksDir} {
				if info, err := os.Stat(filepath.Join(root, plan.Dir(folder.Name()), name)); err == nil {
					fmt.Fprintln(h, folder.Name(), name, info.Size(), info.ModTime().UnixNano())
				}
			}
		}
	}
	return fmt.Sprintf("%x", h.Sum(nil)), nil
}
