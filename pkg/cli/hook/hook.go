// Package hook is the program that git's hooks call, and coding agents'. It has no grammar and
// links little, so that a commit stays quick.
package hook

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/guard"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	_ "github.com/git-kitty/git-kitty/pkg/internal/nocerts"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/reconcile"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Main runs the hook that the process's first argument names, and exits. Only
// a refusal fails: a hook that cannot do its work says so and stands
// aside, since hand-in and merge check everything again.
func Main() { os.Exit(run(append(os.Args, "")[1], screen.New(os.Stderr))) }

func run(name string, log *screen.Screen) int {
	hook := map[string]func(*store.Store) error{
		"pre-commit": preCommit, "pre-merge-commit": preMergeCommit, "post-merge": afterUpdate, "post-rewrite": afterUpdate,
		"pre-edit": preEdit, "displaced": displaced,
	}[name]
	if hook == nil {
		fmt.Fprintln(log, "usage: git-kitty-hook pre-commit|pre-merge-commit|post-merge|post-rewrite|pre-edit")
		return 2
	}
	p, err := project.Locate(".")
	if err == nil {
		defer p.Close()
		err = hook(store.New(p))
		log.Warn(p.Noted())
	}
	if errors.Is(err, errUsersHookRefused) { // it has said why
		return 1
	}
	if guardRefused(err) {
		log.Fail(fault.From(err))
		if name == "pre-edit" {
			return editRefused
		}
		return 1
	}
	if err != nil {
		log.Warn([]fault.Warning{fault.Warn(fault.HooksBypassed, "git kitty's %s hook did nothing: %v", name, err)})
	}
	return 0
}

// guardRefused tells the guard's refusal of a commit from its failure to judge one.
func guardRefused(err error) bool {
	onWrongBranch := fault.Is(err, fault.WorkspaceUnusable) && fault.From(err).WP != ""
	return onWrongBranch || fault.Is(err, fault.OwnershipViolation) || fault.Is(err, fault.AlreadyClaimed)
}

func preCommit(s *store.Store) error {
	if err := guard.Commit(s, nil); err != nil {
		return err
	}
	return makeUpForMissingHooks(s)
}

var errUsersHookRefused = errors.New("the user's own hook has refused the commit")

// makeUpForMissingHooks is for a lane that is older than the user's hooks. git has looked for them already, and found none.
func makeUpForMissingHooks(s *store.Store) error {
	folder := s.MissingHooks()
	if folder == "" {
		return nil
	}
	if err := s.ShareIgnoredHooks(); err != nil {
		return err
	}
	if !git.TakesHooksFromConfig() { // then our own script goes on to them
		return nil
	}
	script := filepath.Join(s.Repo.Workdir, folder, "pre-commit")
	if !files.Exists(script) {
		script = filepath.Join(s.Top, folder, "pre-commit")
	}
	missed := exec.Command(script)
	missed.Stdout, missed.Stderr = os.Stderr, os.Stderr
	err := missed.Run()
	if _, hasRefused := errors.AsType[*exec.ExitError](err); hasRefused { // git skips one that cannot be run, too
		return errUsersHookRefused
	}
	return nil
}

// displaced puts the hooks back in order after a hook manager has written over ours, and makes up for the check that was missed.
func displaced(s *store.Store) error {
	release, err := s.Lock(project.WorktreesLock)
	if err != nil {
		return err
	}
	err = s.RefreshLaneHooks()
	release()
	if err != nil {
		return err
	}
	return preCommit(s)
}

// preMergeCommit runs before git has written MERGE_HEAD, so the commits that
// are being merged are known only from its environment.
func preMergeCommit(s *store.Store) error {
	var merging []git.OID
	for _, variable := range os.Environ() {
		if rest, ok := strings.CutPrefix(variable, "GITHEAD_"); ok {
			id, _, _ := strings.Cut(rest, "=")
			merging = append(merging, git.OID(id))
		}
	}
	if merging == nil {
		return nil
	}
	return guard.Commit(s, merging)
}

// afterUpdate is silent in a project that reconcile would refuse.
func afterUpdate(s *store.Store) error {
	if s.Gate() != nil {
		return nil //nolint:nilerr // the next command says what is wrong
	}
	_, err := reconcile.AfterUpdate(s)
	return err
}
