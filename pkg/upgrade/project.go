package upgrade

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/git-kitty/git-kitty/pkg/agents"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/changeset"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/ident"
	"github.com/git-kitty/git-kitty/pkg/internal/playbook"
	"github.com/git-kitty/git-kitty/pkg/internal/speckitty"
	"github.com/git-kitty/git-kitty/pkg/internal/yamldoc"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// upgrader plans and applies one upgrade.
type upgrader struct {
	p        *project.Project
	checkout *git.Worktree
	set      *changeset.Set
	result   *Result

	head git.OID
	// topLevel is what HEAD has at its root.
	topLevel map[string]git.Entry
	// defaultTarget is for missions that name none.
	defaultTarget string
	missions      []*mission
	agents        []agents.Agent
	// firstScripts gives each old script as the project first committed it.
	firstScripts map[string]git.OID
}

func (u *upgrader) plan() error {
	version, err := project.SchemaAt(u.set.Root)
	if err == nil && (version < 0 || version > project.SchemaVersion) {
		err = project.CheckSchema(version)
	}
	for _, step := range []func() error{u.survey, u.planMissions, u.planDerived, u.planScripts, u.planCharter, u.planShims, u.planOwnFiles} {
		if err == nil {
			err = step()
		}
	}
	return err
}

// survey asks git all that the missions' upgrades need, so that those can then run side by side.
func (u *upgrader) survey() (err error) {
	repo := u.p.Repo
	if err := files.Confine(u.set.Root, plan.SpecsDir); err != nil {
		return err
	}
	if u.head, err = u.checkout.Head(); err != nil {
		return err
	}
	if u.topLevel, err = repo.List(u.head, ""); err != nil {
		return err
	}
	if u.defaultTarget, err = speckitty.PrimaryBranch(repo); err != nil {
		return err
	}
	u.defaultTarget = cmp.Or(u.defaultTarget, u.checkout.Branch, "main")
	entries, _ := os.ReadDir(filepath.Join(u.set.Root, plan.SpecsDir)) // a project may have no missions
	ids := map[string]string{}
	for _, e := range entries {
		switch {
		case !plan.ValidSlug(e.Name()):
		case e.IsDir():
			m := &mission{upgrader: u, slug: e.Name(), folder: store.FolderAt(u.set.Root, e.Name()), set: &changeset.Set{Root: u.set.Root}}
			m.failure = m.identify(ids)
			u.missions = append(u.missions, m)
		case e.Type()&os.ModeSymlink != 0:
			u.set.Note(fault.Warn(fault.PathUnsafe, "%s is a symbolic link, and is left alone", plan.Dir(e.Name())))
		}
	}
	return err
}

// planMissions judges each mission by itself. One that cannot be upgraded is left as it is, and named.
func (u *upgrader) planMissions() error {
	const reportEvery = 100
	var g errgroup.Group
	var mu sync.Mutex
	g.SetLimit(runtime.GOMAXPROCS(0))
	for _, m := range u.missions {
		g.Go(func() error {
			if m.failure == nil {
				m.failure = m.plan()
			}
			mu.Lock()
			defer mu.Unlock()
			if m.failure == nil {
				u.result.WPs += len(m.wps)
				u.result.Events += len(m.added)
			}
			m.forgetContent()
			u.result.Missions++
			if u.result.Missions%reportEvery == 0 {
				u.p.Progress(fmt.Sprintf("read %d of %d missions", u.result.Missions, len(u.missions)))
			}
			return nil
		})
	}
	err := g.Wait()
	for _, m := range u.missions {
		if m.failure != nil {
			u.set.Note(fault.Warn(fault.MissionUnreadable, "%s is left as it is: %v; mend that, and upgrade again", m.slug, m.failure))
			continue
		}
		u.set.Merge(m.set)
	}
	return err
}

// planDerived removes the derived files that are tracked. From now on they are ignored.
func (u *upgrader) planDerived() error {
	var names []string
	for _, m := range u.missions {
		if m.failure == nil {
			names = append(names, path.Join(plan.Dir(m.slug), plan.SnapshotFile))
		}
	}
	derived := u.p.Prefix.Paths(project.DerivedDir, project.Dir+"/runtime", project.Dir+"/workspaces", project.Dir+"/dossiers", project.Dir+"/merge-state.json")
	tracked, err := u.checkout.Tracked(derived...)
	for _, file := range tracked {
		name, _ := u.p.Prefix.Cut(file)
		names = append(names, name)
	}
	for _, name := range names {
		committed, err := u.p.Repo.Entry(u.head, u.p.Prefix.Path(name))
		now, readErr := u.set.Read(name)
		if err := cmp.Or(err, readErr); err != nil {
			return err
		}
		if !now.Exists || committed.ID == "" || files.Escapes(u.set.Root, path.Dir(name)) {
			continue
		}
		if u.p.Repo.HashBlob(now.Data) != committed.ID {
			_, err = u.set.SaveAside(name, now.Data)
		}
		if err := cmp.Or(err, u.set.Remove(name)); err != nil {
			return err
		}
	}
	return err
}

// planCharter makes the constitution the charter, if it was ever filled in.
func (u *upgrader) planCharter() error {
	for _, name := range []string{project.Dir + "/constitution/constitution.md", project.Dir + "/memory/constitution.md"} {
		old, err := u.set.Read(name)
		if err != nil || files.Exists(filepath.Join(u.set.Root, playbook.CharterFile)) {
			return err
		}
		if old.Exists && old.Mode.IsRegular() && !files.Escapes(u.set.Root, name) && !strings.Contains(string(old.Data), "[PRINCIPLE_1_NAME]") {
			return u.set.Write(playbook.CharterFile, old.Data)
		}
	}
	return nil
}

// planShims serves the agents that the config lists, and those that have Spec Kitty's commands.
func (u *upgrader) planShims() error {
	data, err := files.ReadOptional(filepath.Join(u.set.Root, project.ConfigFile))
	if err != nil {
		return err
	}
	var config struct {
		Agents, Tools struct{ Available yamldoc.List }
	}
	_ = yamldoc.Decode(project.ConfigFile, data, &config) // planOwnFiles reports a broken config
	keys := append(config.Agents.Available.Strings(), config.Tools.Available.Strings()...)
	oldPrompts, _ := fs.Glob(os.DirFS(u.set.Root), ".codex/prompts/spec-kitty.*.md") // the pattern is well formed
	if oldPrompts != nil {
		keys = append(keys, "codex")
	}
	u.agents = agents.Present(u.set.Root)
	for _, key := range keys {
		known, err := agents.Lookup([]string{key})
		if u.agents = append(u.agents, known...); err != nil {
			u.set.Note(fault.Warn(fault.KeyIgnored, "the config lists the agent %q, which git kitty has no commands for", key))
		}
	}
	retired := map[string]bool{}
	for _, name := range strings.Fields("constitution clarify checklist") {
		for _, a := range u.agents {
			for _, file := range a.Paths(name) {
				retired[file] = true
			}
		}
	}
	for _, name := range strings.Fields("constitution clarify checklist specify research plan tasks analyze implement review accept merge status dashboard charter") {
		retired[".codex/prompts/spec-kitty."+name+".md"] = true
	}
	for _, name := range slices.Sorted(maps.Keys(retired)) {
		if files.Exists(filepath.Join(u.set.Root, name)) {
			err = cmp.Or(err, agents.Replace(u.set, name, nil))
		}
	}
	if err != nil {
		return err
	}
	if err := agents.PlanShims(u.set, u.agents); err != nil {
		return err
	}
	u.noteCallersOfScripts()
	return nil
}

// planOwnFiles stamps the schema, and gives the project an id that is derived from its beginnings.
func (u *upgrader) planOwnFiles() error {
	data, err := files.ReadOptional(filepath.Join(u.set.Root, project.MetadataFile))
	metadata, parseErr := yamldoc.Parse(project.MetadataFile, data, 0)
	if err := cmp.Or(err, parseErr); err != nil {
		return err
	}
	about := yamldoc.Get(metadata, "spec_kitty")
	facts := []string{yamldoc.Text(about, "project_uuid"), yamldoc.Text(about, "initialized_at")}
	if facts[0]+facts[1] == "" && len(u.missions) > 0 {
		facts = append(facts, u.missions[0].meta.ID)
	} else if facts[0]+facts[1] == "" {
		facts = append(facts, string(u.head))
	}
	changed, _, err := u.p.Scaffold(u.set.Root, ident.UUID(facts...))
	for _, name := range project.OwnFiles() {
		if data, ok := changed[name]; ok {
			err = cmp.Or(err, u.set.Write(name, data))
		}
	}
	return err
}
