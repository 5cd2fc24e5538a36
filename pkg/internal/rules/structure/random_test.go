package structure

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"golang.org/x/mod/modfile"
)

// An object is a decoded manifest.
type object = map[string]any

// A generator makes up manifests of one format and reads them back, without
// the code under test.
type generator struct {
	format Format
	edit   func(r *rand.Rand, old object) object
	write  func(r *rand.Rand, o object) string
	decode func(t *testing.T, data []byte) any
}

func TestRandomJSONEdits(t *testing.T) {
	checkRandomEdits(t, generator{format: JSON, edit: editJSON, write: randomJSON, decode: decodeJSON})
}

func TestRandomGoModEdits(t *testing.T) {
	checkRandomEdits(t, generator{format: GoMod, edit: editGoMod, write: randomGoMod, decode: decodeGoMod})
}

func checkRandomEdits(t *testing.T, g generator) {
	const rounds = 1000
	clean := 0
	for seed := range uint64(rounds) {
		r := rand.New(rand.NewPCG(seed, 0))
		base := g.edit(r, g.edit(r, g.edit(r, object{})))
		ours, theirs := g.edit(r, base), g.edit(r, base)
		baseText, ourText, theirText := g.write(r, base), g.write(r, ours), g.write(r, theirs)
		check := func(what string, got []byte, holds bool) {
			if !holds {
				t.Fatalf("seed %d, %s:\n%s\nbase:\n%s\nours:\n%s\ntheirs:\n%s", seed, what, got, baseText, ourText, theirText)
			}
		}
		checkMeaning := func(what string, got []byte, want any) {
			check(what, got, describe(g.decode(t, got)) == describe(want))
		}

		unchanged := mustMerge(t, g.format, baseText, ourText, baseText).Merged
		check("theirs unchanged", unchanged, string(unchanged) == ourText)
		checkMeaning("ours unchanged", mustMerge(t, g.format, baseText, baseText, theirText).Merged, theirs)

		got := mustMerge(t, g.format, baseText, ourText, theirText)
		values := trio[any]{base: base, ours: ours, theirs: theirs}
		forOurs, forTheirs := referenceMerge(values, ourSide), referenceMerge(values, theirSide)
		wantClean := describe(forOurs) == describe(forTheirs)
		check("clashes", fmt.Append(nil, got.Clashes), wantClean == (len(got.Clashes) == 0))
		if wantClean {
			clean++
			checkMeaning("merged", got.Merged, forOurs)
			continue
		}
		checkMeaning("rest of the base", got.Rest.Base, referenceMerge(values, baseSide))
		checkMeaning("rest of ours", got.Rest.Ours, forOurs)
		checkMeaning("rest of theirs", got.Rest.Theirs, forTheirs)
	}
	if clean < rounds/10 || clean > rounds*9/10 {
		t.Errorf("%d of %d merges were clean, which leaves one outcome barely tested", clean, rounds)
	}
}

// referenceMerge merges decoded values, of which nil is a missing one.
func referenceMerge(v trio[any], favoured side) any {
	base, _ := v.base.(object)
	ours, oursIsObject := v.ours.(object)
	theirs, theirsIsObject := v.theirs.(object)
	switch {
	case oursIsObject && theirsIsObject:
		merged := object{}
		for _, o := range []object{ours, theirs} {
			for key := range o {
				merged[key] = referenceMerge(trio[any]{base: base[key], ours: ours[key], theirs: theirs[key]}, favoured)
			}
		}
		maps.DeleteFunc(merged, func(_ string, value any) bool { return value == nil })
		return merged
	case describe(v.ours) == describe(v.base):
		return v.theirs
	case describe(v.theirs) == describe(v.base), describe(v.theirs) == describe(v.ours):
		return v.ours
	default:
		return v.of(favoured)
	}
}

// describe prints a decoded value, leaving aside the order of arrays.
func describe(value any) string {
	var parts []string
	switch value := value.(type) {
	case object:
		for key, member := range value {
			parts = append(parts, key+":"+describe(member))
		}
	case []any:
		for _, element := range value {
			parts = append(parts, describe(element))
		}
	default:
		parts = append(parts, fmt.Sprint(value))
	}
	return fmt.Sprintf("%T%q", value, sorted(parts))
}

func pick[T any](r *rand.Rand, choices ...T) T {
	return choices[r.IntN(len(choices))]
}

func editJSON(r *rand.Rand, old object) object {
	edited := maps.Clone(old)
	for range r.IntN(4) {
		key := pick(r, "a", "b", "c", "d", "e", "")
		child, isObject := edited[key].(object)
		switch {
		case r.IntN(5) == 0:
			delete(edited, key)
		case isObject:
			edited[key] = editJSON(r, child)
		default:
			edited[key] = pick[any](r, 1.0, true, "x", "// y", []any{1.0, 1.0}, object{}, object{"a": "x"})
		}
	}
	return edited
}

func randomJSON(r *rand.Rand, o object) string {
	indent := pick(r, "  ", "    ", "\t")
	trailingComma := pick(r, "", ",")
	var write func(value any, margin string) string
	write = func(value any, margin string) string {
		members, isObject := value.(object)
		if !isObject || len(members) == 0 {
			text, _ := json.Marshal(value)
			return string(text)
		}
		space, closing := margin+indent, margin
		if r.IntN(4) == 0 {
			space, closing = " ", " "
		}
		text := "{"
		for i, key := range randomOrder(r, members) {
			// A key always has the same comments, or they would count as changes.
			if key == "b" {
				text += margin + indent + "// above" + margin + indent
			} else {
				text += space
			}
			text += fmt.Sprintf("%q: %s", key, write(members[key], margin+indent))
			if i < len(members)-1 || trailingComma != "" {
				text += ","
			}
			if key == "c" {
				text += " // beside" + margin
			}
		}
		return text + closing + "}"
	}
	return randomLineEnds(r, pick(r, "", "// head\n")+write(o, "\n")+"\n")
}

func randomOrder(r *rand.Rand, o object) []string {
	keys := slices.Sorted(maps.Keys(o))
	if r.IntN(4) == 0 {
		r.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	}
	return keys
}

func randomLineEnds(r *rand.Rand, text string) string {
	text = strings.TrimSuffix(text, pick(r, "", "\n"))
	return strings.ReplaceAll(text, "\n", pick(r, "\n", "\r\n"))
}

func decodeJSON(t *testing.T, data []byte) any {
	t.Helper()
	standard, err := hujson.Standardize([]byte(strings.TrimPrefix(string(data), byteOrderMark) + "\n"))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, data)
	}
	var value any
	err = json.Unmarshal(standard, &value)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, data)
	}
	return value
}

// editGoMod edits a map from module paths to versions.
func editGoMod(r *rand.Rand, old object) object {
	edited := maps.Clone(old)
	for range r.IntN(5) {
		path := pick(r, "a", "b", "c", "d", "indirect/a", "indirect/b")
		edited[path] = pick(r, "v1.0.0", "v1.1.0", "v1.2.0")
		if r.IntN(4) == 0 {
			delete(edited, path)
		}
	}
	return edited
}

func randomGoMod(r *rand.Rand, o object) string {
	text := "module m\n"
	paths := randomOrder(r, o)
	for len(paths) > 0 {
		size := 1 + r.IntN(len(paths))
		opening, prefix, closing := "require (\n", pick(r, "\t", "  "), ")\n"
		if r.IntN(3) == 0 {
			opening, prefix, closing = "", "require ", ""
		}
		text += pick(r, "", "\n", "\n// section\n") + opening
		for _, path := range paths[:size] {
			text += pick(r, "", "", "", "\n", "// about "+path+"\n")
			text += fmt.Sprintf("%s%s %s", prefix, path, o[path])
			if strings.HasPrefix(path, "indirect/") {
				text += " // indirect"
			}
			text += "\n"
		}
		text += closing
		paths = paths[size:]
	}
	return randomLineEnds(r, text)
}

func decodeGoMod(t *testing.T, data []byte) any {
	t.Helper()
	file, err := modfile.Parse("go.mod", data, nil)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, data)
	}
	versions := object{}
	for _, require := range file.Require {
		path := require.Mod.Path
		if versions[path] != nil || require.Indirect != strings.HasPrefix(path, "indirect/") {
			t.Fatalf("%s is repeated or wrongly marked in:\n%s", path, data)
		}
		versions[path] = require.Mod.Version
	}
	return versions
}
