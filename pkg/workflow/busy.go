package workflow

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// busyFiles names the files that the target's recent commits have changed most.
// It is advice for a planner, so history that cannot be read gives none.
func busyFiles(m *store.Mission) []string {
	const (
		commitsRead = 300
		mostNamed   = 10
		// A commit with more files than this is an import or a reformatting, and says nothing about daily work.
		largestCommit = 100
	)
	repo := m.Store().Repo
	commits, _ := repo.RecentPaths(m.Tip, commitsRead)
	count := map[string]int{}
	for _, paths := range commits {
		if len(paths) > largestCommit {
			continue
		}
		for _, path := range paths {
			count[path]++
		}
	}
	busiest := slices.SortedFunc(maps.Keys(count), func(a, b string) int {
		return cmp.Or(cmp.Compare(count[b], count[a]), cmp.Compare(a, b))
	})
	var named []string
	for _, path := range busiest {
		if count[path] < 2 || len(named) == mostNamed {
			break
		}
		_, isInProject := m.Plan.Prefix.Cut(path)
		now, _ := repo.Entry(m.Tip, path)
		if isInProject && !m.Store().IsOwnPath(path) && now.IsFile() {
			named = append(named, fmt.Sprintf("`%s`, in %d of the last %s", m.Plan.Prefix.Typed(path), count[path], text.Count(len(commits), "commit")))
		}
	}
	return named
}
