package rights_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/pkg/internal/rights"
	"github.com/git-kitty/git-kitty/pkg/ownership"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// list reads "a ~b +c +~d -e": the plan owns a and shares b; since then c was added, d shared and e given away.
func list(spec string) rights.List {
	var owned, shared []string
	var grants []status.Delta
	for word := range strings.FieldsSeq(spec) {
		pattern := []string{strings.TrimLeft(word, "+~-")}
		switch strings.TrimSuffix(word, pattern[0]) {
		case "":
			owned = append(owned, pattern...)
		case "~":
			shared = append(shared, pattern...)
		case "+":
			grants = append(grants, status.Delta{Owns: pattern})
		case "+~":
			grants = append(grants, status.Delta{Shares: pattern})
		case "-":
			grants = append(grants, status.Delta{Gives: pattern})
		}
	}
	return rights.Of(owned, shared, grants)
}

func TestTheLastMatchDecides(t *testing.T) {
	for _, c := range []struct {
		list, path string
		want       rights.Right
	}{
		{"src/**", "src/a.go", rights.Own},
		{"src/**", "b.go", rights.None},
		{"src/** ~src/a.go", "src/a.go", rights.Share},
		{"src/** ~src/a.go", "src/b.go", rights.Own},
		{"docs/a.md ~docs/**", "docs/a.md", rights.Own},
		{"docs/a.md ~docs/**", "docs/b.md", rights.Share},
		{"a.go ~a.go", "a.go", rights.Share},
		{"src/** -src/a.go", "src/a.go", rights.None},
		{"src/** -src/a.go +src/a.go", "src/a.go", rights.Own},
		{"~a.go +a.go", "a.go", rights.Own},
		{"src/a.go +~src/**", "src/a.go", rights.Share},
	} {
		if got := list(c.list).To(c.path); got != c.want {
			t.Errorf("%s gives %v to %s, want %v", c.list, got, c.path, c.want)
		}
	}
}

func TestClashes(t *testing.T) {
	for _, c := range []struct{ a, b, want string }{
		{"a.go", "a.go", "a.go"},
		{"a.go", "~a.go", "a.go"},
		{"~a.go", "~a.go", ""},
		{"~docs/**", "~docs/a.md", ""},
		{"src/**", "~src/a.go", "src/a.go"},
		{"src/** ~src/a.go", "~src/a.go", ""},
		{"src/** ~src/*.go", "~src/a.go", ""},
		{"src/** ~src/a.go", "src/a.go", "src/a.go"},
		{"src/** ~src/a.go", "~src/*.go", "src/*.go"},
		{"src/** -src/a.go", "+src/a.go", ""},
		{"src/** -src/a.go +src/a.go", "+src/a.go -src/a.go", ""},
		{"src/** -src/a.go", "+src/b.go", "src/b.go"},
		{"docs/a.md ~docs/**", "~docs/**", "docs/a.md"},
	} {
		for _, pair := range [][2]string{{c.a, c.b}, {c.b, c.a}} {
			got := ""
			for clash := range rights.Clashes(list(pair[0]), list(pair[1]), ownership.LooksLikeFile) {
				got = clash.Subject(ownership.LooksLikeFile)
			}
			if got != c.want {
				t.Errorf("%s against %s: got %q, want %q", pair[0], pair[1], got, c.want)
			}
		}
	}
}

func TestPatternsLeaveOutWhatWasReplaced(t *testing.T) {
	l := list("a.go b.go src/** +~a.go -b.go -src/x.go")
	for right, want := range map[rights.Right][]string{rights.Own: {"src/**"}, rights.Share: {"a.go"}, rights.None: {"b.go", "src/x.go"}} {
		if got := l.Patterns(right); !slices.Equal(got, want) {
			t.Errorf("right %v: got %v, want %v", right, got, want)
		}
	}
}
