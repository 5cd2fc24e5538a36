package project

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/wording"
	"github.com/git-kitty/git-kitty/pkg/internal/settings"
	"github.com/git-kitty/git-kitty/pkg/internal/subtree"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/internal/yamldoc"
	"github.com/git-kitty/git-kitty/pkg/ownership"
)

// Config is .kittify/config.yaml. Keys that are not here are Spec Kitty's, and are left alone.
type Config struct {
	Project struct {
		UUID string `yaml:"uuid" json:"uuid,omitempty"`
	} `yaml:"project" json:"project,omitzero"`
	Agents struct {
		Available Strings `yaml:"available" json:"available,omitempty"`
	} `yaml:"agents" json:"agents,omitzero"`
	Ownership struct {
		Enforce string  `yaml:"enforce" json:"enforce,omitempty" jsonschema:"block, warn or off"`
		Shared  Strings `yaml:"shared" json:"shared,omitempty" jsonschema:"files that any work package may touch"`
	} `yaml:"ownership" json:"ownership,omitzero"`
	Review struct {
		Independent bool `yaml:"independent" json:"independent,omitempty" jsonschema:"refuse an approval by the work's own author"`
	} `yaml:"review" json:"review,omitzero"`
	Workspace struct {
		SetupCommand string  `yaml:"setup_command" json:"setup_command,omitempty"`
		StaleMinutes Minutes `yaml:"stale_minutes" json:"stale_minutes,omitempty"`
	} `yaml:"workspace" json:"workspace,omitzero"`
	Merge struct {
		Strategy    string  `yaml:"strategy" json:"strategy,omitempty" jsonschema:"merge, squash or rebase"`
		TestCommand string  `yaml:"test_command" json:"test_command,omitempty"`
		TestMinutes Minutes `yaml:"test_timeout_minutes" json:"test_timeout_minutes,omitempty"`
	} `yaml:"merge" json:"merge,omitzero"`
	Sync struct {
		Remote string `yaml:"remote" json:"remote,omitempty"`
		Online bool   `yaml:"online" json:"online,omitempty" jsonschema:"make each claim a push that only one clone can win"`
	} `yaml:"sync" json:"sync,omitzero"`
	Run struct {
		Implementer string  `yaml:"implementer" json:"implementer,omitempty"`
		Reviewer    string  `yaml:"reviewer" json:"reviewer,omitempty"`
		Jobs        int     `yaml:"jobs" json:"jobs,omitempty"`
		Rounds      int     `yaml:"rounds" json:"rounds,omitempty"`
		Minutes     Minutes `yaml:"timeout_minutes" json:"timeout_minutes,omitempty"`
	} `yaml:"run" json:"run,omitzero"`

	// Extra has more keys of those sections.
	Extra settings.Extra `yaml:"-" json:"-"`
}

// The values of ownership.enforce.
const (
	EnforceBlock = "block"
	EnforceWarn  = "warn"
	EnforceOff   = "off"
)

// Minutes is a length of time, and may be a fraction.
type Minutes float64

// Duration converts it.
func (m Minutes) Duration() time.Duration { return time.Duration(float64(m) * float64(time.Minute)) }

// UnmarshalYAML implements yaml.Unmarshaler. A number may be in quotes.
func (m *Minutes) UnmarshalYAML(n *yaml.Node) error {
	return yamldoc.Unquoted(n).Decode((*float64)(m))
}

// Strings is a list that may also be typed as one string.
type Strings []string

// UnmarshalYAML implements yaml.Unmarshaler.
func (s *Strings) UnmarshalYAML(n *yaml.Node) error {
	var list yamldoc.List
	err := list.UnmarshalYAML(n)
	*s = append(Strings(nil), list.Strings()...)
	return err
}

// ParseConfig reads a config, and fills in the defaults; data may be nil.
func ParseConfig(file string, data []byte) (Config, []fault.Warning, error) {
	return parseConfig("", file, data)
}

// ParseConfig reads a config of this project, whose patterns it gives from the top of the repository.
func (p *Project) ParseConfig(file string, data []byte) (Config, []fault.Warning, error) {
	return parseConfig(p.Prefix, file, data)
}

func parseConfig(prefix subtree.Prefix, file string, data []byte) (Config, []fault.Warning, error) {
	var c Config
	c.Workspace.StaleMinutes, c.Merge.TestMinutes = 10, 30
	c.Run.Jobs, c.Run.Rounds, c.Run.Minutes = 4, 3, 60
	root, err := yamldoc.Parse(file, data, 0)
	if err == nil {
		err = yamldoc.DecodeNode(file, root, &c)
	}
	if err == nil {
		err = yamldoc.DecodeNode(file, root, &c.Extra)
	}
	if err != nil {
		return c, nil, err
	}
	c.Sync.Remote = cmp.Or(c.Sync.Remote, defaultRemote)
	choose := func(value *string, section, key string, choices ...string) error {
		if *value = cmp.Or(strings.ToLower(strings.TrimSpace(*value)), choices[0]); slices.Contains(choices, *value) {
			return nil
		}
		line := cmp.Or(yamldoc.Get(yamldoc.Get(root, section), key), root).Line
		return fault.InFile(fault.FileInvalid, file, line, "%s.%s is %q; it must be one of %s", section, key, *value, text.List(choices))
	}
	if err := c.placePatterns(prefix, file, root); err != nil {
		return c, nil, err
	}
	if err := checkTemplates(file, yamldoc.Get(root, "commit"), c.Extra.Commit); err != nil {
		return c, nil, err
	}
	return c, misspelled(file, root, reflect.TypeOf(c), reflect.TypeOf(c.Extra)), cmp.Or(
		choose(&c.Ownership.Enforce, "ownership", "enforce", EnforceBlock, EnforceWarn, EnforceOff),
		choose(&c.Extra.Merge.Via, "merge", "via", settings.ViaLocal, settings.ViaRequest),
		choose(&c.Merge.Strategy, "merge", "strategy", "merge", "squash", "rebase"))
}

// placePatterns checks the config's patterns, and makes them start at the top of the repository.
func (c *Config) placePatterns(prefix subtree.Prefix, file string, root *yaml.Node) error {
	for i, typed := range c.Ownership.Shared {
		c.Ownership.Shared[i] = prefix.Pattern(typed)
		if _, err := ownership.Parse(c.Ownership.Shared[i]); err != nil {
			return fault.InFile(fault.FileInvalid, file, cmp.Or(yamldoc.Get(root, "ownership"), root).Line, "the shared pattern %q %v", typed, err)
		}
	}
	for i, rule := range c.Extra.Merge.Resolve {
		c.Extra.Merge.Resolve[i].Pattern = prefix.Pattern(rule.Pattern)
		if _, err := ownership.Parse(c.Extra.Merge.Resolve[i].Pattern); err != nil {
			at := cmp.Or(yamldoc.Get(yamldoc.Get(yamldoc.Get(root, "merge"), "resolve"), rule.Pattern), root)
			return fault.InFile(fault.FileInvalid, file, at.Line, "in merge.resolve, the pattern %q %v", rule.Pattern, err)
		}
	}
	return nil
}

func checkTemplates(file string, section *yaml.Node, commit settings.Commit) error {
	for key, template := range map[string]wording.Template{"template": commit.Template, "merge_template": commit.MergeTemplate} {
		if err := template.Check(); err != nil {
			return fault.InFile(fault.FileInvalid, file, cmp.Or(yamldoc.Get(section, key), section).Line, "commit.%s %v", key, err)
		}
	}
	return nil
}

// misspelled warns of keys that are nearly ours, since a slip would silently turn a rule off.
func misspelled(file string, mapping *yaml.Node, shapes ...reflect.Type) []fault.Warning {
	var known []string
	sections := map[string][]reflect.Type{}
	for _, shape := range shapes {
		for field := range shape.Fields() {
			key := field.Tag.Get("yaml")
			if key == "-" {
				continue
			}
			if !slices.Contains(known, key) {
				known = append(known, key)
			}
			if field.Type.Kind() == reflect.Struct {
				sections[key] = append(sections[key], field.Type)
			}
		}
	}
	var warnings []fault.Warning
	for _, key := range known {
		if section := yamldoc.Get(mapping, key); section != nil && sections[key] != nil {
			warnings = append(warnings, misspelled(file, section, sections[key]...)...)
		}
	}
	for i := 0; i < len(mapping.Content); i += 2 {
		key := mapping.Content[i]
		if meant := text.Nearest(key.Value, known); meant != "" && meant != key.Value {
			warnings = append(warnings, fault.Warn(fault.KeyIgnored, "%s:%d: the key %s has no effect; did you mean %s?", file, key.Line, key.Value, meant))
		}
	}
	return warnings
}

// EditCommand returns the command that opens a file in the user's editor.
func EditCommand(file string) string { return `"${EDITOR:-vi}" ` + text.Command(file) }
