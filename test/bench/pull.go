package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

const (
	openWPs          = 50
	commitsSinceFork = 5_000
)

// pull measures what the post-merge hook adds to a pull of one commit, while
// many handed-in work packages wait on lanes that forked long ago.
func pull(r sandbox.Repo) []row {
	var wps []string
	for n := 1; n <= openWPs; n++ {
		wps = append(wps, code(n))
	}
	m := r.Project().Mission("measured", wps...)
	var lane sandbox.Repo
	for _, wp := range wps {
		lane = m.HandIn(wp)
	}

	r.Git("clone", "-q", ".", "../upstream")
	upstream := r.In("../upstream")
	addHistory(upstream, commitsSinceFork)
	upstream.Git("clone", "-q", ".", "../plain")
	plain := r.In("../plain") // a clone has no hooks
	pullInto := func(clone sandbox.Repo) sample {
		return timed(clone, "git", "pull", "-q", "--ff-only", upstream.Dir, "main")
	}
	pullInto(r)
	settle(r, plain)

	measure := func(work string, runs int, prepare func()) row {
		result := row{work: work, against: "the pull without it"}
		for i := range runs {
			upstream.Commit("README.md", fmt.Sprintln(work, i))
			prepare()
			with, without := pullInto(r), pullInto(plain)
			result.add(sample{time: with.time - without.time, memory: with.memory}, without)
		}
		return result
	}
	rows := []row{
		measure("what the hook adds to a pull", slowRuns, func() {}),
		measure("what the hook adds to a pull, no cache", slowRuns, func() { r.OK(os.RemoveAll(r.Path(".git/kitty/cache"))) }),
	}

	// The figures mean nothing unless the hook still notices a landing.
	upstream.Git("fetch", "-q", lane.Dir, "HEAD")
	upstream.Git("cherry-pick", "FETCH_HEAD")
	pullInto(r)
	if board := m.Board(); strings.Count(board, "done") != 1 {
		r.Fatalf("the hook should have marked one work package done, and the board is: %s", board)
	}
	return rows
}

// addHistory adds commits to main, each of which changes one of 500 files that no work package owns.
func addHistory(r sandbox.Repo, commits int) {
	cmd := r.Command("git", "fast-import", "--quiet")
	pipe, err := cmd.StdinPipe()
	r.OK(err)
	r.OK(cmd.Start())
	w := bufio.NewWriter(pipe)
	now := time.Now().Unix()
	for n := range commits {
		fmt.Fprintf(w, "commit refs/heads/main\ncommitter dev <dev@example.com> %d +0000\ndata 6\nChange\n", now)
		if n == 0 {
			fmt.Fprintln(w, "from refs/heads/main^0")
		}
		content := fmt.Sprintln("Version", n)
		fmt.Fprintf(w, "M 644 inline src/lib%d/%d.txt\ndata %d\n%s\n", n%10, n%500, len(content), content)
	}
	r.OK(w.Flush())
	r.OK(pipe.Close())
	r.OK(cmd.Wait())
	r.Git("reset", "-q", "--hard")
}
