package test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/git-kitty/git-kitty/test/manual"
	"github.com/git-kitty/git-kitty/test/sandbox"
)

// runExamples runs a page's examples in one shell, and returns the page with what they have printed.
func runExamples(r sandbox.Repo, page string) string {
	result := r.Run("sh", "-c", manual.Script(page))
	if result.Exit != 0 {
		r.Fatalf("an example failed:\n%s\n%s", result.Stdout, result.Stderr)
	}
	return manual.WithOutput(page, strings.ReplaceAll(result.Stdout, r.Dir, "~/shop"))
}

// checkOutput holds a page to what its examples have printed, or with -update, rewrites it.
func checkOutput(r sandbox.Repo, path, page, printed string) {
	switch {
	case manual.Steady(printed) == manual.Steady(page):
	case *update:
		r.OK(os.WriteFile(path, []byte(printed), 0o666))
	default:
		r.Fatalf("%s shows other output than this; run make docs\n%s", path, diff.Diff("page", []byte(manual.Steady(page)), "run", []byte(manual.Steady(printed))))
	}
}

// readersRepository is one as a reader of the manual has it.
func readersRepository(r sandbox.Repo) {
	r.Git("config", "--global", "user.name", "you")
	r.Plain()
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
		"README.md":    readersRepository,
		"tutorial.md":  readersRepository,
		"concepts.md":  readersRepository,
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
			checkOutput(r, path, string(page), runExamples(r, string(page)))
		})
	}
}
