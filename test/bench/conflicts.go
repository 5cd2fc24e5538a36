package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// contend puts work packages in progress that all add to one manifest and edit one router.
// Every pair has to be merged, and each two in a row edit the same line.
func contend(r sandbox.Repo, name string, count, firstLine int) sandbox.Mission {
	var specs []string
	for n := 1; n <= count; n++ {
		specs = append(specs, fmt.Sprintf("%s %s/%d/** ~router.txt ~package.json", code(n), name, n))
	}
	m := r.Mission(name, specs...)
	for n := 1; n <= count; n++ {
		lane := m.Start(code(n))
		route := fmt.Sprintf("route %d\n", firstLine+(n-1)/2*5)
		lane.Write("router.txt", strings.Replace(lane.Read("router.txt"), route, fmt.Sprintln(name, n), 1))
		lane.Write("package.json", fmt.Sprintf("{\n  \"dependencies\": {\n    \"%s-%d\": \"1\"\n  }\n}\n", name, n))
		lane.Write(fmt.Sprintf("%s/%d/f.txt", name, n), "Work\n")
		lane.Git("add", "-A")
		lane.Git("commit", "-q", "-m", "Work")
	}
	return m
}

// withSharedFiles makes a project of the usual size, with the files that contend edits.
func withSharedFiles(r sandbox.Repo) sandbox.Repo {
	r = shapes()[0].generate(r)
	var router strings.Builder
	for n := range 500 {
		fmt.Fprintf(&router, "route %d\n", n)
	}
	r.Write("router.txt", router.String())
	r.Write("package.json", "{\n  \"dependencies\": {\n  }\n}\n")
	r.Must("init")
	r.Git("add", "-A")
	r.Git("commit", "-q", "-m", "Use git kitty")
	r.Git("gc", "-q")
	return r
}

// forecasts measures a board with 20 open work packages, and then a forecast over 50.
func forecasts(r sandbox.Repo) []bound {
	const (
		mostRatio = 1.5
		mostTime  = 2 * time.Second
	)
	r = withSharedFiles(r)
	m := contend(r, "first", 20, 10)
	expect(r, "cards with a conflict", strings.Count(m.Must("status").Get("work_packages.*.conflicts.len"), "1"), 20)
	settle(r)
	var board row
	for range quickRuns {
		board.add(kitty(m, "status"), timed(r, "git", "status", "--porcelain"))
	}
	own, plain := milliseconds(board.runs), milliseconds(board.baseline)

	contend(r, "second", 30, 200)
	expect(r, "conflicts", len(r.Must("conflicts", "--all").List("conflicts.*.target_branch")), 25)
	settle(r)
	var runs []sample
	for range slowRuns {
		r.OK(os.RemoveAll(r.Path(".git/kitty/cache")))
		runs = append(runs, timed(r, "git", "kitty", "conflicts", "--all", "--json"))
	}
	seconds := milliseconds(runs) / 1000
	return []bound{
		{
			work:     "`status` of 20 work packages with their conflicts",
			measured: fmt.Sprintf("%.0f ms, %.2f × `git status`", own, own/plain),
			limit:    fmt.Sprintf("%.1f ×", mostRatio),
			isMet:    own/plain <= mostRatio,
		},
		{
			work:     "`conflicts --all` of 50 work packages, no cache",
			measured: fmt.Sprintf("%.2f s", seconds),
			limit:    fmt.Sprintf("%.0f s", mostTime.Seconds()),
			isMet:    seconds <= mostTime.Seconds(),
		},
	}
}

// expect keeps a wrong answer from being timed.
func expect(r sandbox.Repo, what string, got, want int) {
	if got != want {
		r.Fatalf("there should be %d %s, and there are %d", want, what, got)
	}
}
