package landed

import (
	"github.com/git-kitty/git-kitty/pkg/internal/rules/record"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/resolve"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// MergedByRule returns, by path, the rule that last put a work package's part of a file together with others'.
func MergedByRule(m *store.Mission, wp *plan.WP) map[string]resolve.Method {
	rules := map[string]resolve.Method{}
	for _, entry := range record.MergedByRule.In(m) {
		if entry.WP != wp.ID {
			continue
		}
		for _, file := range entry.Value.Files {
			rules[file.Path] = file.Rule
		}
	}
	return rules
}
