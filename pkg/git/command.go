package git

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/epoch"
	"github.com/git-kitty/git-kitty/pkg/internal/lock"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// ownCommandVariable is set for the git commands that we run, so that our hooks stand aside.
const ownCommandVariable = "GIT_KITTY_ACTIVE"

// Environ returns the environment without what points git at one worktree,
// which a hook inherits. It suits a program that will run in another.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR"}, name)
	})
}

// command is one run of the git program.
type command struct {
	dir   string
	args  []string
	env   []string
	stdin string
	// inherit keeps the environment that git gave to a hook.
	inherit bool
}

// exitError is git's own account of a failure.
type exitError struct {
	code   int
	output string
}

func (e *exitError) Error() string { return e.output }

func exitCode(err error) int {
	if e, ok := errors.AsType[*exitError](err); ok {
		return e.code
	}
	return -1
}

func (c command) run() (string, error) {
	// Flushing makes what git wrote as durable as what libgit2 did, and
	// housekeeping in the background would outlive our locks.
	cmd := exec.Command("git", slices.Concat([]string{"-c", "core.fsync=committed,reference", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}, c.args)...)
	env := Environ()
	if c.inherit {
		env = os.Environ()
	}
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.dir, &stdout, &stderr
	cmd.Env = slices.Concat(env, []string{ownCommandVariable + "=1", "LANGUAGE=C", "GIT_OPTIONAL_LOCKS=0", lock.ChildEnv()}, c.env)
	if c.stdin != "" {
		cmd.Stdin = strings.NewReader(c.stdin)
	}
	err := cmd.Run()
	epoch.Advance()
	if e, ok := errors.AsType[*exec.ExitError](err); ok {
		said := stderr.String()
		if strings.TrimSpace(said) == "" {
			said = stdout.String()
		}
		err = &exitError{e.ExitCode(), cmp.Or(text.Tail(said, 8<<10), e.String())}
	}
	return stdout.String(), wrap("git "+c.verb(), err)
}

func (c command) verb() string {
	args := c.args
	for len(args) > 2 && args[0] == "-c" {
		args = args[2:]
	}
	return args[0]
}

// run runs git in a folder.
func run(dir string, args ...string) (string, error) { return command{dir: dir, args: args}.run() }

// git runs git in the current worktree, and returns its output without the final newline.
func (r *Repo) git(args ...string) (string, error) {
	out, err := run(r.dir(), args...)
	return strings.TrimSuffix(out, "\n"), err
}

// dir is a folder to run git in. The worktree that we started in may be gone by now.
func (r *Repo) dir() string {
	if _, err := os.Stat(r.Workdir); err != nil {
		return r.CommonDir
	}
	return r.Workdir
}

func records(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

// onPaths returns a command that takes the given paths, as they are, on its input.
func onPaths(dir string, paths []string, args ...string) command {
	var list strings.Builder
	for _, p := range paths {
		list.WriteString(":(literal)" + p + "\x00")
	}
	// git 2.39 crashes on a new path outside the cone of a sparse index. Its next command makes the index sparse again.
	args = slices.Concat([]string{"-c", "index.sparse=false"}, args, []string{"--pathspec-from-file=-", "--pathspec-file-nul"})
	return command{dir: dir, args: args, stdin: list.String()}
}

// Version returns the version of the git program.
func Version() (string, error) {
	out, err := run("", "version")
	return strings.TrimSpace(strings.TrimPrefix(out, "git version ")), err
}

// Init makes a repository in dir.
func Init(dir string) error {
	_, err := run("", "init", "--quiet", "--", dir)
	return err
}
