package test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// example finds a block that is run. One that cannot be, such as an install, is marked shell.
var example = regexp.MustCompile("(?ms)^```sh\n(.*?)^```$")

// runExamples runs a page's examples in one shell, which stops at the first failure.
func runExamples(r sandbox.Repo, page string) {
	script := "set -e\n"
	for _, block := range example.FindAllStringSubmatch(page, -1) {
		script += block[1]
	}
	if result := r.Run("sh", "-xc", script); result.Exit != 0 {
		r.Fatalf("an example failed:\n%s\n%s", result.Stdout, result.Stderr)
	}
}

func plainRepository(r sandbox.Repo) { r.Plain() }

// handedIn is a project with a remote, and a mission login whose WP01 is handed in.
func handedIn(r sandbox.Repo, wps ...string) {
	r.Project()
	r.Git("clone", "-q", "--bare", ".", "../origin.git")
	r.Git("remote", "add", "origin", r.Path("../origin.git"))
	r.Git("push", "-q", "-u", "origin", "main")
	r.Mission("login", wps...).HandIn("WP01")
}

func TestTheManualIsRight(t *testing.T) {
	t.Parallel()
	given := map[string]func(sandbox.Repo){
		"README.md":    plainRepository,
		"tasks.md":     plainRepository,
		"landing.md":   func(r sandbox.Repo) { handedIn(r, "WP01") },
		"conflicts.md": func(r sandbox.Repo) { handedIn(r, "WP01") },
		"queue.md":     func(r sandbox.Repo) { handedIn(r, "WP01") },
		"pull-requests.md": func(r sandbox.Repo) {
			r.Write(".kittify/config.yaml", "merge: {via: pr}\n")
			handedIn(r, "WP01")
		},
		"teams.md":  func(r sandbox.Repo) { handedIn(r, "WP01") },
		"run.md":    func(r sandbox.Repo) { handedIn(r, "WP01", "WP02 <WP01") },
		"agents.md": func(r sandbox.Repo) { handedIn(r, "WP01", "WP02 <WP01") },
		"spec-kitty.md": func(r sandbox.Repo) {
			plainRepository(r)
			r.Commit("kitty-specs/001-login/tasks/doing/WP01-store.md", "---\nwork_package_id: WP01\n---\nEdit `src/store.go`.\n")
		},
	}
	pages, _ := filepath.Glob("../docs/*.md")
	for _, path := range append(pages, "../README.md") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			r := newSandbox(t)
			page, err := os.ReadFile(path)
			r.OK(err)
			for _, link := range regexp.MustCompile(`\]\(([^):#]+)(?:#([^)]*))?\)`).FindAllStringSubmatch(string(page), -1) {
				target := filepath.Join(filepath.Dir(path), link[1])
				_, err := os.Stat(target)
				r.OK(err)
				if link[2] != "" {
					content, _ := os.ReadFile(target)
					equal(t, link[0]+" finds its heading", strings.Contains(strings.ToLower(string(content)), "# "+strings.ReplaceAll(link[2], "-", " ")+"\n"), true)
				}
			}
			if setUp := given[filepath.Base(path)]; setUp != nil {
				setUp(r)
			} else {
				r.Project()
			}
			runExamples(r, string(page))
		})
	}
}
