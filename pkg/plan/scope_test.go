package plan_test

import (
	"testing"

	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
)

func TestScope(t *testing.T) {
	var (
		takes  = status.Delta{Owns: []string{"a/f.go"}}
		shares = status.Delta{Shares: []string{"a/f.go"}}
		gives  = status.Delta{Gives: []string{"a/f.go"}}
	)
	for _, c := range []struct {
		name, files string
		since       []status.Delta
		path, want  string
	}{
		{name: "owned", files: "a/**", path: "a/f.go", want: "owns"},
		{name: "shared", files: "~a/**", path: "a/f.go", want: "shares"},
		{name: "neither", files: "b/** ~c/**", path: "a/f.go", want: "may not change"},
		{name: "in both lists", files: "a/f.go ~a/f.go", path: "a/f.go", want: "shares"},
		{name: "shared within an owned folder", files: "a/** ~a/f.go", path: "a/f.go", want: "shares"},
		{name: "owned within a shared folder", files: "a/f.go ~a/**", path: "a/f.go", want: "owns"},
		{name: "everybody's by the config", files: "a/**", path: "go.sum", want: "may change"},
		{name: "a mission's file under a shared wildcard", files: "~**/*.md", path: "kitty-specs/m/spec.md", want: "may not change"},

		{name: "shared since", files: "a/**", since: []status.Delta{shares}, path: "a/f.go", want: "shares"},
		{name: "given away", files: "a/**", since: []status.Delta{gives}, path: "a/f.go", want: "may not change"},
		{name: "beside what was given away", files: "a/**", since: []status.Delta{gives}, path: "a/g.go", want: "owns"},
		{name: "given away, and taken back", files: "a/**", since: []status.Delta{gives, takes}, path: "a/f.go", want: "owns"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var m mission
			m.finalize(t, "WP01 "+c.files)
			m.move("WP01", status.InProgress).Grants = c.since
			scope := m.plan.Scope(m.plan.WP("WP01"), m.board, []string{"go.sum"})
			if got := rightTo(scope, c.path); got != c.want {
				t.Errorf("it %s %s, want: %s", got, c.path, c.want)
			}
		})
	}
}

func rightTo(scope plan.Scope, path string) string {
	switch {
	case !scope.Allows(path):
		return "may not change"
	case scope.Owns(path):
		return "owns"
	case scope.Shares(path):
		return "shares"
	}
	return "may change"
}
