package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// dashboard measures pages in the largest corpus or, without that, in the usual repository.
func dashboard(r sandbox.Repo) (bounds []bound) {
	const slowestPage = 300 * time.Millisecond
	if os.Getenv(sandbox.CorpusVariable) != "" {
		r = r.Corpus("spec-kitty-3.2")
	} else {
		r = shapes()[0].generate(r)
	}
	r.Must("init")
	m, lane := inFlight(r, shape{wps: 20})
	for n := range 200 {
		lane.Write(fmt.Sprintf("src/wp04/part%d.go", n), strings.Repeat("// next counts on.\nfunc next(n int) string {\n\treturn fmt.Sprint(\"at\", n+1)\n}\n\n", 10))
	}
	lane.Git("add", "-A")
	lane.Git("commit", "-q", "-m", "Add 200 files")
	lane.Must("move", "--to", "for_review", "--agent", "a1")
	settle(r, lane)

	server := r.Command("git-kitty-dashboard", "--json")
	stdout, err := server.StdoutPipe()
	r.OK(err)
	r.OK(server.Start())
	defer func() {
		r.OK(server.Process.Signal(os.Interrupt))
		r.OK(server.Wait())
	}()
	var served struct{ URL string }
	r.OK(json.NewDecoder(bufio.NewReader(stdout)).Decode(&served))

	home := served.URL + "/missions/" + m.Slug + "/"
	for _, page := range []struct{ what, address string }{
		{"the first page", served.URL + "/"},
		{"a board", home},
		{"a diff of 200 files of 50 lines", home + "work/WP04/diff"},
	} {
		var runs []sample
		for n := range slowRuns {
			m.Must("move", "WP03", "--to", []string{"blocked", "in_progress"}[n%2], "--note", "Waiting") // so that nothing is remembered
			began := time.Now()
			get(r, page.address, "")
			runs = append(runs, sample{time: time.Since(began)})
		}
		m.Must("move", "WP03", "--to", "in_progress", "--note", "Waiting")
		took := milliseconds(runs)
		bounds = append(bounds, bound{
			work:     "the dashboard: " + page.what + ", after a change",
			measured: fmt.Sprintf("%.0f ms", took),
			limit:    slowestPage.String(),
			isMet:    took <= float64(slowestPage.Milliseconds()),
		})
	}
	tabs := []string{served.URL + "/", served.URL + "/", home, home + "graph", home + "history", home + "files/spec.md",
		home + "work/WP01/diff", home + "work/WP02/", home + "work/WP02/diff", home + "work/WP04/diff"}
	return append(bounds, idleTabs(r, server.Process.Pid, tabs))
}

func get(r sandbox.Repo, address, etag string) (newETag string) {
	req, err := http.NewRequest(http.MethodGet, address, nil)
	r.OK(err)
	req.Header.Set("If-None-Match", etag)
	response, err := http.DefaultClient.Do(req)
	r.OK(err)
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	r.OK(err)
	if response.StatusCode == http.StatusNotModified {
		return etag
	}
	expect(r, "the status of "+address, response.StatusCode, http.StatusOK)
	return response.Header.Get("ETag")
}

// idleTabs asks as live.js does, for as long as it takes the server to look again by the clock.
func idleTabs(r sandbox.Repo, pid int, tabs []string) bound {
	const pause, length, mostPercent = 700 * time.Millisecond, 2 * time.Minute, 2
	server, err := process.NewProcess(int32(pid))
	r.OK(err)
	etags := make([]string, len(tabs))
	round := func() {
		for i, tab := range tabs {
			etags[i] = get(r, tab, etags[i])
		}
		time.Sleep(pause)
	}
	round()
	round()
	before, err := server.Times()
	r.OK(err)
	began := time.Now()
	for time.Since(began) < length {
		round()
	}
	after, err := server.Times()
	r.OK(err)
	percent := 100 * (after.User + after.System - before.User - before.System) / time.Since(began).Seconds()
	return bound{
		work:     fmt.Sprintf("the dashboard's server, with %d idle tabs", len(tabs)),
		measured: fmt.Sprintf("%.1f%% of a core", percent),
		limit:    fmt.Sprintf("%d%%", mostPercent),
		isMet:    percent <= mostPercent,
	}
}
