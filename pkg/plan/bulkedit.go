package plan

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/internal/yamldoc"
	"github.com/git-kitty/git-kitty/pkg/ownership"
)

// SuggestsBulkEdit returns the phrases by which a spec reads like one change
// made in many places, or nil if it does not.
func SuggestsBulkEdit(spec []byte) []string {
	lower := strings.Join(strings.Fields(strings.ToLower(string(text.Decode(spec)))), " ")
	var found []string
	for _, phrase := range []string{
		"rename across", "bulk edit", "codemod", "find-and-replace", "find and replace", "replace everywhere",
		"terminology migration", "rename all occurrences", "replace all", "across the codebase",
	} {
		if strings.Contains(lower, phrase) {
			found = append(found, phrase)
		}
	}
	if found != nil {
		return found
	}
	for _, word := range regexp.MustCompile(`\b(?:rename|migrate|globally|sed|search and replace)\b`).FindAllString(lower, -1) {
		found = appendNew(found, word)
	}
	if len(found) < 2 { // one of these alone is ordinary talk
		return nil
	}
	return found
}

// PlansBulkEdit reports whether a work package is the one that plans a bulk
// edit: it owns the occurrence map, or a path in the mission's folder.
func (p *Plan) PlansBulkEdit(wp *WP) bool {
	folder := ownership.NewManifest(ownership.Literal(Dir(p.Slug)) + "/")
	return slices.ContainsFunc(ownership.NewManifest(p.localPatterns(wp.Owned)...), func(pattern ownership.Pattern) bool {
		_, inFolder := folder.Overlap(ownership.Manifest{pattern}, nil)
		return path.Base(pattern.String()) == OccurrenceMapFile || inFolder && entersSpecs(pattern)
	})
}

// OccurrenceMap says where a bulk edit may and may not reach.
type OccurrenceMap struct {
	actions    map[string]string
	exceptions []exception
	// allowed holds the moves and the structural targets.
	allowed ownership.Manifest
}

type exception struct {
	files  ownership.Manifest
	action string
}

const doNotChange = "do_not_change"

var (
	categories = strings.Fields("code_symbols import_paths filesystem_paths serialized_keys cli_commands user_facing_strings tests_fixtures logs_telemetry")
	actions    = []string{"rename", "manual_review", doNotChange, "rename_if_user_visible"}
)

// ParseOccurrenceMap reads and validates the map; data is nil if there is none.
// Its error lists every problem.
func ParseOccurrenceMap(file string, data []byte) (*OccurrenceMap, error) {
	var problems []fault.Problem
	refuse := func(at *yaml.Node, format string, args ...any) {
		problems = append(problems, fault.AsProblem(fault.InFile(fault.OccurrenceMapInvalid, file, at.Line, format, args...)))
	}
	root, err := yamldoc.Parse(file, data, 0)
	if data == nil {
		refuse(&yaml.Node{}, "is missing, and a mission with change_mode: bulk_edit needs it")
	} else if err != nil {
		problems = append(problems, fault.AsProblem(err))
		problems[0].Code = fault.OccurrenceMapInvalid
	}
	if problems != nil {
		return nil, fault.Join(problems)
	}
	oneOf := func(parent *yaml.Node, what, key string, values []string) string {
		value := yamldoc.Text(parent, key)
		if !slices.Contains(values, value) {
			refuse(cmp.Or(parent, root), "%s needs an %s, one of %s", what, key, text.List(values))
		}
		return value
	}
	target := yamldoc.Get(root, "target")
	if slices.Contains([]string{"", "TODO", "TBD", "FIXME", "XXX", "PLACEHOLDER"}, strings.ToUpper(yamldoc.Text(target, "term"))) {
		refuse(cmp.Or(target, root), "target.term must be the term that is being changed")
	}
	oneOf(target, "target", "operation", []string{"rename", "remove", "deprecate"})

	m := &OccurrenceMap{actions: map[string]string{}}
	for _, name := range categories {
		m.actions[name] = oneOf(yamldoc.Get(yamldoc.Get(root, "categories"), name), "the category "+name, "action", actions)
	}
	for _, e := range entries(root, "exceptions") {
		files := ownership.NewManifest(yamldoc.Text(e, "path"))
		if len(files) == 0 {
			refuse(e, "an exception needs a path")
		}
		// One that pins a single field cannot be judged by a file's name.
		if action := oneOf(e, "an exception", "action", actions); yamldoc.Text(e, "field_path") == "" {
			m.exceptions = append(m.exceptions, exception{files, action})
		}
	}
	for _, e := range append(entries(root, "moves"), entries(root, "structural_targets")...) {
		paths := []string{yamldoc.Text(e, "to"), yamldoc.Text(e, "path"), yamldoc.Text(e, "from")}
		for _, from := range entries(e, "from") {
			paths = append(paths, from.Value)
		}
		m.allowed = append(m.allowed, ownership.NewManifest(paths...)...)
	}
	if problems != nil {
		return nil, fault.Join(problems)
	}
	return m, nil
}

func entries(parent *yaml.Node, key string) []*yaml.Node {
	if n := yamldoc.Get(parent, key); n != nil && n.Kind == yaml.SequenceNode {
		return n.Content
	}
	return nil
}

// Forbids says why the map does not let a path change, or returns "".
func (m *OccurrenceMap) Forbids(file string) string {
	for _, e := range m.exceptions {
		if e.files.Owns(file) {
			if e.action == doNotChange {
				return "an exception marks it " + doNotChange
			}
			return ""
		}
	}
	switch category := categorize(file); {
	case m.allowed.Owns(file), InSpecs(file):
		return ""
	case category == "":
		return "it is in no category, and no exception names it"
	case m.actions[category] == doNotChange:
		return "its category " + category + " is marked " + doNotChange
	}
	return ""
}

// categorize guesses a file's category from its path.
func categorize(file string) string {
	ext := strings.ToLower(path.Ext(file))
	inFolder := func(names ...string) bool {
		return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(dir string) bool { return slices.Contains(names, dir) })
	}
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	switch {
	case inFolder("test", "tests", "testdata", "fixtures", "__tests__"), strings.HasPrefix(stem, "test_"),
		strings.HasSuffix(stem, "_test"), strings.HasSuffix(stem, ".test"), strings.HasSuffix(stem, ".spec"):
		return "tests_fixtures"
	case inFolder("cli", "cmd", "commands", "bin"):
		return "cli_commands"
	case slices.Contains(proseExtensions, ext), inFolder("docs"):
		return "user_facing_strings"
	case slices.Contains(strings.Fields(".json .yaml .yml .toml .ini .cfg .xml .env"), ext):
		return "serialized_keys"
	case slices.Contains(codeExtensions, ext):
		return "code_symbols"
	}
	return ""
}
