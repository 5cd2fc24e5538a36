package conflicts

import (
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/merging"
	"github.com/git-kitty/git-kitty/pkg/project"
)

// change is the difference from base to tip.
type change struct {
	*history.Change
	base, tip git.OID
	// contested is the paths in which what it builds on conflicts.
	contested []string
}

func between(p *project.Project, base, tip git.OID) (*change, error) {
	files, err := history.Between(p, base, tip)
	return &change{Change: files, base: base, tip: tip}, err
}

// meet reports whether two sorted lists have a path in common, or one has a file where the other has a folder.
func meet(a, b []string) bool {
	return slices.ContainsFunc(a, func(path string) bool { return has(b, path) || hasBelow(b, path) }) ||
		slices.ContainsFunc(b, func(path string) bool { return hasBelow(a, path) })
}

func has(sorted []string, path string) bool {
	_, found := slices.BinarySearch(sorted, path)
	return found
}

func hasBelow(sorted []string, folder string) bool {
	i, _ := slices.BinarySearch(sorted, folder+"/")
	return i < len(sorted) && strings.HasPrefix(sorted[i], folder+"/")
}

// clashes returns the paths in which two changes conflict. They need not have one base.
func clashes(rules *merging.Merger, a, b *change) ([]string, error) {
	paths := slices.Concat(filesOverFolders(a, b), filesOverFolders(b, a))
	ofB := map[string]git.Change{}
	for _, file := range b.Files {
		ofB[file.Path] = file
	}
	edited := map[string]bool{}
	needsTrees := false
	for _, ours := range a.Files {
		theirs, inBoth := ofB[ours.Path]
		if !inBoth {
			continue
		}
		if !ours.New.IsFile() || !theirs.New.IsFile() { // a deletion may be half of a rename
			needsTrees = true
			continue
		}
		edited[ours.Path] = true
		conflicts, err := editsClash(rules, ours, theirs)
		if err != nil {
			return nil, err
		}
		if conflicts {
			paths = append(paths, ours.Path)
		}
	}
	if needsTrees {
		others, err := treesClash(rules, a, b)
		if err != nil {
			return nil, err
		}
		paths = append(paths, slices.DeleteFunc(others, func(path string) bool { return edited[path] })...)
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// filesOverFolders returns the files that a adds where b adds a folder.
func filesOverFolders(a, b *change) []string {
	var added, paths []string
	for _, file := range b.Files {
		if file.New.ID != "" {
			added = append(added, file.Path)
		}
	}
	for _, file := range a.Files {
		if file.New.ID != "" && hasBelow(added, file.Path) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// editsClash tries two edits of one file. If they began on different versions of it, each is first
// moved to where the other began, without the parts that conflict there: those are a third party's conflict.
func editsClash(rules *merging.Merger, a, b git.Change) (bool, error) {
	conflicts, err := clashesWhenMoved(rules, a, b)
	if err != nil || conflicts || a.Old == b.Old {
		return conflicts, err
	}
	return clashesWhenMoved(rules, b, a)
}

func clashesWhenMoved(rules *merging.Merger, moving, staying git.Change) (bool, error) {
	moved, _, err := rules.Try(merging.File{Path: moving.Path, Stages: git.Stages{Base: moving.Old, Ours: staying.Old, Theirs: moving.New}})
	if err != nil {
		return false, err
	}
	_, conflicts, err := rules.Try(merging.File{Path: moving.Path, Stages: git.Stages{Base: staying.Old, Ours: staying.New, Theirs: moved}})
	return conflicts, err
}

// treesClash applies a to the tip of b, which follows renames, and returns the conflicts if b has a part in any.
func treesClash(rules *merging.Merger, a, b *change) ([]string, error) {
	merged, err := rules.Merge(git.Sides{Base: a.base, Ours: b.tip, Theirs: a.tip})
	if err != nil {
		return nil, err
	}
	paths, err := rules.NeedPerson(merged)
	changedByA, changedByB := a.Paths(), b.Paths()
	if !slices.ContainsFunc(paths, func(path string) bool { return has(changedByB, path) }) {
		return nil, err
	}
	// Where both have renamed a file, the new name that a gave it is part of that conflict.
	return slices.DeleteFunc(paths, func(path string) bool { return !has(changedByA, path) && !has(changedByB, path) }), err
}
