// Package cli is the command line. A command parses its arguments, calls one
// operation, and renders the result for a person or as JSON.
package cli

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/interrupt"
	"github.com/git-kitty/git-kitty/pkg/internal/programs"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/internal/wire"
	"github.com/git-kitty/git-kitty/pkg/project"
)

// Main runs the process's command line, and exits. A program that is one verb names it.
func Main(verb ...string) { Servers{}.Main(verb...) }

// session is one run of the program.
type session struct {
	ctx      context.Context
	stdin    io.Reader
	out, log *screen.Screen
	servers  Servers
	args     []string
	// command is the arguments that a verb passes on to another program.
	command []string
	dir     string
	json    bool
	stamp   bool
	// reported is set once a command that goes on running has printed its result.
	reported bool
	fault.Notes
}

func (s *session) run(args []string) (exit int) {
	defer func() {
		if p := recover(); p != nil {
			exit = s.report(outcome{}, fault.Bug(p))
		}
	}()
	s.ctx = interrupt.ForCommandLine(s.ctx)
	s.args, s.json = args, slices.Contains(args, "--json")
	if verb, rest := splitVerb(args); verb != "" && findVerb(verb) == nil {
		return s.report(outcome{}, runExternal(verb, rest))
	}
	act, err := s.parse(args)
	if err == nil {
		s.dir, err = workingFolder()
	}
	if err != nil {
		return s.report(outcome{}, err)
	}
	s.stamp = act.stamp
	o, err := act.run(s)
	return s.report(o, s.repeatInProject(err))
}

// repeatInProject has the hint of a command about another project's mission be that same command, there.
func (s *session) repeatInProject(err error) error {
	if !fault.Is(err, fault.OtherProject) {
		return err
	}
	refusal := fault.From(err)
	return refusal.Try(text.Command(slices.Concat([]string{"git", "-C", refusal.Path, "kitty"}, s.args)...))
}

// workingFolder explains the folder's being gone, as it is after land in its own worktree.
func workingFolder() (string, error) {
	dir, err := os.Getwd()
	if !errors.Is(err, fs.ErrNotExist) {
		return dir, err
	}
	nearest := filepath.Clean(os.Getenv("PWD"))
	for filepath.IsAbs(nearest) && (!files.Exists(nearest) || filepath.Base(nearest) == project.WorktreesDir) {
		nearest = filepath.Dir(nearest)
	}
	return "", fault.New(fault.WorktreeMissing, "the folder that this command was typed in has been removed").Try(text.Command("cd", nearest))
}

// report prints how a command ended, and returns the exit code.
func (s *session) report(o outcome, err error) int {
	result, failure := wire.Settle(o.result, s.Noted(), err)
	switch {
	case s.reported && (s.json || failure == nil):
	case s.json:
		data := wire.Marshal(result)
		if s.stamp {
			data = wire.Stamp(data, failure == nil)
		}
		_, _ = s.out.Write(data) // if nobody is reading, there is nobody to tell
	default:
		if noted, ok := result.(interface{ Noted() []fault.Warning }); ok {
			s.log.Warn(noted.Noted())
		}
		if err == nil {
			buffered, w := *s.out, bufio.NewWriter(s.out)
			buffered.Writer = w
			o.show(&buffered)
			_ = w.Flush()
		}
		if failure != nil {
			s.log.Fail(failure)
		}
	}
	s.reported = true
	switch {
	case failure == nil:
		return 0
	case failure.Code == fault.Usage:
		return 2
	}
	return 1
}

func (s *session) progress(step string) {
	if !s.json {
		s.log.Line("%s", screen.Dim.Of(step))
	}
}

// splitVerb returns the first argument that is no flag, and all the others.
func splitVerb(args []string) (verb string, rest []string) {
	i := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	if i < 0 {
		return "", args
	}
	return args[i], slices.Delete(slices.Clone(args), i, i+1)
}

// runExternal becomes the program git-kitty-<verb>, which is looked for beside
// this one and then on PATH. It returns only if that fails.
func runExternal(verb string, args []string) error {
	path, err := programs.Find("git-kitty-" + verb)
	switch {
	case err == nil && !strings.Contains(verb, "/"):
		return syscall.Exec(path, append([]string{path}, args...), os.Environ())
	case findVerb(verb) != nil:
		return err
	}
	if err := instead(append([]string{verb}, args...)); err != nil {
		return err
	}
	e := fault.New(fault.Usage, "%q is not a git kitty command", verb).Suggest(verb, verbNames())
	return e.Try(text.Command(append([]string{"git", "kitty", "help"}, e.Candidates...)...))
}
