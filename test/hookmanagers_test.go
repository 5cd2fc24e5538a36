package test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// hookManager is a real one, set up to refuse a commit that has the word TODO in it.
type hookManager struct {
	program, install string
	files            map[string]string
}

const lint = "#!/bin/sh\nif git diff --cached | grep -q TODO; then echo the linter objects; exit 1; fi\n"

var hookManagers = []hookManager{
	{program: "pre-commit", install: "pre-commit install", files: map[string]string{
		".pre-commit-config.yaml": "repos:\n- repo: local\n  hooks:\n  - {id: lint, name: lint, entry: sh lint.sh, language: system}\n",
	}},
	{program: "lefthook", install: "lefthook install", files: map[string]string{
		"lefthook.yml": "pre-commit:\n  commands:\n    lint:\n      run: sh lint.sh\n",
	}},
	{program: "husky", install: "husky", files: map[string]string{
		".husky/pre-commit":  "lint-staged\n",
		".lintstagedrc.json": `{"*.txt": "sh lint.sh"}`,
	}},
}

// Whenever a hook manager is installed, and with either kind of git, its hooks and our guard both run in a lane.
func TestHookManagersAndTheGuardBothRun(t *testing.T) {
	t.Parallel()
	for _, manager := range hookManagers {
		for _, git := range []string{"git", "git-current"} {
			for _, when := range []string{"before", "after", "in a lane", "by set-up"} {
				t.Run(manager.program+"/"+git+"/"+when, func(t *testing.T) {
					t.Parallel()
					r := sandboxWith(t, manager.program, git)
					for _, lane := range manager.startLanes(t, r, when) {
						checkBothRun(t, lane)
					}
				})
			}
		}
	}
}

func sandboxWith(t *testing.T, program, git string) sandbox.Repo {
	t.Helper()
	for _, needed := range []string{program, git} {
		if _, err := exec.LookPath(needed); err != nil {
			t.Skipf("PATH has no %s; scripts/test-tools.sh installs it", needed)
		}
	}
	r := newSandbox(t)
	if git == "git-current" {
		path, err := sandbox.CurrentGit(r.Env, t.TempDir())
		r.OK(err)
		r = r.With(path)
	}
	return r.Plain()
}

// startLanes installs the manager at some point on the way.
func (h hookManager) startLanes(t *testing.T, r sandbox.Repo, when string) []sandbox.Repo {
	t.Helper()
	installIf := func(now string, in sandbox.Repo) {
		if when == now {
			result := in.Run("sh", "-c", h.install)
			equal(t, h.install+" says "+result.Stdout+result.Stderr, result.Exit, 0)
		}
	}
	r.Write("lint.sh", lint)
	for name, content := range h.files {
		r.Write(name, content)
	}
	r.Git("add", "-A")
	r.Git("commit", "-m", "Add a linter")

	installIf("before", r)
	r.Must("init")
	if when == "by set-up" {
		r.Write(".kittify/config.yaml", "workspace: {setup_command: "+h.install+"}\n")
	}
	m := r.Mission("m", "WP01 one/**", "WP02 two/**")
	first := m.Start("WP01")
	installIf("after", r)
	installIf("in a lane", first)
	if when == "after" { // with no command of ours in between
		return []sandbox.Repo{first}
	}
	return []sandbox.Repo{first, m.Start("WP02")}
}

func checkBothRun(t *testing.T, lane sandbox.Repo) {
	t.Helper()
	own := "two/f.txt"
	if strings.HasSuffix(lane.Dir, "lane-a") {
		own = "one/f.txt"
	}
	for _, c := range []struct{ file, content, refusal string }{
		{"outside.txt", "x\n", "may not change"},
		{own, "TODO\n", "the linter objects"},
		{own, "done\n", ""},
	} {
		lane.Write(c.file, c.content)
		lane.Git("add", c.file)
		result := lane.Run("git", "commit", "-m", "Work")
		said := result.Stdout + result.Stderr
		isAsExpected := (result.Exit == 0) == (c.refusal == "") && strings.Contains(said, c.refusal)
		if !isAsExpected {
			t.Fatalf("in %s, a commit of %s should say %q, and exits %d with: %s", lane.Dir, c.file, c.refusal, result.Exit, said)
		}
		lane.Git("reset", "--hard")
	}
}
