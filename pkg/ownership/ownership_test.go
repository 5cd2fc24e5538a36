package ownership_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/git-kitty/git-kitty/pkg/ownership"
)

func parse(t *testing.T, text string) ownership.Pattern {
	t.Helper()
	p, err := ownership.Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return p
}

func TestMatch(t *testing.T) {
	for pattern, paths := range map[string]string{
		"src/*":             "src/a !src/a/b !src",
		"src/**":            "src/a src/a/b src/.x !src !srcs/a",
		"src/":              "src/a/b !src",
		"src":               "src src/a/b !src.go !Src/a",
		`.\src\a`:           "src/a src/a/b",
		"**/*.go":           "a.go x/y/a.go !a.go/b",
		"a/**/b":            "a/b a/x/y/b !a/xb",
		"f?.[ch]":           "f1.c fé.h !f.c !f1.o",
		"[!a-c]x":           "dx !bx",
		"{a,b/{c,d}}/*":     "a/1 b/d/1 !b/1",
		"{a}":               "{a} !a",
		"app/[id]/page.tsx": "app/[id]/page.tsx app/i/page.tsx !app/id/page.tsx",
		"src/[ab].go":       "src/a.go src/b.go src/[ab].go !src/c.go",
		"src/[ba].go":       "src/a.go src/b.go src/[ba].go !src/c.go",
		"app/[[lang]]/**":   "app/[[lang]]/x !app/l]/x",
		"app/[...all]/**":   "app/[...all]/x !app/a/x",
		`a/\[b\]`:           "a/[b] !a/b",
		"caf\u00e9":         "cafe\u0301",
	} {
		for path := range strings.FieldsSeq(paths) {
			if bare, negated := strings.CutPrefix(path, "!"); parse(t, pattern).Match(bare) == negated {
				t.Errorf("%s against %s", pattern, path)
			}
		}
	}
}

func TestRefusedPatterns(t *testing.T) {
	for pattern, want := range map[string]error{
		"../a": ownership.ErrOutside, "/etc": ownership.ErrOutside, `C:\a`: ownership.ErrOutside, "{a,../b}": ownership.ErrOutside,
		".GIT/config": ownership.ErrGitDir, ".": ownership.ErrEmpty, "!a": ownership.ErrNegated,
		strings.Repeat("{a,b}", 9): ownership.ErrTooComplex, strings.Repeat("a", 2000): ownership.ErrTooComplex,
	} {
		if _, err := ownership.Parse(pattern); !errors.Is(err, want) {
			t.Errorf("%.20s: got %v, want %v", pattern, err, want)
		}
	}
}

func randomPattern(rng *rand.Rand) string {
	atoms := []string{"a", "b", "a", "b", "*", "?", "[ab]", "[!a]", "{a,bb}"}
	var names []string
	for range 1 + rng.IntN(3) {
		name := "**"
		if rng.IntN(5) > 0 {
			name = atoms[rng.IntN(len(atoms))] + []string{"", "a", "b", "?", "a*"}[rng.IntN(5)]
		}
		names = append(names, name)
	}
	return strings.Join(names, "/")
}

// smallPaths returns every path of up to three names from a few short ones.
func smallPaths() []string {
	names := strings.Fields("a b c aa ab ba bb ca bba")
	paths := slices.Clone(names)
	for i := 0; strings.Count(paths[i], "/") < 2; i++ {
		for _, name := range names {
			paths = append(paths, paths[i]+"/"+name)
		}
	}
	return paths
}

// Overlap is exact: its witness is owned by both, and without one no path is.
func TestOverlapAgreesWithMatch(t *testing.T) {
	rng, paths, overlapping := rand.New(rand.NewPCG(4, 4)), smallPaths(), 0
	const pairs = 4000
	for range pairs {
		a, b := parse(t, randomPattern(rng)), parse(t, randomPattern(rng))
		witness, overlap := ownership.Overlap(a, b, nil)
		if _, back := ownership.Overlap(b, a, nil); back != overlap {
			t.Fatalf("%s and %s: it depends on the order", a, b)
		}
		if overlap {
			if overlapping++; !a.Match(witness) || !b.Match(witness) {
				t.Fatalf("%s and %s do not both own %s", a, b, witness)
			}
		} else if i := slices.IndexFunc(paths, func(p string) bool { return a.Match(p) && b.Match(p) }); i >= 0 {
			t.Fatalf("%s and %s both own %s", a, b, paths[i])
		}
	}
	if overlapping < pairs/10 || overlapping > pairs*9/10 {
		t.Fatalf("%d of %d pairs overlap, which tests only one side", overlapping, pairs)
	}
}

// Covers is sound: what the covered pattern owns, the covering one does too.
func TestCoversAgreesWithMatch(t *testing.T) {
	rng, paths, covering := rand.New(rand.NewPCG(6, 6)), smallPaths(), 0
	for range 4000 {
		wide, narrow := parse(t, randomPattern(rng)), parse(t, randomPattern(rng))
		if !wide.Covers(wide, nil) {
			t.Fatalf("%s does not cover itself", wide)
		}
		if !wide.Covers(narrow, nil) {
			continue
		}
		covering++
		for _, path := range paths {
			if narrow.Match(path) && !wide.Match(path) {
				t.Fatalf("%s is said to cover %s, but lacks %s", wide, narrow, path)
			}
		}
	}
	if covering < 100 {
		t.Fatalf("only %d pairs cover, which tests too little", covering)
	}
}

// On patterns that end in a wildcard name, where our own rules add nothing, we agree with another matcher.
func TestMatchAgreesWithDoublestar(t *testing.T) {
	rng, paths := rand.New(rand.NewPCG(5, 5)), smallPaths()
	for range 300 {
		pattern := randomPattern(rng) + "/*"
		p := parse(t, pattern)
		for _, path := range paths {
			if want := doublestar.MatchUnvalidated(strings.ReplaceAll(pattern, "**/**/", "**/"), path); p.Match(path) != want {
				t.Fatalf("%s against %s: want %t", pattern, path, want)
			}
		}
	}
}

func FuzzPattern(f *testing.F) {
	f.Add("src/**/*.{go,md}", "src/[a-c]?/**", "src/ab/x.go")
	f.Add(`app\[id]\`, "**/[!x]*", "app/[id]/y")
	f.Add(strings.Repeat("*a", 40), strings.Repeat("?*", 40)+"b", "aab")
	f.Fuzz(func(t *testing.T, first, second, path string) {
		a, errA := ownership.Parse(first)
		b, errB := ownership.Parse(second)
		if errA != nil || errB != nil {
			return
		}
		odd := slices.ContainsFunc(strings.Split(path, "/"), func(name string) bool {
			return name == "" || name == "." || name == ".." || strings.Contains(name, "\x00")
		})
		if _, overlap := ownership.Overlap(a, b, nil); !overlap && !odd && a.Match(path) && b.Match(path) {
			t.Fatalf("%q and %q both own %q", a, b, path)
		}
	})
}
