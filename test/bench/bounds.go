package main

import (
	"fmt"
	"time"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// bound is some work that is judged by a limit of its own, and not against a baseline.
type bound struct {
	work, measured, limit string
	isMet                 bool
}

func printBounds(bounds []bound) {
	fmt.Println("| Work | Measured | At most | Met |\n|---|---|---|---|")
	for _, b := range bounds {
		verdict := "yes"
		if !b.isMet {
			verdict = "**no**"
		}
		fmt.Printf("| %s | %s | %s | %s |\n", b.work, b.measured, b.limit, verdict)
	}
}

// longChain measures the largest plan there can be, all of it in one lane.
func longChain(r sandbox.Repo) bound {
	const (
		length = 2000
		limit  = 5 * time.Second
	)
	m := r.Project().Draft("chain", "WP01 src/**")
	for n := 2; n <= length; n++ {
		m.WriteWP(code(n) + " src/** <" + code(n-1))
	}
	inLane := m.Must("finalize", "--validate-only").Get("lanes.0.wp_ids.len")
	if inLane != fmt.Sprint(length) {
		r.Fatalf("the first lane should have all %d work packages, and has %s", length, inLane)
	}
	var runs []sample
	for range slowRuns {
		runs = append(runs, kitty(m, "finalize", "--validate-only"))
	}
	seconds := milliseconds(runs) / 1000
	return bound{
		work:     fmt.Sprintf("`finalize --validate-only` of one chain of %d", length),
		measured: fmt.Sprintf("%.2f s", seconds),
		limit:    fmt.Sprintf("%.0f s", limit.Seconds()),
		isMet:    seconds <= limit.Seconds(),
	}
}
