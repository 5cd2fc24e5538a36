package charter

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/changeset"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/playbook"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/project"
)

const title = "# Project charter\n"

// GenerateRequest asks for the charter to be written from the interview.
type GenerateRequest struct {
	// Defaults takes the default answers, and needs no interview.
	Defaults bool
	// Force replaces a charter that is there, and saves it aside.
	Force bool
}

// Generated says where the charter is.
type Generated struct {
	Path    string   `json:"charter_path"`
	Written []string `json:"files_written"`
	fault.Notes
}

// Generate writes the charter. From then on it belongs to people, so one that is there is kept.
func Generate(p *project.Project, req GenerateRequest) (*Generated, error) {
	given, set := defaults(p), &changeset.Set{Root: p.Home()}
	old, err := set.Read(playbook.CharterFile)
	if err == nil && !req.Defaults {
		given, err = needAnswers(p.Home())
	}
	if err != nil {
		return nil, err
	}
	doc := []byte(title + "\nEach implementer and reviewer is given the list items of the sections on testing, quality and policy.\n")
	for _, q := range questions {
		if list := items(given[q.Key]); len(list) > 0 {
			doc = fmt.Appendf(doc, "\n## %s\n\n- %s\n", q.section, strings.Join(list, "\n- "))
		}
	}
	r := &Generated{Path: filepath.Join(p.Home(), playbook.CharterFile)}
	switch {
	case bytes.Equal(text.Normalize(old.Data), doc):
		return r, nil
	case old.Exists && !req.Force:
		r.Note(fault.Warn(fault.FileKept, "%s is yours, and is kept; to replace it, run: git kitty charter generate --force", r.Path))
		return r, nil
	case old.Exists:
		saved, err := set.SaveAside(playbook.CharterFile, old.Data)
		if err != nil {
			return nil, err
		}
		r.Note(fault.Warn(fault.FileSaved, "the earlier charter is saved as %s", saved))
	}
	if err := set.Write(playbook.CharterFile, doc); err != nil {
		return nil, err
	}
	r.Written = []string{playbook.CharterFile}
	return r, set.Apply()
}

// AddLessons puts rules in the charter's section of lessons, and returns those that it lacked.
func AddLessons(root string, lessons []string, dryRun bool) (added []string, err error) {
	const heading = "## Lessons"
	data, err := files.ReadOptional(filepath.Join(root, playbook.CharterFile))
	doc, list := cmp.Or(string(text.Normalize(data)), title), ""
	for _, lesson := range lessons {
		if item := "- " + text.Line(lesson) + "\n"; !strings.Contains(doc+"\n"+list, item) {
			added, list = append(added, lesson), list+item
		}
	}
	if err != nil || dryRun || added == nil {
		return added, err
	}
	before, after, found := strings.Cut(doc, "\n"+heading+"\n")
	if !found {
		before = strings.TrimRight(doc, "\n") + "\n"
	}
	doc = before + "\n" + heading + "\n\n" + list + strings.TrimPrefix(after, "\n")
	if bytes.Contains(data, []byte("\r\n")) {
		doc = strings.ReplaceAll(doc, "\n", "\r\n")
	}
	return added, files.Write(root, playbook.CharterFile, []byte(doc))
}

// Rules are what the prompts carry.
type Rules struct {
	Action string   `json:"action"`
	Rules  []string `json:"rules"`
	// Text is the rules as a prompt has them.
	Text string `json:"text"`
	// Mode tells Spec Kitty's prompts whether to apply Text.
	Mode string `json:"mode" jsonschema:"bootstrap, or missing if there are no rules"`
	fault.Notes
}

// Context returns the rules. They are the same for every action.
func Context(p *project.Project, action string) (*Rules, error) {
	rules, err := playbook.Rules(p.Home())
	if err != nil {
		return nil, err
	}
	prompt, err := playbook.Builtin(p.Home(), "any").Prompt("_rules", &playbook.Brief{Rules: rules})
	r := &Rules{Action: action, Rules: rules, Text: strings.TrimSpace(string(prompt)), Mode: "bootstrap"}
	if len(rules) == 0 {
		r.Mode = "missing"
	}
	return r, err
}

// State says how far the charter has got.
type State struct {
	Path        string     `json:"charter_path"`
	Interviewed bool       `json:"interviewed"`
	Exists      bool       `json:"charter_exists"`
	Rules       int        `json:"rule_count"`
	Synthesized []Artifact `json:"synthesized"`
	// Changed lists the synthesized files that are gone or edited.
	Changed   []string   `json:"changed_since_synthesis"`
	Questions []Question `json:"questions"`
	Next      string     `json:"next_command"`
	fault.Notes
}

// Status reports on the charter, which need not exist.
func Status(p *project.Project) (*State, error) {
	root := p.Home()
	rules, err := playbook.Rules(root)
	synthesized, manifestErr := readManifest(root)
	r := &State{
		Path: filepath.Join(root, playbook.CharterFile), Interviewed: files.Exists(filepath.Join(root, answersFile)),
		Rules: len(rules), Synthesized: synthesized, Questions: slices.Clone(questions),
	}
	for _, a := range synthesized {
		if data, _ := files.Read(filepath.Join(root, a.Path)); hash(data) != a.Hash { // what cannot be read has changed
			r.Changed = append(r.Changed, a.Path)
		}
	}
	if r.Exists = files.Exists(r.Path); !r.Exists {
		if r.Next = "git kitty charter interview"; r.Interviewed {
			r.Next = "git kitty charter generate"
		}
	}
	return r, cmp.Or(err, manifestErr)
}
