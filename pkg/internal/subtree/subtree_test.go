package subtree_test

import (
	"testing"

	"github.com/git-kitty/git-kitty/pkg/internal/subtree"
	"github.com/git-kitty/git-kitty/pkg/ownership"
)

func TestPatternsStartInTheProject(t *testing.T) {
	for _, c := range []struct {
		prefix               subtree.Prefix
		typed, held, retyped string
	}{
		{"", "./src/**", "src/**", "src/**"},
		{"apps/web", "src/**", "apps/web/src/**", "src/**"},
		{"apps/web", `src\a.go`, "apps/web/src/a.go", "src/a.go"},
		{"apps/web", "**", "apps/web/**", "**"},
		{"apps/web", "../api/x.go", "apps/api/x.go", "../api/x.go"},
		{"apps/web", "../../go.sum", "go.sum", "../../go.sum"},
		{"apps/web", "../web/x.go", "apps/web/x.go", "x.go"},
		{"apps/web", "../website/x.go", "apps/website/x.go", "../website/x.go"},
		{"app", "app/x.go", "app/app/x.go", "app/x.go"},
		{"[id]", "x.go", "[[]id]/x.go", "x.go"},
	} {
		held := c.prefix.Pattern(c.typed)
		if retyped := c.prefix.Typed(held); held != c.held || retyped != c.retyped {
			t.Errorf("%q in %q is held as %q and typed as %q, want %q and %q", c.typed, c.prefix, held, retyped, c.held, c.retyped)
		}
	}
}

func TestInvalidPatternsStayInvalid(t *testing.T) {
	for _, typed := range []string{"", "/etc/passwd", "../../../x", "src/../../x", "../"} {
		held := subtree.Prefix("apps/web").Pattern(typed)
		if _, err := ownership.Parse(held); err == nil {
			t.Errorf("%q became the valid %q", typed, held)
		}
	}
}

func TestEachProjectHasItsOwnMissions(t *testing.T) {
	for _, c := range []struct {
		prefix     subtree.Prefix
		file, slug string
	}{
		{"", "kitty-specs/m/spec.md", "m"},
		{"", "web/kitty-specs/m/spec.md", ""},
		{"web", "web/kitty-specs/m/spec.md", "m"},
		{"web", "kitty-specs/m/spec.md", ""},
		{"web", "website/kitty-specs/m/spec.md", ""},
	} {
		slug, _, _ := c.prefix.InMission(c.file)
		if inSpecs := c.prefix.InSpecs(c.file); slug != c.slug || inSpecs != (c.slug != "") {
			t.Errorf("for %q, %s is in the mission %q and InSpecs is %v, want %q", c.prefix, c.file, slug, inSpecs, c.slug)
		}
	}
}
