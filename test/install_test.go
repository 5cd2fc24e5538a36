package test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/test/manual"
)

// Each way of installing gives a set that works once its source is gone.
func TestInstalledItTakesAMissionToMerged(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).In("..")
	source, err := filepath.Abs("..")
	r.OK(err)
	tutorial := r.Read(filepath.Join(source, "docs/tutorial.md"))
	shell := func(script string) string {
		t.Helper()
		result := r.Run("sh", "-ec", script, "sh", source, bin)
		equal(t, "the outcome of "+script+"\n"+result.Stderr, result.Exit, 0)
		return result.Stdout
	}
	// The programs are built already, so only what follows make build is run.
	shell(`top=$PWD; mkdir source; (cd "$1" && cp -R Makefile LICENSE cmd docs scripts "$top/source"); cd source; cp -R "$2" bin
		make -s -o build install dist PREFIX="$top/made here" VERSION=v1.2.3
		make -s -o build install PREFIX=~/gone; make -s uninstall PREFIX=~/gone
		mv dist ..; cd ..; rm -r source; mkdir tarball; tar -xzf dist/git-kitty-1.2.3-*.tar.gz --strip-components=1 -C tarball`)
	equal(t, "what uninstall leaves", shell("find home/gone ! -type d"), "")
	prefixes := []string{"made here", "tarball"}
	if debs, _ := filepath.Glob(r.Path("dist/*.deb")); len(debs) > 0 {
		equal(t, "the .deb needs git", strings.HasPrefix(shell("dpkg-deb -x dist/*.deb deb; dpkg-deb -f dist/*.deb Depends"), "git (>= 1:2.38), libc6"), true)
		prefixes = append(prefixes, "deb/usr")
	}
	for _, prefix := range prefixes {
		user := newSandbox(t)
		user = user.With(strings.Replace(user.Env[0], bin, r.Path(prefix+"/bin"), 1))
		readersRepository(user)
		equal(t, "the tutorial from "+prefix, manual.Steady(runExamples(user, tutorial)), manual.Steady(tutorial))
		link, err := os.Readlink(r.Path(prefix + "/bin/git-kitty-merge"))
		r.OK(err)
		equal(t, "the link in "+prefix, link, "git-kitty")
		equal(t, "what it runs", user.Run("git-kitty-merge", "-h").Stdout, user.Run("git-kitty", "merge", "-h").Stdout)
		equal(t, "the MCP server in "+prefix, user.Run("git", "kitty", "mcp").Exit, 0)
		if _, err := exec.LookPath("manpath"); err == nil && os.Getenv("MANPATH") == "" {
			equal(t, "its man page", strings.Contains(user.Git("kitty", "--help"), "git-kitty-merge(1)"), true)
		}
	}
}
