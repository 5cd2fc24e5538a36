package plan

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/ident"
	"github.com/git-kitty/git-kitty/pkg/internal/yamldoc"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// declared holds the lists that a WP file, wps.yaml and tasks.md can each give.
type declared struct {
	Dependencies yamldoc.List `yaml:"dependencies"`
	Owned        yamldoc.List `yaml:"owned_files"`
	Shared       yamldoc.List `yaml:"shared_files"`
	Subtasks     yamldoc.List `yaml:"subtasks"`
	Requirements yamldoc.List `yaml:"requirement_refs"`
}

// wpFile is a work package's file, as written.
type wpFile struct {
	declared
	name string
	page *yamldoc.Page
	keys *yaml.Node
	code status.Code
}

var (
	codeInName = regexp.MustCompile(`(?i)^WP[-_ ]?\d+`)
	heading    = regexp.MustCompile(`(?m)^# +(?:Work Package(?: Prompt)?:? *)?(?:WP-?\d+ *[-–—:]? *)?(.*?)\s*$`)
)

// CodeOf returns the code of the work package in a file, given its frontmatter,
// which may be nil. It returns "" if the file is no work package.
func CodeOf(name string, frontmatter *yaml.Node) status.Code {
	for _, s := range []string{
		yamldoc.Text(frontmatter, "work_package_id"), yamldoc.Text(frontmatter, "wp_code"), codeInName.FindString(path.Base(name)),
	} {
		if code, ok := status.ParseCode(s); ok {
			return code
		}
	}
	return ""
}

// parseWPFile reads as much of a file as it can, whatever error it returns.
func parseWPFile(file, name string, data []byte) (*wpFile, error) {
	f := &wpFile{name: name}
	var err error
	if f.page, err = yamldoc.SplitPage(file, data); err == nil {
		f.keys, err = f.page.Frontmatter()
	}
	f.code = CodeOf(name, f.keys)
	if err != nil {
		return f, err
	}
	if f.code == "" && yamldoc.Get(f.keys, "work_package_id") != nil {
		return f, fault.InFile(fault.FileInvalid, file, f.line("work_package_id"), "work_package_id must be a code such as WP01")
	}
	return f, yamldoc.DecodeNode(file, f.keys, &f.declared)
}

func (f *wpFile) text(key string) string { return yamldoc.Text(f.keys, key) }

// line returns the line of a key's value, or the file's first.
func (f *wpFile) line(key string) int {
	if n := yamldoc.Get(f.keys, key); n != nil {
		return n.Line
	}
	return 1
}

func (f *wpFile) id() status.ID {
	if id := strings.ToUpper(f.text("wp_id")); ident.Valid(id) {
		return status.ID(id)
	}
	return ""
}

func (f *wpFile) title() string {
	if title := cmp.Or(f.text("title"), f.text("work_package_title")); title != "" {
		return title
	}
	if m := heading.FindSubmatch(f.page.Body); m != nil {
		return string(m[1])
	}
	return ""
}

// Identify returns the code and the stored id of the work package in a file.
func Identify(name string, data []byte) (status.Code, status.ID) {
	f, _ := parseWPFile(name, name, data)
	return f.code, f.id()
}

// Body returns a work package's file without its frontmatter.
func Body(data []byte) string {
	page, _ := yamldoc.SplitPage("", data) // unclosed frontmatter is all body
	return strings.TrimSpace(string(page.Body))
}

// DeriveID returns the id of a work package that has none of its own yet.
func DeriveID(missionID string, code status.Code) status.ID {
	return status.ID(ident.Derive("work package", missionID, string(code)))
}

// intends reports whether the file's create_intent announces a path.
func (f *wpFile) intends(path string) bool {
	var intent yamldoc.List
	n := yamldoc.Get(f.keys, "create_intent")
	return n != nil && n.Decode(&intent) == nil && slices.Contains(intent.Strings(), path)
}
