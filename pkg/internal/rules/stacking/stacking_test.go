package stacking

import (
	"fmt"
	"testing"

	"github.com/git-kitty/git-kitty/pkg/internal/rules/rulestest"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
)

func TestBeneath(t *testing.T) {
	for name, c := range map[string]struct {
		mission []string
		// alsoNeeds is a second dependency of the last work package, which is the one that is asked about.
		alsoNeeds status.Code
		want      string
	}{
		"it stands alone":            {mission: []string{"approved", "approved"}, want: "[]"},
		"its dependency has landed":  {mission: []string{"done", "approved <WP01"}, want: "[]"},
		"the top of a chain":         {mission: []string{"approved", "approved <WP01", "approved <WP02"}, want: "[WP02]"},
		"a chain, named twice":       {mission: []string{"approved", "approved <WP01", "approved <WP02"}, alsoNeeds: "WP01", want: "[WP02]"},
		"two side by side":           {mission: []string{"approved", "approved", "approved <WP01"}, alsoNeeds: "WP02", want: "[WP01 WP02]"},
		"one of two has landed":      {mission: []string{"done", "approved", "approved <WP01"}, alsoNeeds: "WP02", want: "[WP02]"},
		"reopened beneath done work": {mission: []string{"in_progress", "done <WP01", "approved <WP02"}, want: "[WP01]"},
		"canceled work never lands":  {mission: []string{"canceled", "approved <WP01"}, want: "[WP01]"},
	} {
		p, board := rulestest.Mission(c.mission...)
		last := p.WPs[len(p.WPs)-1]
		if c.alsoNeeds != "" {
			last.Dependencies = append(last.Dependencies, c.alsoNeeds)
		}
		if got := fmt.Sprint(plan.Codes(Beneath(p, board, last))); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
