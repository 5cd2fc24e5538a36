package test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

const scriptsDir = "../testdata/scripts"

// TestScripts runs testdata/scripts, whose README describes the commands below.
func TestScripts(t *testing.T) {
	t.Parallel()
	folders, err := filepath.Glob(scriptsDir + "/*/*.txtar")
	if err != nil || len(folders) == 0 {
		t.Fatalf("no scripts: %v", err)
	}
	for i := range folders {
		folders[i] = filepath.Dir(folders[i])
	}
	for _, folder := range slices.Compact(folders) {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{Dir: folder, Setup: setUpScript, Cmds: scriptCommands(), Condition: condition, RequireExplicitExec: true, UpdateScripts: *update})
		})
	}
}

func condition(name string) (bool, error) {
	switch name {
	case "mount":
		return exec.Command("unshare", "-rm", "mount", "-t", "tmpfs", "none", os.TempDir()).Run() == nil, nil
	case "root":
		return os.Getuid() == 0, nil
	case "new-formats":
		return os.Getenv(sandbox.NewFormatsVariable) != "", nil
	}
	return false, errors.New("there is no such condition")
}

// script is the state of one script, and the line that it is at.
type script struct {
	*testscript.TestScript
	negated bool
	env     []string
	last    sandbox.Reply
	// remembered holds what remember saw, by its argument.
	remembered map[string]string
}

type scriptKey struct{}

func setUpScript(env *testscript.Env) error {
	vars, err := sandbox.Environment(bin, filepath.Join(env.WorkDir, "home"))
	env.Vars = append(env.Vars, append(vars, "BIN="+bin)...)
	env.Values[scriptKey{}] = &script{env: vars, remembered: map[string]string{}}
	return err
}

func scriptCommands() map[string]func(*testscript.TestScript, bool, []string) {
	commands := map[string]func(*script, []string){
		"git": (*script).git, "ok": (*script).ok, "refused": (*script).refused, "json": (*script).json, "warned": (*script).warned,
		"hint": (*script).hint, "same": (*script).same, "board": (*script).board, "unchanged": (*script).unchanged,
		"replace": (*script).replace, "resave": (*script).resave,

		"save":     func(s *script, a []string) { s.Setenv(a[0], s.last.Get(a[1])) },
		"rev":      func(s *script, a []string) { s.Setenv(a[0], s.repo().Git("rev-parse", a[1])) },
		"remember": func(s *script, a []string) { s.remembered[strings.Join(a, " ")] = s.state(a) },
		"put":      func(s *script, a []string) { s.repo().Write(a[0], unescape(a[1])) },
		"append":   func(s *script, a []string) { s.repo().Write(a[0], s.repo().Read(a[0])+unescape(a[1])) },
		"commit":   func(s *script, a []string) { s.repo().In(a[0]).Commit(a[1], unescape(a[2])) },
		"config": func(s *script, a []string) {
			s.repo().Commit(".kittify/config.yaml", s.repo().Read(".kittify/config.yaml")+unescape(a[0])+"\n")
		},
		"use":        (*script).useTool,
		"project":    func(s *script, _ []string) { s.enter(s.repo().In("repo").Project().Dir) },
		"repository": func(s *script, _ []string) { s.enter(s.repo().In("repo").Plain().Dir) },
		"task": func(s *script, a []string) {
			started := s.repo().Must(append([]string{"task"}, a[1:]...)...)
			s.Setenv(a[0], started.Get("mission_slug"))
			s.Setenv(a[0]+"_DIR", started.Get("workspace_path"))
		},
		"origin": func(s *script, _ []string) {
			remote := filepath.Join(s.Getenv("WORK"), "origin.git")
			s.repo().Git("init", "-q", "--bare", remote)
			s.repo().Git("remote", "add", "origin", remote)
			s.repo().Git("push", "-q", "-u", "origin", "main")
		},
		"clone": func(s *script, a []string) {
			work := s.repo().In(s.Getenv("WORK"))
			work.Git(slices.Concat([]string{"clone", "-q"}, a[1:], []string{"file://" + work.Path("origin.git"), a[0]})...)
			s.enter(work.Path(a[0]))
			s.repo().Must("init")
		},
		"forge": func(s *script, a []string) { s.repo().In(s.Getenv("WORK")).AsForge("origin.git").Merge(a[0], a[1]) },
		"pushto": func(s *script, a []string) {
			s.repo().In(s.Getenv("WORK")).AsForge("origin.git").Push(a[0], a[1], unescape(a[2]))
		},
		"draft":    func(s *script, a []string) { s.use(s.repo().Draft(a[0], a[1:]...)) },
		"mission":  func(s *script, a []string) { s.use(s.repo().Mission(a[0], a[1:]...)) },
		"wp":       func(s *script, a []string) { s.mission().WriteWP(strings.Join(a, " ")) },
		"start":    func(s *script, a []string) { s.Setenv(a[0], s.mission().Start(a[0]).Dir) },
		"handin":   func(s *script, a []string) { s.Setenv(a[0], s.mission().HandIn(a[0], unescapeAll(a[1:])...).Dir) },
		"approved": func(s *script, a []string) { s.Setenv(a[0], s.mission().Approve(a[0], unescapeAll(a[1:])...).Dir) },
	}
	bound := map[string]func(*testscript.TestScript, bool, []string){}
	for name, command := range commands {
		bound[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			if negated && !slices.Contains([]string{"git", "warned", "same"}, name) {
				ts.Fatalf("%s cannot be negated", name)
			}
			s := ts.Value(scriptKey{}).(*script)
			s.TestScript, s.negated = ts, negated
			command(s, args)
		}
	}
	return bound
}

func unescape(s string) string {
	unquoted, err := strconv.Unquote(`"` + strings.ReplaceAll(s, `"`, `\"`) + `"`)
	if err != nil {
		panic("bad escape in " + s)
	}
	return unquoted
}

func unescapeAll(list []string) []string {
	for i := range list {
		list[i] = unescape(list[i])
	}
	return list
}

func (s *script) repo() sandbox.Repo {
	return sandbox.Repo{Dir: s.MkAbs("."), Env: s.env, Fatalf: s.Fatalf, Check: checkContract}
}

// useTool gives the script a current git, or that with its new formats.
func (s *script) useTool(args []string) {
	home := s.Getenv("HOME")
	variables, err := sandbox.NewFormats(s.env, home)
	if err != nil {
		s.Fatalf("%v; begin the script with: [!exec:git-current] skip", err)
	}
	if args[0] == "current-git" {
		variables = variables[:1]
	}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		s.Setenv(name, value)
	}
	s.env = append(s.env, variables...)
}

func (s *script) enter(dir string) { s.Check(s.Chdir(dir)) }

func (s *script) mission() sandbox.Mission {
	return sandbox.Mission{Repo: s.repo(), Slug: s.Getenv("M"), ID: s.Getenv("ID")}
}

func (s *script) use(m sandbox.Mission) {
	s.Setenv("M", m.Slug)
	s.Setenv("ID", m.ID)
	s.Setenv("D", m.Folder())
}

func (s *script) run(args []string) sandbox.Result {
	err := s.Exec("git", args...)
	r := sandbox.Result{Stdout: s.ReadFile("stdout"), Stderr: s.ReadFile("stderr")}
	if exit, ok := err.(interface{ ExitCode() int }); ok {
		r.Exit = exit.ExitCode()
	} else {
		s.Check(err)
	}
	if i := slices.Index(args, "kitty"); i >= 0 && slices.Contains(args, "--json") {
		s.last = s.repo().Reply(args[i+1:], r)
	}
	return r
}

func (s *script) git(args []string) {
	if r := s.run(args); (r.Exit != 0) != s.negated {
		s.Fatalf("git exited with %d", r.Exit)
	}
}

func (s *script) ok(args []string) { s.git(slices.Concat([]string{"kitty"}, args, []string{"--json"})) }

func (s *script) refused(args []string) {
	s.run(slices.Concat([]string{"kitty"}, args[1:], []string{"--json"}))
	s.json([]string{"error_code=" + args[0]})
}

var assertion = regexp.MustCompile(`(?s)^([^=~!]+)(!?)([=~])(.*)$`)

func (s *script) json(args []string) {
	for _, arg := range args {
		m := assertion.FindStringSubmatch(arg)
		got := s.last.Get(m[1])
		holds := got == m[4]
		if m[3] == "~" {
			holds = regexp.MustCompile("(?s)" + m[4]).MatchString(got)
		}
		if holds == (m[2] == "!") || m[2] == "!" && got == "<absent>" {
			s.Fatalf("want %s, but it is %s", arg, got)
		}
	}
}

func (s *script) warned(args []string) {
	found := false
	for i, code := range s.last.List("warnings.*.code") {
		message := s.last.Get("warnings." + strconv.Itoa(i) + ".message")
		found = found || code == args[0] && regexp.MustCompile("(?s)"+append(args, "")[1]).MatchString(message)
	}
	if found == s.negated {
		s.Fatalf("the warnings are %s", s.last.Get("warnings"))
	}
}

func (s *script) hint(_ []string) { s.Check(s.Exec("sh", "-c", s.last.Get("hint"))) }

func (s *script) same(args []string) {
	if a, b := s.repo().Git("rev-parse", args[0]), s.repo().Git("rev-parse", args[1]); (a == b) == s.negated {
		s.Fatalf("%s is %s, and %s is %s", args[0], a, args[1], b)
	}
}

func (s *script) board(want []string) {
	if got := s.mission().Board(); got != strings.Join(want, " ") {
		s.Fatalf("the board is: %s", got)
	}
}

func (s *script) state(args []string) string {
	switch strings.Join(args, " ") {
	case "checkout":
		return s.repo().Checkout()
	case "files":
		return s.repo().Files()
	}
	return s.repo().Everything()
}

func (s *script) unchanged(args []string) {
	if changes := diff.Diff("before", []byte(s.remembered[strings.Join(args, " ")]), "after", []byte(s.state(args))); changes != nil {
		s.Fatalf("it has changed:\n%s", changes)
	}
}

func (s *script) replace(args []string) {
	content, old := s.repo().Read(args[0]), unescape(args[1])
	if !strings.Contains(content, old) {
		s.Fatalf("%s does not hold %q", args[0], old)
	}
	s.Check(os.WriteFile(s.MkAbs(args[0]), []byte(strings.ReplaceAll(content, old, unescape(args[2]))), 0o666))
}

// resave saves files again with a byte order mark and CRLF, in UTF-8 ("windows") or "utf16".
func (s *script) resave(args []string) {
	form := map[string]encoding.Encoding{"windows": unicode.UTF8BOM, "utf16": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)}[args[0]]
	for _, name := range args[1:] {
		content, _, err := transform.String(unicode.BOMOverride(transform.Nop), s.repo().Read(name))
		s.Check(err)
		content, err = form.NewEncoder().String(strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(content))
		s.Check(err)
		s.repo().Write(name, content)
	}
}
