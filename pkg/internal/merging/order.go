package merging

import (
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/resolve"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/structure"
)

// TakeOrder returns a tree with some files as a commit has them, wherever that differs only in the order of what their rule has merged.
func (m *Merger) TakeOrder(tree, commit git.OID, files []record.RuledFile) (git.OID, error) {
	edits := map[string]git.Entry{}
	for _, file := range files {
		ours, err := history.FileAt(m.repo, tree, file.Path)
		if err != nil {
			return "", err
		}
		theirs, err := history.FileAt(m.repo, commit, file.Path)
		if err != nil {
			return "", err
		}
		texts, err := history.Texts(m.repo, ours, theirs)
		if err != nil {
			return "", err
		}
		if texts != nil && ours.Mode == theirs.Mode && differInOrder(file, texts[0], texts[1]) {
			edits[file.Path] = theirs
		}
	}
	return m.repo.EditTree(tree, edits)
}

func differInOrder(file record.RuledFile, a, b []byte) bool {
	if file.Rule == resolve.Structure {
		return structure.Same(resolve.Format(file.Path), a, b)
	}
	sorted := func(text []byte) []string { return slices.Sorted(strings.SplitSeq(string(text), "\n")) }
	return slices.Equal(sorted(a), sorted(b))
}
