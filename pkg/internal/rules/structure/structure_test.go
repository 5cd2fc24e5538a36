package structure

import (
	"slices"
	"strings"
	"testing"
)

// A mergeCase expects either a merged file, or clashes and perhaps their rest.
type mergeCase struct {
	name               string
	base, ours, theirs string
	want               string
	clashes            []string
	rest               trio[string]
}

func versionsOf(base, ours, theirs string) Versions {
	return Versions{Base: []byte(base), Ours: []byte(ours), Theirs: []byte(theirs)}
}

func mustMerge(t *testing.T, format Format, base, ours, theirs string) Outcome {
	t.Helper()
	outcome, err := Merge(format, versionsOf(base, ours, theirs))
	if err != nil {
		t.Fatalf("%v\nbase:\n%s\nours:\n%s\ntheirs:\n%s", err, base, ours, theirs)
	}
	return outcome
}

func sorted(names []string) []string {
	return slices.Sorted(slices.Values(names))
}

func runMergeCases(t *testing.T, format Format, cases []mergeCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			got := mustMerge(t, format, c.base, c.ours, c.theirs)
			if !slices.Equal(got.Clashes, c.clashes) {
				t.Fatalf("clashes = %q, want %q", got.Clashes, c.clashes)
			}
			if string(got.Merged) != c.want {
				t.Errorf("merged:\n%q\nwant:\n%q", got.Merged, c.want)
			}
			rest := trio[string]{base: string(got.Rest.Base), ours: string(got.Rest.Ours), theirs: string(got.Rest.Theirs)}
			if c.rest.ours != "" && rest != c.rest {
				t.Errorf("rest:\n%q\nwant:\n%q", rest, c.rest)
			}

			swapped := mustMerge(t, format, c.base, c.theirs, c.ours)
			if !slices.Equal(sorted(swapped.Clashes), sorted(c.clashes)) {
				t.Errorf("with the sides swapped, clashes = %q", swapped.Clashes)
			}
			if len(c.clashes) == 0 && !sameButForArrayOrder(t, format, swapped.Merged, got.Merged) {
				t.Errorf("with the sides swapped, merged:\n%s", swapped.Merged)
			}
		})
	}
}

func sameButForArrayOrder(t *testing.T, format Format, a, b []byte) bool {
	if format == GoMod {
		return Same(format, a, b)
	}
	return describe(decodeJSON(t, a)) == describe(decodeJSON(t, b))
}

func TestMergeSaysWhichVersionItCannotRead(t *testing.T) {
	const module = "module m\n"
	for _, c := range []struct {
		format   Format
		versions Versions
		want     string
	}{
		{JSON, versionsOf(`{`, `{}`, `{}`), "read the base version"},
		{JSON, versionsOf(`{}`, ``, `{}`), "read our version"},
		{JSON, versionsOf(`{}`, `{}`, `[{"a":1,"\u0061":2}]`), `read their version: duplicate key "a"`},
		{GoMod, versionsOf(module, module, module+"future x\n"), "unknown directive: future"},
		{GoMod, versionsOf(module, module+"future (\n\tx\n)\n", module), "unknown block type: future"},
		{GoMod, versionsOf(module, module+"require a v1.0.0\nrequire a v1.1.0\n", module), "read our version: duplicate require a"},
		{0, Versions{}, "unknown format"},
	} {
		_, err := Merge(c.format, c.versions)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("error = %v, want %q", err, c.want)
		}
	}
}

func TestSame(t *testing.T) {
	for _, c := range []struct {
		format Format
		a, b   string
		want   bool
	}{
		{JSON, `{"a":1,"b":["x"]}`, "\uFEFF{\"b\": [\"\\u0078\"], \"a\": 1,} // end", true},
		{JSON, `[1,2]`, `[2,1]`, false},
		{JSON, `["1"]`, `[1]`, false},
		{JSON, `{}`, `[]`, false},
		{JSON, `9007199254740992`, `9007199254740993`, false},
		{JSON, `"\ud800"`, `"\ud801"`, false},
		{JSON, `{"a":1,"a":1}`, `{"a":1,"a":1}`, false},
		{JSON, `{`, `{`, false},
		{GoMod, "require b v1.0.0\nrequire \"a\" v1.0.0 // why", "require (\n\ta v1.0.0\n\tb v1.0.0\n)\n", true},
		{GoMod, "require a v1.0.0\n", "require a v1.0.0 // indirect\n", false},
		{GoMod, "require a v1.0.0\n", "require a v1.0.0\nrequire a v1.0.0\n", false},
		{GoMod, "replace a => ./a\n", "replace a => ./b\n", false},
		{0, "", "", false},
	} {
		got := Same(c.format, []byte(c.a), []byte(c.b))
		if got != c.want {
			t.Errorf("Same(%q, %q) = %v", c.a, c.b, got)
		}
	}
}
