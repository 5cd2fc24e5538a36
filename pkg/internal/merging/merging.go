// Package merging is git's three-way merge with the project's rules on top, for the
// files that always collide. Landing, catching up and the forecasts all merge here.
package merging

import (
	"slices"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/resolve"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Merger merges under the rules of one mission's target.
type Merger struct {
	mission *store.Mission
	repo    *git.Repo
	// rules remembers what the config says of each path, and attributes what git says of it in each worktree.
	rules      map[string]resolve.Rule
	attributes map[location]resolve.Attribute
	// contents has the texts that have been read, since a forecast meets each in many pairs.
	contents map[git.Entry][]byte
}

// New returns a Merger that works in the mission's store. If that is a scratch one, its merges are forecasts.
func New(m *store.Mission) *Merger {
	return &Merger{
		mission:    m,
		repo:       m.Store().Repo,
		rules:      map[string]resolve.Rule{},
		attributes: map[location]resolve.Attribute{},
		contents:   map[git.Entry][]byte{},
	}
}

// Result is a merge in which the rules have settled what they can without running a command.
type Result struct {
	git.Draft
	// Automatic is the files that a rule put together.
	Automatic []record.RuledFile
	// Disjoint is set if no file needed merging.
	Disjoint bool

	sides git.Sides
}

// Merge changes no worktree, and runs no command of merge.resolve.
func (m *Merger) Merge(sides git.Sides) (*Result, error) {
	tree, disjoint, err := m.repo.MergeDisjoint(sides.Base, sides.Ours, sides.Theirs)
	if err != nil {
		return nil, err
	}
	if disjoint {
		return &Result{Draft: git.Draft{Tree: tree}, Disjoint: true, sides: sides}, nil
	}
	draft, err := m.repo.Draft(sides)
	if err != nil {
		return nil, err
	}
	result := &Result{Draft: draft, sides: sides}
	return result, m.applyRules(result)
}

// Plain returns the tree of a result without markers: each path that conflicts is as our side has it.
func (m *Merger) Plain(r *Result) (git.OID, error) {
	return m.repo.Take(r.Tree, r.sides.Ours, r.Paths())
}

// NeedPerson returns those conflicts of a forecast that no command and no merge driver would be given.
func (m *Merger) NeedPerson(r *Result) ([]string, error) {
	var paths []string
	for _, path := range r.Paths() {
		file, err := m.fileAt(r.sides, path)
		if err != nil {
			return nil, err
		}
		rule, err := m.RuleOf(nil, path)
		if err != nil {
			return nil, err
		}
		if !file.isOnBothSides() || !runsAProgram(rule) {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

func runsAProgram(rule resolve.Rule) bool {
	return rule.Method == resolve.Command || rule.Method == resolve.Driver
}

// applyRules merges again those files that both sides changed, and that have a rule.
func (m *Merger) applyRules(r *Result) error {
	contended, err := m.contended(r.sides)
	if err != nil {
		return err
	}
	edits := map[string]git.Entry{}
	for _, file := range contended {
		drafted, err := m.repo.Entry(r.Tree, file.Path)
		if err != nil {
			return err
		}
		_, conflicts := r.Conflicts[file.Path]
		byGit := outcome{entry: drafted, conflicts: conflicts}
		byRule, err := m.settle(file, byGit, r.sides)
		if err != nil {
			return err
		}
		if byRule == byGit {
			continue
		}
		edits[file.Path] = byRule.entry
		if byRule.conflicts {
			r.Conflicts[file.Path] = file.Stages
			continue
		}
		delete(r.Conflicts, file.Path)
		r.Automatic = append(r.Automatic, record.RuledFile{Path: file.Path, Rule: byRule.method})
	}
	r.Tree, err = m.repo.EditTree(r.Tree, edits)
	return err
}

// contended returns the regular files that the two sides have changed in different ways.
func (m *Merger) contended(sides git.Sides) ([]File, error) {
	theirs, err := m.repo.Diff(sides.Base, sides.Theirs)
	if err != nil {
		return nil, err
	}
	var files []File
	for _, change := range theirs {
		ours, err := m.repo.Entry(sides.Ours, change.Path)
		if err != nil {
			return nil, err
		}
		files = append(files, File{Path: change.Path, Stages: git.Stages{Base: change.Old, Ours: ours, Theirs: change.New}})
	}
	return slices.DeleteFunc(files, func(f File) bool { return !f.isOnBothSides() || !f.isContended() }), nil
}

func (m *Merger) fileAt(sides git.Sides, path string) (File, error) {
	file := File{Path: path}
	var err error
	if file.Base, err = history.FileAt(m.repo, sides.Base, path); err != nil {
		return file, err
	}
	if file.Ours, err = m.repo.Entry(sides.Ours, path); err != nil {
		return file, err
	}
	file.Theirs, err = m.repo.Entry(sides.Theirs, path)
	return file, err
}
