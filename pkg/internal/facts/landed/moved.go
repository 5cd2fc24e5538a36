package landed

import (
	"path"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/sides"
)

// destinations returns the new files of a commit that seem to take the place of a
// known one that it deletes: they have its content, its name or its folder.
func destinations(changes []git.Change, known history.Paths) []string {
	var deleted []git.Change
	for _, change := range changes {
		if change.New.ID == "" && known[change.Path] {
			deleted = append(deleted, change)
		}
	}
	var paths []string
	for _, added := range changes {
		if added.Old.ID != "" || known[added.Path] {
			continue
		}
		isReplaced := func(old git.Change) bool {
			return old.Old.ID == added.New.ID || stem(old.Path) == stem(added.Path) || path.Dir(old.Path) == path.Dir(added.Path)
		}
		if slices.ContainsFunc(deleted, isReplaced) {
			paths = append(paths, added.Path)
		}
	}
	return paths
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// movesWork reports whether a commit that has removed the work has put it somewhere
// else: it trades one of the work's files for another, or adds half of the work's lines.
func (s *survey) movesWork(w *work, commit *git.LogEntry) (bool, error) {
	if len(destinations(commit.Changes, history.NewPaths(w.change.Paths()))) > 0 {
		return true, nil
	}
	return s.addsLinesOf(w.change.Files, commit.Changes)
}

// addsLinesOf reports whether some changes add half of the lines that the work's add.
func (s *survey) addsLinesOf(work, changes []git.Change) (bool, error) {
	wanted, err := history.AddedLines(s.repo, work)
	if err != nil {
		return false, err
	}
	added, err := history.AddedLines(s.repo, changes)
	return sides.HasHalf(added, wanted), err
}
