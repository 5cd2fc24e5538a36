package merging

import (
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/resolve"
)

// location is a path in the worktree whose attributes apply to it.
type location struct {
	in   *git.Worktree
	path string
}

// RuleOf returns how a file is merged in a worktree or, if that is nil, in the current one.
func (m *Merger) RuleOf(in *git.Worktree, path string) (resolve.Rule, error) {
	rule, err := m.configured(path)
	if err != nil {
		return rule, err
	}
	if err := m.ReadAttributes(in, path); err != nil {
		return rule, err
	}
	return rule.Under(m.attributes[location{in: in, path: path}]), nil
}

// configured returns a file's rule before git's attributes have had their say, which takes a process.
func (m *Merger) configured(path string) (resolve.Rule, error) {
	if rule, known := m.rules[path]; known {
		return rule, nil
	}
	policy, err := m.mission.Store().Policy(m.mission.Plan.Target)
	if err != nil {
		return resolve.Rule{}, err
	}
	m.rules[path] = resolve.Rules(policy.Extra.Merge.Resolve).For(path)
	return m.rules[path], nil
}

// ReadAttributes asks git about many paths at once, so that RuleOf need not ask about each.
func (m *Merger) ReadAttributes(in *git.Worktree, paths ...string) error {
	var unknown []string
	for _, path := range paths {
		if _, known := m.attributes[location{in: in, path: path}]; !known {
			unknown = append(unknown, path)
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	values, err := m.repo.Attributes(in, "merge", unknown)
	if err != nil {
		return err
	}
	for _, path := range unknown {
		m.attributes[location{in: in, path: path}] = m.attribute(values[path])
	}
	return nil
}

func (m *Merger) attribute(value string) resolve.Attribute {
	switch value {
	case "", "unspecified", "set", "text":
		return resolve.Plain
	case "unset", "binary":
		return resolve.Unmergeable
	case "union":
		return resolve.HasDriver
	}
	if m.repo.Setting("merge."+value+".driver") == "" { // git merges such a file as text
		return resolve.Plain
	}
	return resolve.HasDriver
}
