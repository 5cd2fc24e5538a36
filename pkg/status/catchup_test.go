package status_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/pkg/status"
)

func TestACatchUpIsCheckedAsATransitionIs(t *testing.T) {
	const at = "2026-01-01T00:00:00Z"
	commit := strings.Repeat("c", 40)
	for _, c := range []struct {
		name, at, git string
		isDamaged     bool
	}{
		{name: "sound", at: at, git: fmt.Sprintf(`{"commit":%q,"from":%[1]q}`, commit)},
		{name: "a branch for its commit", at: at, git: `{"commit":"main"}`, isDamaged: true},
		{name: "a branch for its start", at: at, git: `{"from":"main"}`, isDamaged: true},
		{name: "a branch for an input", at: at, git: `{"inputs":[{"commit":"main"}]}`, isDamaged: true},
		{name: "no time", at: "soon", git: `{}`, isDamaged: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			line := fmt.Sprintf(`{"event_id":"01A","event_type":"CaughtUp","wp_id":"WP01","at":%q,"git":%s}`, c.at, c.git)
			_, damage := status.Parse([]byte(line))
			isDamaged := len(damage) > 0
			if isDamaged != c.isDamaged {
				t.Errorf("damage is %v", damage)
			}
		})
	}
}
