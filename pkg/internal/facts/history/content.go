package history

import (
	"bytes"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/sides"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
)

// Presence is what one version of a file has of a change to it.
type Presence int

// The presences, as a landing.Census counts them.
const (
	Edited Presence = iota
	Present
	Missing
)

// Change is the difference between two commits, as something to look for in others.
type Change struct {
	Files []git.Change

	repo *git.Repo
	// known remembers each version of a file that has been compared.
	known map[version]Presence
}

type version struct {
	path  string
	entry git.Entry
}

// Between returns the change from one commit or tree to another. Missions' logs
// and their views are left out, since they never land as they were written.
func Between(p *project.Project, from, to git.OID) (*Change, error) {
	repo := p.Repo
	files, err := repo.Diff(from, to)
	c := &Change{repo: repo, known: map[version]Presence{}}
	for _, file := range files {
		_, name, _ := p.Prefix.InMission(file.Path)
		if name != plan.LogFile && name != plan.SnapshotFile {
			c.Files = append(c.Files, file)
		}
	}
	return c, err
}

// Paths returns the paths of the change's files.
func (c *Change) Paths() []string { return git.Paths(c.Files) }

// In counts what a commit or a tree has of the change.
func (c *Change) In(commit git.OID) (landing.Census, error) {
	var census landing.Census
	for _, file := range c.Files {
		presence, err := c.FileIn(commit, file)
		if err != nil {
			return census, err
		}
		presence.AddTo(&census)
	}
	return census, nil
}

// AddTo counts one file.
func (p Presence) AddTo(census *landing.Census) {
	switch p {
	case Present:
		census.Present++
	case Missing:
		census.Missing++
	default:
		census.Edited++
	}
}

// FileIn says what a commit or a tree has of one of the change's files.
func (c *Change) FileIn(commit git.OID, file git.Change) (Presence, error) {
	now, err := FileAt(c.repo, commit, file.Path)
	if err != nil {
		return Edited, err
	}
	key := version{path: file.Path, entry: now}
	presence, compared := c.known[key]
	if !compared {
		presence, err = Compare(c.repo, file, now)
		c.known[key] = presence
	}
	return presence, err
}

// FileAt returns what a commit has at a path. A folder counts as no file.
func FileAt(repo *git.Repo, commit git.OID, path string) (git.Entry, error) {
	entry, err := repo.Entry(commit, path)
	if entry.IsTree() {
		return git.Entry{}, err
	}
	return entry, err
}

// Compare says what a version of a file has of a change to it. It has the change
// if applying that would alter nothing, and lacks it if undoing it would alter nothing.
func Compare(repo *git.Repo, change git.Change, now git.Entry) (Presence, error) {
	deletes := change.New.ID == ""
	onlyMode := change.Old.ID == change.New.ID
	switch {
	case now == change.New, onlyMode && now.Mode == change.New.Mode:
		return Present, nil
	case now == change.Old, onlyMode && now.Mode == change.Old.Mode:
		return Missing, nil
	case deletes:
		return compareDeletion(repo, change, now)
	case onlyMode, now.ID == "":
		return Edited, nil
	}
	texts, err := Texts(repo, change.Old, now, change.New)
	if err != nil || texts == nil || change.Old.ID == "" {
		return Edited, err
	}
	before, current, after := texts[0], texts[1], texts[2]
	applied, clean, err := git.MergeText(before, current, after, sides.MarkerSize)
	if err != nil || (clean && bytes.Equal(applied, current)) {
		return Present, err
	}
	if !clean && sides.HasAddition(string(current), string(before), string(after), string(applied)) {
		return Present, nil
	}
	undone, clean, err := git.MergeText(after, current, before, sides.MarkerSize)
	if err != nil || (clean && bytes.Equal(undone, current)) {
		return Missing, err
	}
	return Edited, nil
}

// compareDeletion tells a deleted file that is still there, or is back, from a new one at its path.
func compareDeletion(repo *git.Repo, change git.Change, now git.Entry) (Presence, error) {
	texts, err := Texts(repo, change.Old, now)
	if err != nil || texts == nil {
		return Missing, err
	}
	if sides.HasHalf(sides.Added("", string(texts[1])), sides.Added("", string(texts[0]))) {
		return Missing, nil
	}
	return Edited, nil
}

// Sides is the versions of a file that met in a merge.
type Sides struct{ Base, Ours, Theirs git.Entry }

// Lost reports which sides the result of the merge has left out lines of.
func (s Sides) Lost(repo *git.Repo, result git.Entry) (ours, theirs bool, err error) {
	if result == s.Ours || result == s.Theirs {
		return result != s.Ours, result == s.Ours, nil
	}
	texts, err := Texts(repo, s.Base, s.Ours, s.Theirs, result)
	if err != nil || texts == nil {
		return false, false, err
	}
	marked, _, err := git.MergeText(texts[0], texts[1], texts[2], sides.MarkerSize)
	ours, theirs = sides.Lost(sides.File{Base: string(texts[0]), Theirs: string(texts[2]), Marked: string(marked), Resolved: string(texts[3])})
	return ours, theirs, err
}

// Texts returns the content of some versions of a file; one that is not there is
// empty. It returns nil if any is no text that can be compared by its lines.
func Texts(repo *git.Repo, versions ...git.Entry) ([][]byte, error) {
	texts := make([][]byte, len(versions))
	for i, version := range versions {
		if version.ID == "" {
			continue
		}
		if !version.IsFile() {
			return nil, nil
		}
		content, err := repo.Blob("a file", version.ID)
		if fault.Is(err, fault.InputTooLarge) || bytes.IndexByte(content, 0) >= 0 {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		texts[i] = content
	}
	return texts, nil
}

// AddedLines returns the lines that some changes add to text files.
func AddedLines(repo *git.Repo, changes []git.Change) ([]string, error) {
	var added []string
	for _, change := range changes {
		texts, err := Texts(repo, change.Old, change.New)
		if err != nil {
			return nil, err
		}
		if texts != nil {
			added = append(added, sides.Added(string(texts[0]), string(texts[1]))...)
		}
	}
	return added, nil
}
