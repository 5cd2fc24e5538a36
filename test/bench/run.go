package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// supervisedRun measures what run adds to its agents' own time. The plan has
// rounds of four, and each work package needs two of the round before.
func supervisedRun(r sandbox.Repo) bound {
	const (
		width, depth = 4, 4
		implementing = 6 * time.Second
		reviewing    = 2 * time.Second
		mostRatio    = 1.3
	)
	var wps []string
	for n := range width * depth {
		wp := code(n + 1)
		if above := n - n%width - width; above >= 0 {
			wp += " <" + code(above+n%width+1) + " <" + code(above+(n+1)%width+1)
		}
		wps = append(wps, wp)
	}
	m := r.Project().Mission("m", wps...)
	implementer := fmt.Sprintf(`sleep %.0f; dir=src/$(echo "$KITTY_WP" | tr A-Z a-z); mkdir -p "$dir"; echo work >"$dir/f"`, implementing.Seconds())
	reviewer := fmt.Sprintf("sleep %.0f", reviewing.Seconds())
	took := kitty(m, "run", "--land", "--jobs", fmt.Sprint(width), "--implementer", implementer, "--reviewer", reviewer)
	expect(r, "work packages done", strings.Count(m.Board(), "done"), width*depth)

	seconds := milliseconds([]sample{took}) / 1000
	ratio := seconds / (depth * (implementing + reviewing)).Seconds()
	return bound{
		work:     fmt.Sprintf("`run --land` of %d work packages, %d deep, whose agents take %s", width*depth, depth, implementing+reviewing),
		measured: fmt.Sprintf("%.1f s, %.2f × the least that its dependencies allow", seconds, ratio),
		limit:    fmt.Sprintf("%.1f ×", mostRatio),
		isMet:    ratio <= mostRatio,
	}
}
