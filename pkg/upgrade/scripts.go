package upgrade

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/agents"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/changeset"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
)

const scriptsDir = project.Dir + "/scripts"

// planScripts names all that it removes, since a script of the user's own cannot be told from one of Spec Kitty's.
func (u *upgrader) planScripts() error {
	if err := u.removeScripts(u.set, u.set, ""); err != nil {
		return err
	}
	_, removed := u.set.Paths()
	var scripts []string
	for _, name := range removed {
		if script, isScript := strings.CutPrefix(name, scriptsDir+"/"); isScript && path.Ext(name) != ".pyc" {
			scripts = append(scripts, text.Line(script))
		}
	}
	if len(scripts) > 0 && u.head != "" {
		u.set.Note(fault.Warn(fault.FileRemoved, "%s is removed, with %s; if one is your own, the commit %s has it", scriptsDir, strings.Join(scripts, ", "), u.head.Short()))
	}
	return nil
}

// noteCallersOfScripts names the user's own slash commands that the removal of the scripts breaks.
func (u *upgrader) noteCallersOfScripts() {
	if !files.Exists(filepath.Join(u.set.Root, scriptsDir)) {
		return
	}
	written, removed := u.set.Paths()
	for _, agent := range u.agents {
		names, _ := fs.Glob(os.DirFS(u.set.Root), agent.Dir+"/*") // the pattern is well formed
		for _, name := range names {
			isOurs := slices.Contains(written, name) || slices.Contains(removed, name)
			command, _ := files.Read(filepath.Join(u.set.Root, name)) // what cannot be read calls nothing
			if !isOurs && bytes.Contains(command, []byte(scriptsDir+"/")) {
				u.set.Note(fault.Warn(fault.FileKept, "%s names a script in %s, which is removed; have it call git kitty instead", name, scriptsDir))
			}
		}
	}
}

// removeScripts plans to remove the scripts of the checkout that from is for.
// Those that differ from what was first committed go into saved, under a prefix.
func (u *upgrader) removeScripts(from, saved *changeset.Set, prefix string) error {
	root := filepath.Join(from.Root, scriptsDir)
	if !files.Exists(root) || files.Escapes(from.Root, project.Dir) {
		return nil
	}
	if u.firstScripts == nil && u.head != "" {
		var err error
		if u.firstScripts, err = u.p.Repo.FirstVersions(u.p.Prefix.Path(scriptsDir)); err != nil {
			return err
		}
	}
	return filepath.WalkDir(root, func(full string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		name := path.Join(scriptsDir, full[len(root):])
		script, err := from.Read(name)
		first := u.firstScripts[u.p.Prefix.Path(name)]
		if err == nil && d.Type().IsRegular() && path.Ext(name) != ".pyc" && u.p.Repo.HashBlob(script.Data) != first && u.p.Repo.HashBlob(text.Normalize(script.Data)) != first {
			var where string
			where, err = saved.SaveAside(path.Join(prefix, name), script.Data)
			saved.Note(fault.Warn(fault.FileSaved, "%s differs from what the project first committed, and is saved as %s", path.Join(prefix, name), where))
		}
		return cmp.Or(err, from.Remove(name))
	})
}

// afterwards does what concerns this clone alone. Each part can be done again,
// so a failure is a warning, and the next upgrade makes it good.
func (u *upgrader) afterwards() {
	note := func(what string, err error) {
		if err != nil {
			u.result.Note(fault.Warn(fault.From(err).Code, "the project is upgraded, but %s: %v; upgrade again to finish", what, err))
		}
	}
	for _, w := range u.p.Worktrees() {
		if u.p.In(w) != u.set.Root && w.Exists() && !w.Main {
			note("the old scripts in "+w.Path+" are still there", u.clearWorktree(w))
		}
	}
	for _, m := range u.missions {
		for _, state := range append(status.States(), "doing") {
			if dir := path.Join(plan.Dir(m.slug), plan.TasksDir, string(state)); u.result.Changed && !files.Escapes(u.set.Root, dir) {
				_ = os.Remove(filepath.Join(u.set.Root, dir) + "/") // only an empty folder goes
			}
		}
	}
	if !u.p.HooksIntact() {
		_, err := u.p.InstallHooks()
		note("its hooks are not installed", err)
	}
	if _, err := u.p.SpecKittysHook(); err != nil && u.result.Changed {
		u.result.Note(fault.Warn(fault.HooksBypassed, "%v", err))
	}
	if u.result.Commit == "" {
		u.result.Note(agents.Ignored(u.p, u.agents, u.result.Written)...)
	}
}

// clearWorktree removes a worktree's copy of the scripts. Its branch still has
// them, so git is told not to miss them: work in flight there stays clean.
func (u *upgrader) clearWorktree(w *git.Worktree) error {
	from, saved := &changeset.Set{Root: u.p.In(w)}, &changeset.Set{Root: u.set.Root}
	if err := u.removeScripts(from, saved, path.Join("worktrees", filepath.Base(w.Path))); err != nil || len(from.Changes) == 0 {
		return err
	}
	if err := saved.Apply(); err != nil {
		return err
	}
	u.result.Note(saved.Noted()...)
	if err := w.Overlook(u.p.Prefix.Path(scriptsDir)); err != nil {
		return err
	}
	return from.Apply()
}
