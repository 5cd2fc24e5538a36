package playbook

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/internal/yamldoc"
	"github.com/git-kitty/git-kitty/pkg/project"
)

// Where Spec Kitty keeps a project's rules, and its own templates.
const (
	charterData       = project.Dir + "/charter/charter.yaml"
	templateOverrides = project.Dir + "/overrides/templates"
)

// readOwn returns nil for a file that the project lacks, or that a link leads out of it.
func readOwn(root, name string) ([]byte, error) {
	if files.Escapes(root, name) {
		return nil, nil
	}
	return files.ReadOptional(filepath.Join(root, name))
}

// specKittysRules returns those of its charter that bear on writing code.
func specKittysRules(root string) ([]string, error) {
	data, err := readOwn(root, charterData)
	if data == nil {
		return nil, err
	}
	var charter struct {
		Governance struct {
			Testing struct {
				Coverage     float64 `yaml:"min_coverage"`
				TestsFirst   bool    `yaml:"tdd_required"`
				Framework    string  `yaml:"framework"`
				TypeChecking string  `yaml:"type_checking"`
			}
			Quality struct{ Linting string }
		}
		Directives struct {
			Directives []struct{ Title, Description string }
		}
	}
	file := filepath.Join(root, charterData)
	if err := yamldoc.Decode(file, data, &charter); err != nil {
		return nil, fault.From(err).Try(project.EditCommand(file))
	}
	var rules []string
	add := func(isSet bool, rule string) {
		if isSet {
			rules = append(rules, text.Line(rule))
		}
	}
	testing, linting := charter.Governance.Testing, charter.Governance.Quality.Linting
	add(testing.TestsFirst, "Write the tests before the code.")
	add(testing.Framework != "", "Test with "+testing.Framework+".")
	add(testing.Coverage > 0, fmt.Sprintf("Keep test coverage at %g%% or more.", testing.Coverage))
	add(testing.TypeChecking != "", "Check types with "+testing.TypeChecking+".")
	add(linting != "", "Lint with "+linting+".")
	for _, directive := range charter.Directives.Directives {
		rule := cmp.Or(directive.Description, directive.Title)
		add(rule != "", rule)
	}
	return rules, nil
}

// overrideOf returns Spec Kitty's template for a document, or nil. It is plain Markdown, with nothing to fill in.
func (t *Type) overrideOf(name string) ([]byte, error) {
	if files.Exists(filepath.Join(t.root, ownTypesDir, t.Name, "templates", name)) {
		return nil, nil
	}
	data, err := readOwn(t.root, path.Join(templateOverrides, strings.TrimSuffix(name, ".md")+"-template.md"))
	if data == nil {
		return nil, err
	}
	return text.Normalize(data), nil
}
