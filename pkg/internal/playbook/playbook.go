// Package playbook holds the mission types, with their steps, prompts and
// templates. They are data: embedded here, and open to a project's own.
package playbook

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/internal/yamldoc"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
)

//go:embed prompts/* templates types
var builtIn embed.FS

const (
	// A project's own types and prompts are laid out as the embedded ones are.
	ownTypesDir   = project.Dir + "/mission-types"
	ownPromptsDir = project.Dir + "/prompts"
	typeFile      = "mission.yaml"
)

// Type is a kind of mission.
type Type struct {
	Name        string `yaml:"-"`
	Description string `yaml:"description"`
	Steps       []Step `yaml:"steps"`
	// Artifacts are the files that accept asks for.
	Artifacts []string `yaml:"artifacts"`
	// File is where the type is defined.
	File string `yaml:"-"`

	root string
}

// Step is one stage of a mission. Its prompt is prompts/<action>.md.
type Step struct {
	ID string `yaml:"id"`
	// Action is the ID unless it says otherwise.
	Action string  `yaml:"action"`
	Guards []Guard `yaml:"guards"`
}

// Guard is something that must hold before a step is left.
type Guard struct {
	// File must be in the mission's folder, and be more than its template.
	File string `yaml:"file"`
	// Rows is the least that File must have below its header.
	Rows int `yaml:"rows"`
	// Folder must hold a Markdown file, in the mission's folder or in the project.
	Folder string `yaml:"folder"`
	// Approval is the key of a decision that a person must approve, and Question is what they are asked.
	Approval string `yaml:"approval"`
	Question string `yaml:"question"`
	// Check names a built-in test.
	Check string `yaml:"check"`
}

// The built-in tests.
const (
	Finalized = "finalized"
	HandedIn  = "handed_in"
	Approved  = "approved"
	Accepted  = "accepted"
)

func (g Guard) valid() bool {
	return filepath.IsLocal(g.File+g.Folder) || g.Approval != "" || slices.Contains([]string{Finalized, HandedIn, Approved, Accepted}, g.Check)
}

// Checks reports whether one of the step's guards is the given test.
func (s Step) Checks(test string) bool {
	return slices.ContainsFunc(s.Guards, func(g Guard) bool { return g.Check == test })
}

// IsWork reports whether the step is spent on work packages.
func (s Step) IsWork() bool { return s.Checks(HandedIn) || s.Checks(Approved) }

// HasWork reports whether a mission of this type must have work packages.
func (t *Type) HasWork() bool { return slices.ContainsFunc(t.Steps, Step.IsWork) }

// After returns the id of the step that follows one, or "".
func (t *Type) After(id string) string {
	if i := slices.IndexFunc(t.Steps, func(s Step) bool { return s.ID == id }); i+1 < len(t.Steps) {
		return t.Steps[i+1].ID
	}
	return ""
}

// EditCommand returns the command that opens the type's definition.
func (t *Type) EditCommand() string { return project.EditCommand(t.File) }

// PromptFile returns where a project keeps its own prompt for an action of this type.
func (t *Type) PromptFile(action string) string {
	return filepath.Join(t.root, ownTypesDir, t.Name, "prompts", action+".md")
}

// Builtin returns a type that has no steps, and the prompts that all types share.
func Builtin(root, name string) *Type { return &Type{Name: name, root: root} }

// Load returns a mission type of the project in root.
func Load(root, name string) (*Type, error) {
	t := Builtin(root, name)
	file, data, err := t.find(typeFile)
	if err != nil {
		return nil, err
	}
	if data == nil {
		return nil, fault.New(fault.MissionTypeUnknown, "there is no mission type %q, only %s; a project adds its own in %s/NAME/%s",
			name, text.List(names(root)), ownTypesDir, typeFile).With(fault.Details{Candidates: names(root)}).Try("git kitty mission create --help")
	}
	t.File = file
	if err := yamldoc.Decode(file, data, t); err != nil {
		return nil, fault.From(err).Try(t.EditCommand())
	}
	for i := range t.Steps {
		step := &t.Steps[i]
		if step.Action == "" {
			step.Action = step.ID
		}
		if !plan.ValidSlug(step.ID) || !plan.ValidSlug(step.Action) || slices.IndexFunc(t.Steps, func(s Step) bool { return s.ID == step.ID }) < i {
			return nil, fault.InFile(fault.MissionTypeInvalid, file, 0, "step %d needs an id of its own, such as specify", i+1).Try(t.EditCommand())
		}
		if slices.ContainsFunc(step.Guards, func(g Guard) bool { return !g.valid() }) {
			return nil, fault.InFile(fault.MissionTypeInvalid, file, 0, "a guard of %s needs a file, a folder, an approval, or a check of %s, %s, %s or %s",
				step.ID, Finalized, HandedIn, Approved, Accepted).Try(t.EditCommand())
		}
	}
	return t, nil
}

// names lists the mission types of the project in root.
func names(root string) []string {
	embedded, _ := fs.ReadDir(builtIn, "types")
	own, _ := os.ReadDir(filepath.Join(root, ownTypesDir)) // most projects have none
	var all []string
	for _, e := range slices.Concat(embedded, own) {
		all = append(all, e.Name())
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// find returns the first there is of: the project's file for this type, the
// project's prompt for all types, ours for this type, and ours for all types.
func (t *Type) find(name string) (file string, data []byte, err error) {
	if !plan.ValidSlug(t.Name) || !filepath.IsLocal(name) {
		return "", nil, nil
	}
	own := []string{path.Join(ownTypesDir, t.Name, name)}
	if prompt, ok := strings.CutPrefix(name, "prompts/"); ok {
		own = append(own, path.Join(ownPromptsDir, prompt))
	}
	for _, name := range own {
		data, err := readOwn(t.root, name)
		if data != nil || err != nil {
			return filepath.Join(t.root, name), text.Normalize(data), err
		}
	}
	for _, file := range []string{path.Join("types", t.Name, name), name} {
		if data, err := builtIn.ReadFile(file); err == nil {
			return file, data, nil
		}
	}
	return "", nil, nil
}

// Template returns the starting text of one of the mission's files, or nil if the type has none.
func (t *Type) Template(name, title string) ([]byte, error) {
	if override, err := t.overrideOf(name); override != nil || err != nil {
		return override, err
	}
	return t.render(path.Join("templates", name), struct{ Title string }{text.Line(title)})
}

// Prompt returns the instructions for an action, or nil if there are none.
func (t *Type) Prompt(action string, data *Brief) ([]byte, error) {
	return t.render(path.Join("prompts", action+".md"), data)
}

// render fills in a template, which may be included by others.
func (t *Type) render(name string, data any, includers ...string) ([]byte, error) {
	if slices.Contains(includers, name) {
		return nil, fmt.Errorf("%s includes itself", name)
	}
	file, source, err := t.find(name)
	if err != nil || source == nil {
		return nil, err
	}
	var out bytes.Buffer
	tmpl, err := template.New(name).Funcs(template.FuncMap{
		"fence": fence, "quote": quote, "shell": text.Command, "line": text.Line, "join": strings.Join,
		"include": func(action string) (string, error) {
			part, err := t.render(path.Join("prompts", "_"+action+".md"), data, append(includers, name)...)
			return strings.TrimSpace(string(part)), err
		},
	}).Parse(string(source))
	if err == nil {
		err = tmpl.Execute(&out, data)
	}
	if err != nil {
		return nil, fault.InFile(fault.FileInvalid, file, 0, "%v", err).Try(project.EditCommand(file))
	}
	return append([]byte{}, out.Bytes()...), nil
}

// fence puts text in a code block that nothing in the text can close.
func fence(language, content string) string {
	mark := "```"
	for strings.Contains(content, mark) {
		mark += "`"
	}
	return mark + language + "\n" + strings.TrimRight(content, "\n") + "\n" + mark
}

func quote(s string) string { return "> " + strings.ReplaceAll(strings.TrimSpace(s), "\n", "\n> ") }
