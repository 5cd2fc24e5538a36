// Command bench times whole processes of git kitty, each beside a baseline of
// plain git from the same run, and prints the medians as Markdown. Some work
// has a limit in place of a baseline, and the command fails if one is missed.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

func main() {
	bin := flag.String("bin", "bin", "folder of the programs")
	only := flag.String("only", "", "measure only the repositories whose names match this")
	keep := flag.Bool("keep", false, "keep the repositories, for a profiler")
	flag.Parse()
	log.SetFlags(0)

	replayed, err := histories(os.Getenv(replayVariable))
	if err != nil {
		log.Fatal(err)
	}
	names := regexp.MustCompile(*only)
	inRepo := func(name string, measure func(sandbox.Repo)) {
		if !names.MatchString(name) {
			return
		}
		r := newRepo(*bin)
		measure(r)
		if *keep {
			log.Println("kept", r.Dir)
		} else {
			r.OK(os.RemoveAll(filepath.Dir(r.Dir)))
		}
	}
	run := func(name string, measure func(sandbox.Repo) []row) {
		inRepo(name, func(r sandbox.Repo) {
			fmt.Printf("\n### %s\n\n", name)
			printTable(measure(r))
		})
	}
	var bounds []bound
	judge := func(name string, measure func(sandbox.Repo) bound) {
		inRepo(name, func(r sandbox.Repo) { bounds = append(bounds, measure(r)) })
	}
	if os.Getenv(sandbox.CorpusVariable) != "" {
		run("corpus", func(r sandbox.Repo) []row { return suite(r.Corpus("spec-kitty-3.2"), shape{wps: 20, merges: 3}) })
		run("corpus upgrade", upgradeCorpus)
	}
	for _, s := range shapes() {
		run(s.name, func(r sandbox.Repo) []row { return suite(s.generate(r), s) })
	}
	run("pull", pull)
	run("upgrade", upgrade)
	judge("chain", longChain)
	judge("queue", queue)
	judge("supervisor", supervisedRun)
	inRepo("conflicts", func(r sandbox.Repo) { bounds = append(bounds, forecasts(r)...) })
	inRepo("dashboard", func(r sandbox.Repo) { bounds = append(bounds, dashboard(r)...) })
	inRepo("back ends", func(r sandbox.Repo) { bounds = append(bounds, backEnds(r)...) })
	for _, history := range replayed {
		for _, w := range ways {
			name := "replay " + filepath.Base(history) + " " + w.name
			judge(name, func(r sandbox.Repo) bound { return replay(r, history, w) })
		}
	}
	if len(bounds) > 0 {
		fmt.Print("\n### limits\n\n")
		printBounds(bounds)
	}
	if slices.ContainsFunc(bounds, func(b bound) bool { return !b.isMet }) {
		log.Fatal("a limit was missed")
	}
}

func newRepo(bin string) sandbox.Repo {
	r := sandbox.Repo{Fatalf: log.Fatalf}
	work, err := os.MkdirTemp("", "git-kitty-bench")
	r.OK(err)
	bin, err = filepath.Abs(bin)
	r.OK(err)
	r.Dir = filepath.Join(work, "repo")
	r.Env, err = sandbox.Environment(bin, filepath.Join(work, "home"))
	r.OK(err)
	r.OK(os.Mkdir(r.Dir, 0o777))
	return r
}
