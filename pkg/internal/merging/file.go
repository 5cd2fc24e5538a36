package merging

import (
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/resolve"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/sides"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/structure"
)

// File is the versions of one path that meet in a merge.
type File struct {
	Path string
	git.Stages
}

func (f File) isOnBothSides() bool { return f.Ours.IsFile() && f.Theirs.IsFile() }

func (f File) isContended() bool {
	return f.Ours.ID != f.Base.ID && f.Theirs.ID != f.Base.ID && f.Ours.ID != f.Theirs.ID
}

// mode returns that of the side which has changed it, if one has.
func (f File) mode() uint32 {
	if f.Ours.Mode == f.Base.Mode {
		return f.Theirs.Mode
	}
	return f.Ours.Mode
}

// outcome is what a merge makes of one file.
type outcome struct {
	entry     git.Entry
	conflicts bool
	// method is that of the rule which made it, if one did.
	method resolve.Method
}

// settle returns what a file's rule makes of it. Where the rule has nothing to add, that is byGit.
func (m *Merger) settle(file File, byGit outcome, sides git.Sides) (outcome, error) {
	rule, err := m.configured(file.Path)
	if err != nil {
		return byGit, err
	}
	// Without any conflict, git can merge two values for one key, or keep a line that one side moved and the other removed.
	mayAdd := rule.Method == resolve.Structure || rule.Method == resolve.Union
	if !mayAdd {
		return byGit, nil
	}
	if rule, err = m.RuleOf(sides.In, file.Path); err != nil {
		return byGit, err
	}
	texts, isText, err := m.texts(file)
	if err != nil || !isText {
		return byGit, err
	}
	switch rule.Method {
	case resolve.Structure:
		return m.byStructure(file, texts, byGit, sides)
	case resolve.Union:
		return m.byUnion(file, texts, byGit)
	}
	return byGit, nil
}

func (m *Merger) byUnion(file File, texts git.Texts, byGit outcome) (outcome, error) {
	union, err := texts.Union()
	if err != nil {
		return byGit, err
	}
	joined := sides.WithoutRemoved(string(union), string(texts.Base), string(texts.Ours), string(texts.Theirs))
	if !byGit.conflicts && joined == string(union) {
		return byGit, nil
	}
	return m.store(file, []byte(joined), outcome{method: resolve.Union})
}

func (m *Merger) byStructure(file File, texts git.Texts, byGit outcome, sides git.Sides) (outcome, error) {
	format := resolve.Format(file.Path)
	merged, unparsed := structure.Merge(format, structure.Versions(texts))
	if unparsed != nil {
		return byGit, nil //nolint:nilerr // a file that does not parse is merged as text
	}
	if len(merged.Clashes) > 0 {
		marked, _, err := git.Texts(merged.Rest).Marked(sides.OurName, sides.TheirName)
		if err != nil {
			return byGit, err
		}
		return m.store(file, marked, outcome{conflicts: true})
	}
	if !byGit.conflicts {
		asText, err := m.repo.Blob(file.Path, byGit.entry.ID)
		if err != nil || structure.Same(format, asText, merged.Merged) {
			return byGit, err
		}
	}
	return m.store(file, merged.Merged, outcome{method: resolve.Structure})
}

// store completes an outcome with its content.
func (m *Merger) store(file File, content []byte, o outcome) (outcome, error) {
	blob, err := m.repo.WriteBlob(content)
	o.entry = git.Entry{ID: blob.ID, Mode: file.mode()}
	return o, err
}

func (m *Merger) texts(file File) (texts git.Texts, isText bool, err error) {
	var all [][]byte
	for _, version := range []git.Entry{file.Base, file.Ours, file.Theirs} {
		content, wasRead := m.contents[version]
		if !wasRead {
			read, err := history.Texts(m.repo, version)
			if err != nil || read == nil {
				return texts, false, err
			}
			content = read[0]
			m.contents[version] = content
		}
		all = append(all, content)
	}
	return git.Texts{Base: all[0], Ours: all[1], Theirs: all[2]}, true, nil
}

// Try forecasts the merge of one regular file, without the cost of its trees. Where the
// sides conflict, the result has ours. It conflicts only if a person would have to decide.
func (m *Merger) Try(file File) (merged git.Entry, conflicts bool, err error) {
	switch {
	case file.Ours.ID == file.Base.ID:
		return file.Theirs, false, nil
	case !file.isContended():
		return file.Ours, false, nil
	}
	rule, err := m.RuleOf(nil, file.Path)
	if err != nil {
		return merged, false, err
	}
	byLines, err := m.byLines(file)
	if err != nil {
		return merged, false, err
	}
	byRule, err := m.settle(file, byLines, git.Sides{})
	if byRule.conflicts {
		return byLines.entry, !runsAProgram(rule), err
	}
	return byRule.entry, false, err
}

// byLines merges a file as git would, but has our lines where git would put markers.
func (m *Merger) byLines(file File) (outcome, error) {
	texts, isText, err := m.texts(file)
	unmergeable := m.attributes[location{path: file.Path}] == resolve.Unmergeable
	if err != nil || !isText || unmergeable {
		return outcome{entry: file.Ours, conflicts: true}, err
	}
	merged, clean, err := texts.Marked("", "")
	if err == nil && !clean {
		merged, err = texts.PreferOurs()
	}
	if err != nil {
		return outcome{}, err
	}
	return m.store(file, merged, outcome{conflicts: !clean})
}
