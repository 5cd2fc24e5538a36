package plan_test

import (
	"testing"

	"github.com/git-kitty/git-kitty/pkg/fault"
)

// The layout skips pairs whose patterns lie far apart, and must skip none that overlap.
func TestUnorderedOverlapIsFound(t *testing.T) {
	for _, c := range []struct {
		name, plan string
		overlaps   bool
	}{
		{"one file", "WP01 a.go, WP02 a.go", true},
		{"a file deep in a folder", "WP01 src, WP02 src/a/b/c.go", true},
		{"the folder second", "WP01 src/a/b/c.go, WP02 src/**", true},
		{"a pattern from the root", "WP01 **/*.sql, WP02 db/a/**", true},
		{"one of several alternatives", "WP01 {a,b}/x.go, WP02 b/**", true},
		{"another case", "WP01 Docs/a.go, WP02 docs/**", true},
		{"another form of an accent", "WP01 caf\u00e9/a.go, WP02 cafe\u0301/**", true},
		{"sibling folders", "WP01 src/a/**, WP02 src/b/**", false},
		{"a name that starts alike", "WP01 src/a, WP02 src/ab", false},
		{"one folder, and different endings", "WP01 src/*.go, WP02 src/*.sql", false},

		{"an owner and a sharer", "WP01 src/**, WP02 ~src/a.go", true},
		{"a sharer and an owner", "WP01 ~src/**, WP02 src/a.go", true},
		{"two sharers", "WP01 ~src/**, WP02 ~src/a.go", false},
		{"shared within an owned folder", "WP01 src/** ~src/a.go, WP02 ~src/a.go", false},
		{"more than its owner shares", "WP01 src/** ~src/a.go, WP02 ~src/*.go", true},
		{"owned within a shared folder", "WP01 src/a.go ~src/**, WP02 ~src/**", true},

		{"ordered through another", "WP01 a.go, WP02 b.go <WP01, WP03 a.go <WP02", false},
		{"both after a third", "WP01 a.go, WP02 a.go <WP01, WP03 a.go <WP01", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := mission{}.try(list(c.plan)...)
			isRefused := fault.Is(err, fault.OwnedFilesOverlap)
			if isRefused != c.overlaps || isRefused != (err != nil) {
				t.Errorf("got the error %v, and an overlap is expected: %t", err, c.overlaps)
			}
		})
	}
}
