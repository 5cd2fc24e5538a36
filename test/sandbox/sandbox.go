// Package sandbox drives the real binaries in real repositories, for the tests and the benchmark.
package sandbox

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Build compiles every program into a folder.
func Build(bin string, flags ...string) error {
	args := slices.Concat([]string{"build", "-trimpath", "-o", bin + "/"}, flags, []string{"github.com/git-kitty/git-kitty/cmd/..."})
	if out, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	return nil
}

const gitConfig = `[user]
	name = dev
	email = dev@example.com
[init]
	defaultBranch = main
[protocol "file"]
	allow = always
[advice]
	detachedHead = false
[gc]
	auto = 0
[maintenance]
	auto = false
`

// Environment makes a home folder, and returns variables under which git finds
// our binaries and none of the user's settings.
func Environment(bin, home string) ([]string, error) {
	has := func(dir, program string) bool {
		_, err := os.Stat(filepath.Join(dir, program))
		return err == nil
	}
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool { return has(dir, "git-kitty") && !has(dir, "git") })
	env := []string{
		"PATH=" + strings.Join(append([]string{bin}, path...), string(os.PathListSeparator)), "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_CEILING_DIRECTORIES=" + filepath.Dir(home), "GIT_EDITOR=true", "TZ=UTC", "LC_ALL=C.UTF-8", "GOCOVERDIR=" + os.Getenv("KITTY_COVER"),
	}
	if err := os.MkdirAll(home, 0o777); err != nil {
		return nil, err
	}
	if os.Getenv(NewFormatsVariable) != "" {
		formats, err := NewFormats(env, home)
		if err != nil {
			return nil, err
		}
		env = append(env, formats...)
	}
	return env, os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitConfig), 0o666)
}

// Repo is a folder to run commands in.
type Repo struct {
	Dir    string
	Env    []string
	Fatalf func(format string, args ...any)
	// Check, if set, judges the outcome of each git kitty --json.
	Check func(args []string, r Result) error
}

// Result is how a program ended. Exit is -1 if it was killed.
type Result struct {
	Stdout, Stderr string
	Exit           int
}

// In returns the same sandbox in another folder.
func (r Repo) In(dir string) Repo {
	r.Dir = r.Path(dir)
	return r
}

// With returns the same sandbox with more variables.
func (r Repo) With(env ...string) Repo {
	r.Env = slices.Concat(r.Env, env)
	return r
}

// Path makes a name absolute.
func (r Repo) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.Dir, name)
}

// OK stops on an error.
func (r Repo) OK(err error) {
	if err != nil {
		r.Fatalf("%v", err)
	}
}

// Command prepares a program.
func (r Repo) Command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(r.lookPath(name), args...)
	cmd.Args[0] = name
	cmd.Dir, cmd.Env = r.Dir, r.Env
	return cmd
}

// lookPath finds a program on the sandbox's PATH, and not on ours.
func (r Repo) lookPath(name string) string {
	for _, dir := range filepath.SplitList(pathIn(r.Env)) {
		found, err := exec.LookPath(filepath.Join(dir, name))
		if err == nil && !strings.Contains(name, "/") {
			return found
		}
	}
	return name
}

func pathIn(env []string) (path string) {
	for _, variable := range env {
		if value, isPath := strings.CutPrefix(variable, "PATH="); isPath {
			path = value
		}
	}
	return path
}

// Run runs a program, whatever its exit code.
func (r Repo) Run(name string, args ...string) Result {
	var stdout, stderr bytes.Buffer
	cmd := r.Command(name, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if _, ran := errors.AsType[*exec.ExitError](err); !ran {
		r.OK(err)
	}
	return Result{stdout.String(), coverageRace.ReplaceAllString(stderr.String(), ""), cmd.ProcessState.ExitCode()}
}

// coverageRace is what Go prints under make cover when two programs write the same file at once.
var coverageRace = regexp.MustCompile(`error: coverage meta-data emit failed: .*\n`)

// Git runs git, which must succeed, and returns its trimmed output.
func (r Repo) Git(args ...string) string {
	result := r.Run("git", args...)
	if result.Exit != 0 {
		r.Fatalf("git %q in %s: exit %d\n%s%s", args, r.Dir, result.Exit, result.Stdout, result.Stderr)
	}
	return strings.TrimSpace(result.Stdout)
}

// Write writes a file, making its folders. A script is made executable.
func (r Repo) Write(name, content string) {
	mode := fs.FileMode(0o666)
	if strings.HasPrefix(content, "#!") {
		mode = 0o777
	}
	r.OK(os.MkdirAll(filepath.Dir(r.Path(name)), 0o777))
	r.OK(os.WriteFile(r.Path(name), []byte(content), mode))
}

// Read returns a file's content.
func (r Repo) Read(name string) string {
	data, err := os.ReadFile(r.Path(name))
	r.OK(err)
	return string(data)
}

// Commit writes one file and commits it.
func (r Repo) Commit(name, content string) {
	r.Write(name, content)
	r.Git("--literal-pathspecs", "add", "--", name)
	r.Git("commit", "-q", "-m", "Change "+name)
}

// Copy returns a copy of the folder, at another path.
func (r Repo) Copy(to string) Repo {
	if result := r.Run("cp", "-a", r.Dir, to); result.Exit != 0 {
		r.Fatalf("cp: %s", result.Stderr)
	}
	return r.In(to)
}

// Files lists the checkout's files with their hashes, without lanes and derived files.
func (r Repo) Files() string {
	var list strings.Builder
	r.OK(filepath.WalkDir(r.Dir, func(path string, d fs.DirEntry, err error) error {
		name, _ := filepath.Rel(r.Dir, path)
		switch {
		case err != nil:
			return err
		case d.IsDir() && slices.Contains([]string{".git", ".worktrees", ".kittify/derived"}, name):
			return fs.SkipDir
		case d.Type().IsRegular():
			fmt.Fprintf(&list, "%s %x\n", name, sha256.Sum256([]byte(r.Read(path))))
		case !d.IsDir():
			target, _ := os.Readlink(path)
			fmt.Fprintf(&list, "%s -> %s\n", name, target)
		}
		return nil
	}))
	return list.String()
}

// Checkout describes all that belongs to the user: HEAD, the index, git status and the files.
func (r Repo) Checkout() string {
	return strings.Join([]string{
		r.Run("git", "symbolic-ref", "HEAD").Stdout, r.Run("git", "rev-parse", "HEAD").Stdout,
		r.Git("ls-files", "--stage"), r.Git("--no-optional-locks", "status", "--porcelain"), r.Files(),
	}, "\n")
}

// Everything is Checkout with every ref and worktree.
func (r Repo) Everything() string {
	return r.Checkout() + r.Git("for-each-ref") + "\n" + r.Git("worktree", "list", "--porcelain")
}
