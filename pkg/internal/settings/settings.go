// Package settings holds the keys of the config that project.Config's sections lack.
// Those sections have anonymous types, so a new field in one would break a program that spells it.
package settings

import (
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/git-kitty/git-kitty/pkg/internal/rules/preset"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/resolve"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/wording"
	"github.com/git-kitty/git-kitty/pkg/internal/yamldoc"
)

// Extra is read from the same file as project.Config, and shares its sections.
type Extra struct {
	Merge     Merge     `yaml:"merge" json:"merge,omitzero"`
	Sync      Sync      `yaml:"sync" json:"sync,omitzero"`
	Run       Run       `yaml:"run" json:"run,omitzero"`
	Commit    Commit    `yaml:"commit" json:"commit,omitzero"`
	Workspace Workspace `yaml:"workspace" json:"workspace,omitzero"`
}

// Commit is the section commit.
type Commit struct {
	Template      wording.Template `yaml:"template" json:"template,omitempty" jsonschema:"the message of our commits, with {type}, {summary}, {mission}, {wp} and {title}"`
	MergeTemplate wording.Template `yaml:"merge_template" json:"merge_template,omitempty" jsonschema:"the same for our merge commits"`
	SignOff       bool             `yaml:"signoff" json:"signoff,omitempty" jsonschema:"add Signed-off-by to our commits"`
}

// Workspace is the section workspace.
type Workspace struct {
	TeardownCommand string `yaml:"teardown_command" json:"teardown_command,omitempty" jsonschema:"runs in a worktree before it is removed"`
}

// Run is the section run.
type Run struct {
	With          string       `yaml:"with" json:"with,omitempty" jsonschema:"the preset that implements, and reviews unless review_with names another"`
	ReviewWith    string       `yaml:"review_with" json:"review_with,omitempty"`
	NotifyCommand string       `yaml:"notify_command" json:"notify_command,omitempty" jsonschema:"called when something needs a person, and at the end"`
	Presets       preset.Table `yaml:"presets" json:"presets,omitempty" jsonschema:"agents by name; each key replaces that of a built-in one"`
}

// Sync is the section sync.
type Sync struct {
	AsBranches bool `yaml:"as_branches" json:"as_branches,omitempty" jsonschema:"keep the logs on the remote as branches, for a host that takes no other refs"`
}

// Merge is the section merge.
type Merge struct {
	Via         string  `yaml:"via" json:"via,omitempty" jsonschema:"local, or pr for a target that takes only pull requests"`
	TestRetries Count   `yaml:"test_retries" json:"test_retries,omitempty" jsonschema:"how often a failing merge.test_command is run again"`
	Resolve     Resolve `yaml:"resolve" json:"resolve,omitempty" jsonschema:"how the files that a pattern matches are merged: structure, union, text, or {command: LINE}"`
}

// The values of merge.via.
const (
	ViaLocal   = "local"
	ViaRequest = "pr"
)

// Count is a number of times, which may be typed in quotes.
type Count uint

// UnmarshalYAML implements yaml.Unmarshaler.
func (c *Count) UnmarshalYAML(n *yaml.Node) error { return yamldoc.Unquoted(n).Decode((*uint)(c)) }

// Resolve is merge.resolve, a mapping from patterns to rules.
type Resolve resolve.Rules

// UnmarshalYAML implements yaml.Unmarshaler. It keeps the order of the keys.
func (r *Resolve) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: merge.resolve takes a line for each pattern, such as CHANGELOG.md: union", n.Line)
	}
	for i := 0; i < len(n.Content); i += 2 {
		key := n.Content[i]
		rule, err := readRule(key.Value, yamldoc.Get(n, key.Value))
		if err != nil {
			return fmt.Errorf("line %d: in merge.resolve, %w", key.Line, err)
		}
		*r = append(*r, rule)
	}
	return nil
}

func readRule(pattern string, value *yaml.Node) (resolve.Rule, error) {
	rule := resolve.Rule{Pattern: pattern, Command: yamldoc.Text(value, "command")}
	if rule.Command != "" {
		rule.Method = resolve.Command
		return rule, nil
	}
	rule.Method = resolve.Method(strings.ToLower(strings.TrimSpace(value.Value)))
	switch rule.Method {
	case resolve.Structure, resolve.Union, resolve.Text:
		return rule, nil
	}
	return rule, fmt.Errorf("the rule of %s must be structure, union, text, or {command: LINE}", pattern)
}
