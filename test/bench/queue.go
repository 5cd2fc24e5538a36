package main

import (
	"fmt"
	"strings"
	"syscall"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// queue measures the queue's own work: there is no test command. The
// project is small, so that deleting the lanes' files does not hide that.
func queue(r sandbox.Repo) bound {
	const (
		count     = 32
		rounds    = 3
		mostRatio = 1.5
	)
	for n := range 200 {
		r.Write(fmt.Sprintf("app/%d/%d.txt", n/20, n), fmt.Sprintln("File", n))
	}
	r.Project()
	plain := r.With("GIT_KITTY_ACTIVE=1") // so that our hooks add nothing to the baseline
	var merges row
	for round := range rounds {
		var wps, branches []string
		for n := 1; n <= count; n++ {
			wps = append(wps, fmt.Sprintf("%s new/%d/%d/**", code(n), round, n))
			branches = append(branches, fmt.Sprintf("plain-%d", n))
		}
		m := r.Mission(fmt.Sprint("queued-", round), wps...)
		var checkouts []sandbox.Repo
		for i, branch := range branches {
			plain.Git("worktree", "add", "-q", "-b", branch, "../"+branch)
			plain.In("../"+branch).Commit(fmt.Sprintf("plain/%d/%d.txt", round, i), "Work\n")
			checkouts = append(checkouts, plain.In("../"+branch), m.Approve(code(i+1), fmt.Sprintf("new/%d/%d/f.txt", round, i+1), "Work\n"))
		}
		settle(checkouts...)
		own := kitty(m, "merge", "--keep-going")
		expect(r, "work packages done", strings.Count(m.Board(), "done"), count)
		syscall.Sync()
		merges.add(own, timed(plain, "sh", append([]string{"-ec", plainMerge, "sh"}, branches...)...))
	}
	own, base := milliseconds(merges.runs), milliseconds(merges.baseline)
	return bound{
		work:     fmt.Sprintf("`merge --keep-going` of %d work packages", count),
		measured: fmt.Sprintf("%.2f s, %.2f × the same in plain git", own/1000, own/base),
		limit:    fmt.Sprintf("%.1f ×", mostRatio),
		isMet:    own/base <= mostRatio,
	}
}
