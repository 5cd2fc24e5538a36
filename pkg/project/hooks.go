package project

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-kitty/git-kitty/hooks"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
)

// The repository's config includes worktreesConfig in linked worktrees. That includes hooksConfig
// in each of ours, which has their wiring. The paths are relative to git's common directory.
const (
	includeSection  = "includeIf.gitdir:**/worktrees/*"
	worktreesConfig = places.WorktreesConfig
	hooksConfig     = places.HooksConfig
	laneHooksDir    = places.LaneHooks
	hooksOff        = places.HooksUninstalled
	chainedSuffix   = ".before-kitty"
	signature       = "# Installed by git kitty"
)

var (
	reconcileHooks = []string{"post-merge", "post-rewrite"}
	laneHooks      = strings.Fields(`applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit
		prepare-commit-msg commit-msg post-commit pre-rebase post-checkout post-merge pre-push pre-auto-gc post-rewrite sendemail-validate`)
	// git calls these several times a command, so they are passed on only if the user has them.
	busyHooks = []string{"reference-transaction", "post-index-change"}
)

// HooksResult says where the hooks are.
type HooksResult struct {
	Installed bool   `json:"installed"`
	LaneHooks string `json:"lane_hooks_dir"`
	fault.Notes
}

// InstallHooks gives our worktrees the ownership hook, and the user's checkouts
// the two that run reconcile. No setting or tracked file of the user's changes.
func (p *Project) InstallHooks() (*HooksResult, error) {
	return p.changeHooks(true, func(common string) error {
		if err := cmp.Or(files.Remove(common, hooksOff), p.RefreshLaneHooks()); err != nil {
			return err
		}
		if dir := p.Repo.SharedSetting("core.hooksPath"); dir != "" {
			p.Note(fault.Warn(fault.HooksBypassed, "core.hooksPath is %s, so git will not run reconcile after a pull; call git-kitty-hook post-merge from your post-merge hook", dir))
		}
		for _, name := range reconcileHooks {
			hook := filepath.Join(common, "hooks", name)
			if files.Escapes(common, "hooks") {
				p.Note(fault.Warn(fault.HooksBypassed, "%s links to a folder of yours, which is left alone; call git-kitty-hook post-merge from your post-merge hook", filepath.Dir(hook)))
				break
			}
			if files.Exists(hook) && !isOurHook(hook) {
				if files.Exists(hook + chainedSuffix) {
					p.Note(fault.Warn(fault.HooksBypassed, "%s was replaced, and %s is in the way of chaining it; remove one", hook, hook+chainedSuffix))
					continue
				}
				if err := os.Rename(hook, hook+chainedSuffix); err != nil {
					return err
				}
			}
			if err := files.WriteMode(common, "hooks/"+name, hooks.Reconcile, 0o777); err != nil {
				return err
			}
		}
		return nil
	})
}

// UninstallHooks puts back what InstallHooks changed. New lanes then get no hooks either.
func (p *Project) UninstallHooks() (*HooksResult, error) {
	return p.changeHooks(false, func(common string) error {
		if err := files.Write(common, hooksOff, []byte("Undo with: git kitty hooks install\n")); err != nil {
			return err
		}
		if p.included() {
			if err := p.Repo.Configure(includeSection, "path", ""); err != nil {
				return err
			}
		}
		for _, name := range reconcileHooks {
			hook := filepath.Join(common, "hooks", name)
			var err error
			if isOurHook(hook) {
				err = os.Remove(hook)
			}
			if !files.Exists(hook) && files.Exists(hook+chainedSuffix) {
				err = os.Rename(hook+chainedSuffix, hook)
			}
			if err != nil {
				return err
			}
		}
		if err := errors.Join(p.rehomeStrays(), p.removeGuardsBesides(nil)); err != nil {
			return err
		}
		for _, name := range []string{worktreesConfig, hooksConfig, laneHooksDir, places.GuardHooks} {
			if err := os.RemoveAll(filepath.Join(common, name)); err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *Project) changeHooks(installed bool, change func(common string) error) (*HooksResult, error) {
	release, err := p.Lock(WorktreesLock)
	if err != nil {
		return nil, err
	}
	defer release()
	return &HooksResult{Installed: installed, LaneHooks: filepath.Join(p.Repo.CommonDir, laneHooksDir)}, change(p.Repo.CommonDir)
}

// HooksIntact reports whether the hooks are as InstallHooks or UninstallHooks would leave them.
func (p *Project) HooksIntact() bool {
	if p.hooksDeclined() {
		return true
	}
	common := p.Repo.CommonDir
	// What an earlier version has installed guards as well, and the next lane brings it up to date.
	if !p.isWired(p.wiring()) && !p.isWired(byHooksPath) {
		return false
	}
	if !p.HasProjectFiles() { // a task leaves the user's own hooks alone
		return p.included()
	}
	for _, name := range reconcileHooks {
		hook := filepath.Join(common, "hooks", name)
		blocked := files.Escapes(common, "hooks") || files.Exists(hook) && files.Exists(hook+chainedSuffix)
		if !isOurHook(hook) && !blocked {
			return false
		}
	}
	return p.included()
}

func (p *Project) hooksDeclined() bool {
	return files.Exists(filepath.Join(p.Repo.CommonDir, hooksOff))
}

func (p *Project) included() bool {
	config, _ := os.ReadFile(filepath.Join(p.Repo.CommonDir, "config")) // the repository opened, so it is there
	return bytes.Contains(config, []byte(worktreesConfig))
}

func isOurHook(path string) bool {
	script, _ := os.ReadFile(path) // what cannot be read is not ours
	return bytes.Contains(script, []byte(signature))
}
