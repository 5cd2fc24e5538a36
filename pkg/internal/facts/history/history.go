// Package history looks for a change in commits: what one commit has of it, and
// which commits of a branch have touched its files.
package history

import (
	"slices"
	"sync"

	"github.com/git-kitty/git-kitty/pkg/git"
)

// index is as much of one commit's history as has been asked for. Listing every
// mission asks about the same target thousands of times, so git is asked once.
type index struct {
	commonDir string
	tip       git.OID
	// commits has parents first.
	commits []*git.LogEntry
	byID    map[git.OID]*git.LogEntry
	// edge is the commits whose children have been read, and they themselves not.
	edge []git.OID
	// isShallow is set if the clone was, so that a fetch may since have added to the history.
	isShallow bool
}

// latest is the index that was used last. In a whole clone, what a commit descends from never changes.
var latest struct {
	sync.Mutex
	*index
}

// Since returns the commits that are in tip and not in base, and that change one of the paths, parents first.
func Since(repo *git.Repo, tip, base git.OID, paths []string) ([]*git.LogEntry, error) {
	latest.Lock()
	defer latest.Unlock()
	x := indexOf(repo, tip)
	if err := x.readBackTo(repo, base); err != nil {
		return nil, err
	}
	var found []*git.LogEntry
	for _, commit := range touching(x.commits, paths) {
		older, err := repo.Contains(base, commit.ID) // other questions may have had more read
		if err != nil {
			return nil, err
		}
		if !older {
			found = append(found, commit)
		}
	}
	return found, nil
}

// After returns the commits of tip that descend from one of its own, and that change one of the paths, parents first.
func After(repo *git.Repo, tip, ancestor git.OID, paths []string) ([]*git.LogEntry, error) {
	latest.Lock()
	defer latest.Unlock()
	x := indexOf(repo, tip)
	if x.byID[ancestor] == nil {
		if err := x.readBackTo(repo, ancestor); err != nil {
			return nil, err
		}
	}
	descends := map[git.OID]bool{ancestor: true}
	var descendants []*git.LogEntry
	for _, commit := range x.commits {
		if slices.ContainsFunc(commit.Parents, func(parent git.OID) bool { return descends[parent] }) {
			descends[commit.ID] = true
			descendants = append(descendants, commit)
		}
	}
	return touching(descendants, paths), nil
}

func indexOf(repo *git.Repo, tip git.OID) *index {
	reusable := latest.index != nil && latest.commonDir == repo.CommonDir && latest.tip == tip && !latest.isShallow
	if !reusable {
		latest.index = &index{
			commonDir: repo.CommonDir,
			tip:       tip,
			byID:      map[git.OID]*git.LogEntry{},
			edge:      []git.OID{tip},
			isShallow: repo.Shallow(),
		}
	}
	return latest.index
}

// readBackTo makes sure that the index has all of the tip's commits that base lacks.
func (x *index) readBackTo(repo *git.Repo, base git.OID) error {
	if len(x.edge) == 0 || slices.Equal(x.edge, []git.OID{base}) {
		return nil
	}
	older, err := repo.Log(x.edge, base)
	if err != nil {
		return err
	}
	x.commits = append(older, x.commits...)
	for _, commit := range older {
		x.byID[commit.ID] = commit
		x.edge = append(x.edge, commit.Parents...)
	}
	x.edge = slices.DeleteFunc(x.edge, func(id git.OID) bool { return x.byID[id] != nil })
	slices.Sort(x.edge)
	x.edge = slices.Compact(x.edge)
	return nil
}

func touching(commits []*git.LogEntry, paths []string) []*git.LogEntry {
	var found []*git.LogEntry
	wanted := NewPaths(paths)
	for _, commit := range commits {
		if wanted.ChangedBy(commit.Changes) {
			found = append(found, commit)
		}
	}
	return found
}

// Paths is a set of paths.
type Paths map[string]bool

// NewPaths returns the set of the given paths.
func NewPaths(paths []string) Paths {
	set := make(Paths, len(paths))
	for _, path := range paths {
		set[path] = true
	}
	return set
}

// ChangedBy reports whether any of the changes is to one of the paths.
func (p Paths) ChangedBy(changes []git.Change) bool {
	return slices.ContainsFunc(changes, func(c git.Change) bool { return p[c.Path] })
}

// Arrival returns the first commit on the target's own line that has the given
// commit as an ancestor, or "" if the target does not.
func Arrival(repo *git.Repo, target, commit git.OID) (git.OID, error) {
	contained, err := repo.Contains(target, commit)
	if err != nil || !contained {
		return "", err
	}
	since, err := repo.Commits(target, commit)
	if err != nil {
		return "", err
	}
	holds := map[git.OID]bool{commit: true}
	firstParent := map[git.OID]git.OID{}
	for _, c := range since {
		if slices.ContainsFunc(c.Parents, func(parent git.OID) bool { return holds[parent] }) {
			holds[c.ID] = true
			firstParent[c.ID] = c.Parents[0]
		}
	}
	at := target
	for holds[firstParent[at]] {
		at = firstParent[at]
	}
	return at, nil
}

// FirstParent returns a commit's first parent, or "" if it has none in this clone.
func FirstParent(repo *git.Repo, id git.OID) (git.OID, error) {
	commit, err := repo.Commit(id)
	if err != nil || len(commit.Parents) == 0 || !repo.Has(commit.Parents[0]) {
		return "", err
	}
	return commit.Parents[0], nil
}

// IsCopy reports whether one commit is another, rebased or picked. Those keep the author, the author's date and the message.
func IsCopy(a, b *git.Commit) bool {
	return a.Author.When.Equal(b.Author.When) && a.Author.String() == b.Author.String() && a.Message == b.Message
}

// IsFaithfulCopy is IsCopy for a commit that has not been amended, nor had a conflict resolved in it.
func IsFaithfulCopy(repo *git.Repo, copied, original *git.Commit) bool {
	if copied.ID == original.ID {
		return true
	}
	if !IsCopy(copied, original) || len(copied.Parents) != 1 || len(original.Parents) != 1 {
		return false
	}
	picked, err := repo.Merge(original.Parents[0], copied.Parents[0], original.ID) // what cannot be compared is not the same
	return err == nil && len(picked.Conflicts) == 0 && picked.Tree == copied.Tree
}

// AnyHas reports whether a commit is in one of the tips.
func AnyHas(repo *git.Repo, tips []git.OID, commit git.OID) (bool, error) {
	for _, tip := range tips {
		has, err := repo.Contains(tip, commit)
		if err != nil || has {
			return has, err
		}
	}
	return false, nil
}
