package project

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/git-kitty/git-kitty/hooks"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
)

// The repository's config includes worktreesConfig in linked worktrees. That
// includes hooksConfig in each of ours, which points core.hooksPath at
// laneHooksDir. The paths are relative to git's common directory.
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
		return cmp.Or(files.Remove(common, worktreesConfig), files.Remove(common, hooksConfig), os.RemoveAll(filepath.Join(common, laneHooksDir)))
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

// RefreshLaneHooks brings the hooks of our worktrees up to date, unless the
// user has uninstalled them. The caller holds WorktreesLock.
func (p *Project) RefreshLaneHooks() error {
	if p.hooksDeclined() {
		return nil
	}
	common := p.Repo.CommonDir
	for name, data := range p.laneHookFiles() {
		mode := os.FileMode(0o666)
		if strings.HasPrefix(name, laneHooksDir+"/") {
			mode = 0o777
		}
		if err := files.WriteMode(common, name, data, mode); err != nil {
			return err
		}
	}
	if p.included() {
		return nil
	}
	return p.Repo.Configure(includeSection, "path", worktreesConfig)
}

// HooksIntact reports whether the hooks are as InstallHooks or UninstallHooks would leave them.
func (p *Project) HooksIntact() bool {
	if p.hooksDeclined() {
		return true
	}
	common := p.Repo.CommonDir
	for name, want := range p.laneHookFiles() {
		// Lines that are left over, such as those for a worktree that is gone, do no harm.
		have, _ := os.ReadFile(filepath.Join(common, name))
		for line := range bytes.Lines(want) {
			if !bytes.Contains(have, line) {
				return false
			}
		}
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

var globSpecial = regexp.MustCompile(`[*?\[\\]`)

func (p *Project) laneHookFiles() map[string][]byte {
	common := p.Repo.CommonDir
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	includes := []byte("# The worktrees that get git kitty's hooks.\n")
	for _, w := range p.Worktrees() {
		if !w.Main && files.Exists(filepath.Join(w.GitDir, BindingFile)) {
			name := globSpecial.ReplaceAllString(filepath.Base(w.GitDir), `\$0`)
			includes = fmt.Appendf(includes, "[includeIf \"gitdir:**/worktrees/%s\"]\n\tpath = %s\n", quote(name), filepath.Base(hooksConfig))
		}
	}
	content := map[string][]byte{
		worktreesConfig: includes,
		hooksConfig:     fmt.Appendf(nil, "[core]\n\thooksPath = \"%s\"\n", quote(filepath.Join(common, laneHooksDir))),
		git.MainRecord:  []byte(p.Root + "\n"),
	}
	for _, name := range laneHooks {
		content[laneHooksDir+"/"+name] = hooks.Lane
	}
	theirs := cmp.Or(p.Repo.SharedSetting("core.hooksPath"), filepath.Join(common, "hooks"))
	if !filepath.IsAbs(theirs) {
		theirs = filepath.Join(p.Root, theirs)
	}
	for _, name := range busyHooks {
		if files.Exists(filepath.Join(theirs, name)) {
			content[laneHooksDir+"/"+name] = hooks.Lane
		}
	}
	return content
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
