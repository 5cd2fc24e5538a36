package test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/git-kitty/git-kitty/pkg/cli"
	"github.com/git-kitty/git-kitty/test/manual"
)

// current holds the files that a pattern matches to what is generated, or with -update, rewrites them.
func current(t *testing.T, pattern string, want map[string]string) {
	t.Helper()
	dir := filepath.Dir(pattern)
	committed, _ := filepath.Glob(pattern)
	for _, path := range committed {
		if _, wanted := want[filepath.Base(path)]; !wanted {
			t.Errorf("%s describes nothing that exists; if it was released, that breaks somebody", path)
		}
	}
	for name, content := range want {
		path := filepath.Join(dir, name)
		if old, _ := os.ReadFile(path); string(old) == content {
			continue
		}
		if !*update {
			t.Errorf("%s is out of date; run make docs", path)
		} else if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Error(err)
		}
	}
}

func TestGeneratedManual(t *testing.T) {
	t.Parallel()
	current(t, "../docs/man/*.1", manual.ManPages(cli.Reference()))
	current(t, "../docs/commands.md", map[string]string{"commands.md": manual.Markdown(cli.Reference())})

	codes, err := manual.Errors("../pkg/fault/codes.go")
	if err != nil {
		t.Fatal(err)
	}
	current(t, "../docs/errors.md", map[string]string{"errors.md": codes})
}

// A schema may only grow. Even -update does not write one that would break a reader.
func TestGeneratedSchemas(t *testing.T) {
	t.Parallel()
	want := map[string]string{}
	for _, name := range cli.SchemaNames() {
		data, err := cli.Schema(name)
		equal(t, "the error of "+name, err, nil)
		want[name+".json"] = string(data)
		if committed, err := os.ReadFile("../docs/schemas/" + name + ".json"); err == nil {
			equal(t, "what breaks in "+name, breakage(t, committed, data), "")
		}
	}
	current(t, "../docs/schemas/*.json", want)
}

func TestBreakageIsRecognised(t *testing.T) {
	t.Parallel()
	const old = `{"type": "object", "required": ["a"], "properties": {"a": {"type": "array", "items": {"type": "string"}}}}`
	for change, want := range map[[2]string]string{
		{`{"a":`, `{"b": {}, "a":`}:       "",
		{`{"a":`, `{"b":`}:                ".a is gone",
		{`["a"]`, `[]`}:                   ".a may now be missing",
		{`"string"`, `["string","null"]`}: ".a[] has another type",
	} {
		equal(t, change[1], breakage(t, []byte(old), []byte(strings.Replace(old, change[0], change[1], 1))), want)
	}
}

func breakage(t *testing.T, before, after []byte) string {
	t.Helper()
	var old, now jsonschema.Schema
	equal(t, "the error in the old schema", json.Unmarshal(before, &old), nil)
	equal(t, "the error in the new schema", json.Unmarshal(after, &now), nil)
	return strings.Join(breaks("", &old, &now), "; ")
}

func breaks(at string, old, now *jsonschema.Schema) (found []string) {
	switch {
	case old == nil:
		return nil
	case now == nil:
		return []string{at + " is gone"}
	case old.Type != now.Type || !reflect.DeepEqual(old.Types, now.Types) || len(old.AnyOf) > len(now.AnyOf):
		return []string{at + " has another type"}
	}
	for key, property := range old.Properties {
		found = append(found, breaks(at+"."+key, property, now.Properties[key])...)
		if slices.Contains(old.Required, key) && !slices.Contains(now.Required, key) {
			found = append(found, at+"."+key+" may now be missing")
		}
	}
	for i, alternative := range old.AnyOf {
		found = append(found, breaks(fmt.Sprintf("%s|%d", at, i), alternative, now.AnyOf[i])...)
	}
	return slices.Concat(found, breaks(at+"[]", old.Items, now.Items), breaks(at+".*", old.AdditionalProperties, now.AdditionalProperties))
}
