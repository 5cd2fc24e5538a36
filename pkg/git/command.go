package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/git-kitty/git-kitty/pkg/internal/epoch"
	"github.com/git-kitty/git-kitty/pkg/internal/lock"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// ownCommandVariable is set for the git commands that we run, so that our hooks stand aside.
const ownCommandVariable = "GIT_KITTY_ACTIVE"

// StartedByUs reports whether this process comes from a hook or a filter of a git that git kitty ran.
func StartedByUs() bool { return os.Getenv(ownCommandVariable) != "" }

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
	// noHooks is for a command that changes only our own refs. It runs under one of
	// our locks, and libgit2, which makes most such changes, runs no hook either.
	noHooks bool
	// until, if set, has git stopped when it ends. Without it git is left to finish.
	until context.Context
}

// exitError is git's own account of a failure.
type exitError struct {
	command command
	code    int
	// signal is what killed git, or 0.
	signal syscall.Signal
	output string
}

func (e *exitError) Error() string { return e.output }

func exitCode(err error) int {
	if e, ok := errors.AsType[*exitError](err); ok {
		return e.code
	}
	return -1
}

// commonSettings hold for every run of git. Flushing makes what git wrote as
// durable as what libgit2 did. Housekeeping in the background would outlive our
// locks, and the user's own may have a ref locked for longer than git would wait.
var commonSettings = []string{
	"-c", "core.fsync=committed,reference", "-c", "gc.auto=0", "-c", "maintenance.auto=false",
	"-c", fmt.Sprint("core.filesRefLockTimeout=", refLockPatience.Milliseconds()),
	"-c", fmt.Sprint("reftable.lockTimeout=", refLockPatience.Milliseconds()),
	"-c", fmt.Sprint("core.packedRefsTimeout=", refLockPatience.Milliseconds()),
}

func (c command) run() (string, error) {
	stdout, stderr, err := c.executeRepeatedly()
	exit, ran := errors.AsType[*exec.ExitError](err)
	if !ran {
		return stdout, wrap("git "+c.verb(), err)
	}
	said := stderr
	if strings.TrimSpace(said) == "" {
		said = stdout
	}
	failure := &exitError{command: c, code: exit.ExitCode(), output: cmp.Or(text.Tail(said, 8<<10), exit.String())}
	status := exit.Sys().(syscall.WaitStatus)
	if status.Signaled() {
		failure.signal = status.Signal()
	}
	return stdout, failure.explain()
}

// prepare returns the process, which has no output yet.
func (c command) prepare() *exec.Cmd {
	ctx := cmp.Or(c.until, context.Background())
	args := slices.Concat(commonSettings, c.args)
	if c.noHooks {
		args = append([]string{"-c", "core.hooksPath=" + os.DevNull}, args...)
	}
	cmd := exec.CommandContext(ctx, "git", args...)
	if c.until != nil {
		cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // git then removes its lock files
		cmd.WaitDelay = time.Second
	}
	env := Environ()
	if c.inherit {
		env = os.Environ()
	}
	cmd.Dir = c.dir
	cmd.Env = slices.Concat(env, []string{ownCommandVariable + "=1", "LANGUAGE=C", "GIT_OPTIONAL_LOCKS=0", lock.ChildEnv()}, c.env)
	if c.stdin != "" {
		cmd.Stdin = strings.NewReader(c.stdin)
	}
	return cmd
}

func (c command) execute() (stdout, stderr string, err error) {
	defer epoch.Advance()
	cmd := c.prepare()
	out, err := collectOutput()
	if err != nil {
		return "", "", err
	}
	log, err := collectOutput()
	if err != nil {
		return out.finish(), "", err
	}
	cmd.Stdout, cmd.Stderr = out.writer, log.writer
	err = cmd.Run()
	return out.finish(), log.finish(), err
}

// explain gives the failure its cause, if that is a full disk or a repository that may not be written to.
func (e *exitError) explain() error {
	step := "git " + e.command.verb()
	switch {
	case e.signal == syscall.SIGXFSZ:
		return failedWrite(step, e, syscall.EFBIG)
	case e.signal == 0 && e.mayBeFailedWrite():
		return failedWrite(step, e, obstacleIn(e.command.dir))
	}
	return wrap(step, e)
}

func (e *exitError) mayBeFailedWrite() bool {
	switch e.command.verb() {
	case "blame", "cat-file", "check-attr", "check-ignore", "diff", "diff-files", "diff-index", "diff-tree", "for-each-ref", "log", "ls-files",
		"ls-remote", "ls-tree", "merge-base", "patch-id", "push", "reflog", "rev-list", "rev-parse", "show", "status", "symbolic-ref", "var", "version":
		return false
	case "config":
		return !slices.Contains(e.command.args, "--get") && !slices.Contains(e.command.args, "--list")
	case "merge-tree":
		return e.code != 1 // that is a conflict
	}
	return true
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
	out, err := r.command(args...).run()
	return strings.TrimSuffix(out, "\n"), err
}

// command returns one that runs in the current worktree.
func (r *Repo) command(args ...string) command {
	if r.dir() == r.CommonDir {
		return r.inCommonDir(args...)
	}
	return command{dir: r.Workdir, args: args, env: slices.Clone(r.env)}
}

func (r *Repo) inCommonDir(args ...string) command {
	c := inGitDir(r.CommonDir, args...)
	c.env = append(c.env, r.env...)
	return c
}

// inGitDir returns a command that has no worktree. Under safe.bareRepository, git must be told where it is.
func inGitDir(gitDir string, args ...string) command {
	return command{dir: gitDir, args: args, env: []string{"GIT_DIR=" + gitDir, "GIT_IMPLICIT_WORK_TREE=0"}}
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

// BecomeDiff replaces this process with the user's own git diff, pager and all. It returns only if that fails.
func BecomeDiff(from, to OID, arguments []string) error {
	program, err := exec.LookPath("git")
	if err != nil {
		return err
	}
	words := slices.Concat([]string{"git", "diff", string(from), string(to)}, arguments)
	return syscall.Exec(program, words, os.Environ())
}

// Init makes a repository in dir.
func Init(dir string) error {
	_, err := run("", "init", "--quiet", "--", dir)
	return err
}
