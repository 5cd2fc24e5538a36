package main

import (
	"fmt"
	"log"
	"os"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// backEnds runs the suite in a repository that libgit2 opens, and in one with a reftable and SHA-256. Both have a current git.
func backEnds(r sandbox.Repo) (bounds []bound) {
	const mostRatio = 3
	currentGit, err := sandbox.CurrentGit(r.Env, r.Path(".."))
	if err != nil {
		log.Println("the back ends are not compared:", err)
		return nil
	}
	newFormats, err := sandbox.NewFormats(r.Env, r.Path(".."))
	r.OK(err)
	size := shapes()[0]
	measure := func(folder string, env ...string) []row {
		in := r.In(folder + "/repo").With(env...)
		r.OK(os.MkdirAll(in.Dir, 0o777))
		return suite(size.generate(in), size)
	}
	first, second := measure("library", currentGit), measure("program", newFormats...)
	for i, row := range first {
		withLibrary, withProgram := milliseconds(row.runs), milliseconds(second[i].runs)
		bounds = append(bounds, bound{
			work:     row.work + ", without libgit2",
			measured: fmt.Sprintf("%.0f ms, %.2f × the %.0f ms with it", withProgram, withProgram/withLibrary, withLibrary),
			limit:    fmt.Sprintf("%d ×", mostRatio),
			isMet:    withProgram <= mostRatio*withLibrary,
		})
	}
	return bounds
}
