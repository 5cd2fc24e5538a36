package charter

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/changeset"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/playbook"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/internal/yamldoc"
	"github.com/git-kitty/git-kitty/pkg/project"
)

const (
	generatedDir = dir + "/generated"
	manifestFile = dir + "/synthesis-manifest.yaml"
	// Fixture is the adapter that derives directives from the interview. The other, generated, takes what an agent wrote.
	Fixture = "fixture"
)

// kinds gives, by folder, the form of a file's name and the key that says what it is for.
var kinds = map[string]struct {
	name         *regexp.Regexp
	example, key string
}{
	"directives":  {regexp.MustCompile(`^\d{3}-[a-z0-9-]+\.directive\.yaml$`), "001-name.directive.yaml", "intent"},
	"tactics":     {regexp.MustCompile(`^[a-z0-9-]+\.tactic\.yaml$`), "name.tactic.yaml", "steps"},
	"styleguides": {regexp.MustCompile(`^[a-z0-9-]+\.styleguide\.yaml$`), "name.styleguide.yaml", "principles"},
}

// Artifact is a file of doctrine.
type Artifact struct {
	Kind string `json:"kind" yaml:"kind"`
	Path string `json:"path" yaml:"path"`
	Hash string `json:"content_hash" yaml:"content_hash"`
}

func hash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(text.Normalize(data))) }

func readManifest(root string) ([]Artifact, error) {
	var manifest struct{ Artifacts []Artifact }
	file := filepath.Join(root, manifestFile)
	data, err := files.ReadOptional(file)
	if err = cmp.Or(err, yamldoc.Decode(file, data, &manifest)); err != nil {
		return nil, fault.From(err).Try(project.EditCommand(file))
	}
	return slices.DeleteFunc(manifest.Artifacts, func(a Artifact) bool {
		return !strings.HasPrefix(path.Clean(a.Path), playbook.DoctrineDir+"/")
	}), nil
}

// Synthesis is the doctrine that was promoted, or would be.
type Synthesis struct {
	Adapter   string     `json:"adapter"`
	DryRun    bool       `json:"dry_run"`
	Artifacts []Artifact `json:"written_artifacts"`
	fault.Notes
}

// Synthesize validates doctrine and promotes it, all of it or none. What an
// earlier synthesis promoted and this one does not is removed, unless it was edited.
func Synthesize(p *project.Project, adapter string, dryRun bool) (*Synthesis, error) {
	gather := generated
	if adapter == Fixture {
		gather = derived
	}
	set := &changeset.Set{Root: p.Home()}
	content, err := gather(set.Root)
	earlier, manifestErr := readManifest(set.Root)
	if err := cmp.Or(err, manifestErr); err != nil {
		return nil, err
	}
	r := &Synthesis{Adapter: adapter, DryRun: dryRun}
	if len(content) == 0 && adapter != Fixture {
		r.Note(fault.Warn(fault.DoctrineInvalid, "%s holds no doctrine, so nothing changes; have an agent write some, or run: git kitty charter synthesize --adapter fixture", generatedDir))
		return r, nil
	}
	for _, name := range slices.Sorted(maps.Keys(content)) {
		a := Artifact{strings.TrimSuffix(path.Dir(name), "s"), path.Join(playbook.DoctrineDir, name), hash(content[name])}
		if r.Artifacts = append(r.Artifacts, a); err == nil {
			err = promote(set, a, content[name], earlier)
		}
	}
	for _, a := range earlier {
		old, _ := set.Read(a.Path) // what cannot be read is left
		if err == nil && content[strings.TrimPrefix(a.Path, playbook.DoctrineDir+"/")] == nil && hash(old.Data) == a.Hash {
			err = set.Remove(a.Path)
		}
	}
	manifest := struct {
		Adapter   string     `yaml:"adapter_id"`
		Artifacts []Artifact `yaml:"artifacts"`
	}{adapter, r.Artifacts}
	if err = cmp.Or(err, set.Write(manifestFile, yamldoc.Encode(manifest))); err != nil || dryRun {
		return r, err
	}
	r.Note(set.Noted()...)
	return r, set.Apply()
}

func promote(set *changeset.Set, a Artifact, data []byte, earlier []Artifact) error {
	old, err := set.Read(a.Path)
	if was := (Artifact{a.Kind, a.Path, hash(old.Data)}); err == nil && old.Exists && was != a && !slices.Contains(earlier, was) {
		var saved string
		saved, err = set.SaveAside(a.Path, old.Data)
		set.Note(fault.Warn(fault.FileSaved, "%s had been edited, and is saved as %s", a.Path, saved))
	}
	return cmp.Or(err, set.Write(a.Path, data))
}

// derived makes a directive of each answer that is a rule.
func derived(root string) (map[string][]byte, error) {
	given, err := needAnswers(root)
	content := map[string][]byte{}
	for _, q := range questions[2:] { // the first two describe the project
		for _, rule := range items(given[q.Key]) {
			n := len(content) + 1
			content[fmt.Sprintf("directives/%03d-%s.directive.yaml", n, text.Kebab(q.Key))] = yamldoc.Encode(struct{ ID, Title, Intent string }{fmt.Sprintf("PROJECT_%03d", n), q.section, rule})
		}
	}
	return content, err
}

// generated reads what an agent wrote, and reports every problem in it at once.
func generated(root string) (map[string][]byte, error) {
	names, _ := fs.Glob(os.DirFS(filepath.Join(root, generatedDir)), "*/[^.]*") // the pattern is well formed
	if files.Escapes(root, generatedDir) {
		return nil, fault.InFile(fault.DoctrineInvalid, filepath.Join(root, generatedDir), 0,
			"is a link that leads out of the project; remove it, or derive doctrine from the interview").Try("git kitty charter synthesize --adapter fixture")
	}
	content, ids := map[string][]byte{}, map[string]string{}
	var problems []fault.Problem
	for _, name := range names {
		file := filepath.Join(root, generatedDir, name)
		data, err := files.Read(file)
		if content[name] = data; files.Escapes(root, path.Join(generatedDir, name)) {
			err = fault.InFile(fault.PathUnsafe, file, 0, "is a link that leads out of the project")
		}
		if err = cmp.Or(err, validate(file, data, ids)); err != nil {
			problems = append(problems, fault.AsProblem(fault.From(err).Try(project.EditCommand(file))))
		}
	}
	if problems != nil {
		return nil, fault.Join(problems)
	}
	return content, nil
}

func validate(file string, data []byte, ids map[string]string) error {
	kind, known := kinds[filepath.Base(filepath.Dir(file))]
	doc, err := yamldoc.Parse(file, data, 0)
	if err != nil {
		return err
	}
	var problem string
	id := yamldoc.Text(doc, "id")
	switch body := cmp.Or(yamldoc.Get(doc, kind.key), yamldoc.Get(doc, "purpose")); {
	case !known:
		problem = "is not in one of " + text.List(slices.Sorted(maps.Keys(kinds)))
	case !kind.name.MatchString(filepath.Base(file)):
		problem = "must be named like " + kind.example
	case id == "", yamldoc.Text(doc, "title")+yamldoc.Text(doc, "name") == "", body == nil, body.Value == "" && len(body.Content) == 0:
		problem = "needs the keys id, title and " + kind.key
	case ids[id] != "":
		problem = "has the id of " + ids[id]
	default:
		ids[id] = filepath.Base(file)
		return nil
	}
	return fault.InFile(fault.DoctrineInvalid, file, 0, "%s", problem)
}
