package forge_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
	"github.com/git-kitty/git-kitty/test/forges"
	"github.com/git-kitty/git-kitty/test/sandbox"
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "git-kitty-forge")
	if err == nil {
		err = prepare(dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	os.RemoveAll(dir)
	os.Exit(code)
}

// prepare builds git-kitty-forge, and leaves this process none of the user's tokens, programs that have some, or settings.
func prepare(dir string) error {
	bin := filepath.Join(dir, "bin")
	output, err := exec.Command("go", "build", "-trimpath", "-o", bin+"/", "github.com/git-kitty/git-kitty/cmd/git-kitty-forge").CombinedOutput()
	if err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	for _, program := range []string{"gh", "glab"} {
		err = os.WriteFile(filepath.Join(bin, program), []byte("#!/bin/sh\nexit 1\n"), 0o777)
		if err != nil {
			return err
		}
	}
	env, err := sandbox.Environment(bin, filepath.Join(dir, "home"))
	if err != nil {
		return err
	}
	os.Clearenv()
	for _, variable := range append(env, "TMPDIR="+dir) {
		name, value, _ := strings.Cut(variable, "=")
		os.Setenv(name, value)
	}
	return nil
}

// story is a repository on a forge, with Dev's clone of it and Dev's session.
type story struct {
	*testing.T
	forge   forges.Forge
	repo    forges.Repo
	clone   sandbox.Repo
	session *forge.Session
}

// newStory pushes main, and a commit on each of some branches.
func newStory(t *testing.T, f forges.Forge, branches ...string) *story {
	t.Helper()
	s := &story{T: t, forge: f, repo: f.NewRepo(t, filepath.Base(t.Name()))}
	s.clone = sandbox.Repo{Dir: t.TempDir(), Env: os.Environ(), Fatalf: t.Fatalf}.Plain()
	s.clone.Git("remote", "add", "origin", s.repo.URL(forges.Dev))
	for _, branch := range branches {
		s.clone.Git("checkout", "-q", "-b", branch, "main")
		s.clone.Commit(branch+".txt", "one\ntwo\nthree\n")
	}
	s.clone.Git(append([]string{"push", "-q", "origin", "main"}, branches...)...)
	s.session = s.connect(s.repo.URL(forges.Dev), s.repo.URL(forges.Dev))
	return s
}

func (s *story) place(base, head string) forge.Place {
	s.Helper()
	place, err := forge.Locate(forge.Remotes{Base: []string{base}, Head: []string{head}, Kind: s.forge.Kind()})
	s.ok(err)
	return place
}

func (s *story) connect(base, head string) *forge.Session {
	s.Helper()
	session, err := forge.Connect(s.Context(), s.clone.Dir, s.place(base, head))
	s.ok(err)
	s.Cleanup(session.Close)
	return session
}

func (s *story) ok(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// must takes the results of a call that has to succeed.
func (s *story) must(request *forge.Request, err error) *forge.Request {
	s.Helper()
	s.ok(err)
	return request
}

func proposal(branch string) forge.Proposal {
	return forge.Proposal{Branch: branch, Base: "main", Title: "Add " + branch, Body: "About " + branch}
}

func (s *story) open(branch string) *forge.Request {
	s.Helper()
	return s.must(s.session.Create(proposal(branch)))
}

// pushMore adds a commit to a branch, and returns it.
func (s *story) pushMore(branch string) string {
	s.Helper()
	s.clone.Git("checkout", "-q", branch)
	s.clone.Commit("after-"+s.tip(branch), "more\n")
	s.clone.Git("push", "-q", "origin", branch)
	return s.tip(branch)
}

func (s *story) tip(branch string) string { return s.clone.Git("rev-parse", branch) }

func (s *story) remoteTip(ref string) string {
	commit, _, _ := strings.Cut(s.clone.Git("ls-remote", "origin", ref), "\t")
	return commit
}

// feedback is about the first request.
func (s *story) feedback(commit string) *forge.Feedback {
	s.Helper()
	feedback, err := s.session.Feedback(1, commit)
	s.ok(err)
	return feedback
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// failsWith checks an error's code, that it has a hint, and that its message has some words.
func failsWith(t testing.TB, err error, code fault.Code, words ...string) {
	t.Helper()
	if !fault.Is(err, code) {
		t.Fatalf("got %v, want %s", err, code)
	}
	if fault.From(err).Hint == "" {
		t.Errorf("%v has no hint", err)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q does not say %q", err, word)
		}
	}
	if strings.Contains(err.Error()+fault.From(err).Hint, "secret") {
		t.Errorf("%q shows a secret", err)
	}
}
