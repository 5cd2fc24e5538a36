package agents

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/changeset"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/internal/yamldoc"
	"github.com/git-kitty/git-kitty/pkg/project"
)

// Listing is the agents that we know.
type Listing struct {
	Agents []Listed `json:"agents"`
	fault.Notes
}

// Listed is an agent, and whether the project uses it.
type Listed struct {
	Agent
	Configured bool `json:"configured"`
	// Installed is set if it has all of its shims.
	Installed bool `json:"installed"`
}

// List returns every agent.
func List(p *project.Project) (*Listing, error) {
	config, err := p.Config()
	r := &Listing{}
	for _, a := range Registry() {
		missing := slices.ContainsFunc(allowed, func(c command) bool { return !files.Exists(filepath.Join(p.Home(), a.Path(c.name))) })
		r.Agents = append(r.Agents, Listed{a, slices.Contains(config.Agents.Available, a.Key), !missing})
	}
	return r, err
}

// Changed says which agents the project now has, and which files that took.
type Changed struct {
	Agents  []string `json:"agents"`
	Written []string `json:"written"`
	Removed []string `json:"removed"`
	fault.Notes
}

// Add writes the agents' shims, and lists the agents in the config. It commits nothing.
func Add(p *project.Project, keys []string) (*Changed, error) {
	return change(p, keys, func(set *changeset.Set, named []Agent, have []string) ([]string, error) {
		for _, a := range named {
			if !slices.Contains(have, a.Key) {
				have = append(have, a.Key)
			}
		}
		return have, PlanShims(set, named)
	})
}

// Remove takes the agents out of the config, and removes the shims that no other agent reads.
func Remove(p *project.Project, keys []string) (*Changed, error) {
	return change(p, keys, func(set *changeset.Set, named []Agent, have []string) ([]string, error) {
		have = slices.DeleteFunc(have, func(key string) bool { return slices.ContainsFunc(named, func(a Agent) bool { return a.Key == key }) })
		for _, a := range oneForEachFolder(named) {
			if slices.ContainsFunc(Registry(), func(other Agent) bool { return other.Dir == a.Dir && slices.Contains(have, other.Key) }) {
				continue
			}
			for _, c := range allowed {
				if err := removeAll(set, a.Paths(c.name)); err != nil {
					return nil, err
				}
			}
		}
		return have, nil
	})
}

func change(p *project.Project, keys []string, plan func(*changeset.Set, []Agent, []string) ([]string, error)) (*Changed, error) {
	named, err := Lookup(keys)
	if err != nil {
		return nil, err
	}
	set, file := &changeset.Set{Root: p.Home()}, filepath.Join(p.Home(), project.ConfigFile)
	data, err := files.ReadOptional(file)
	config, _, parseErr := p.ParseConfig(file, data)
	if err := cmp.Or(err, parseErr); err != nil {
		return nil, fault.From(err).Try(project.EditCommand(file))
	}
	r := &Changed{}
	if r.Agents, err = plan(set, named, slices.Clone(config.Agents.Available)); err != nil {
		return nil, err
	}
	if !slices.Equal(r.Agents, config.Agents.Available) {
		if data, err = yamldoc.Apply(file, data, yamldoc.Edit{Key: "agents.available", Value: append([]string{}, r.Agents...)}); err == nil {
			err = set.Write(project.ConfigFile, data)
		}
	}
	if err == nil {
		err = set.Apply()
	}
	r.Written, r.Removed = set.Paths()
	r.Note(set.Noted()...)
	r.Note(Ignored(p, named, r.Written)...)
	return r, err
}

// PlanShims plans to bring the agents' shims up to date.
func PlanShims(set *changeset.Set, agents []Agent) error {
	for _, a := range oneForEachFolder(agents) {
		if files.Escapes(set.Root, a.Dir) {
			set.Note(fault.Warn(fault.PathUnsafe, "%s gets no commands: %s is behind a symbolic link that leads out of the project", a.Name, a.Dir))
			continue
		}
		for _, c := range allowed {
			if err := Replace(set, a.Path(c.name), a.shim(c)); err != nil {
				return err
			}
			formerPaths := a.Paths(c.name)[1:]
			if err := removeAll(set, formerPaths); err != nil {
				return err
			}
		}
	}
	return nil
}

func removeAll(set *changeset.Set, names []string) error {
	for _, name := range names {
		if err := Replace(set, name, nil); err != nil {
			return err
		}
	}
	return nil
}

// Replace plans to give a command's file new content, or with nil, to remove
// it. Unless it is an untouched shim, what it held is saved aside and named.
func Replace(set *changeset.Set, name string, content []byte) error {
	if files.Escapes(set.Root, name) {
		set.Note(fault.Warn(fault.PathUnsafe, "%s is left alone: it is behind a symbolic link that leads out of the project", name))
		return nil
	}
	old, err := set.Read(name)
	if err != nil || old.Exists && content != nil && bytes.Equal(text.Normalize(old.Data), content) {
		return err
	}
	if old.Exists && !untouched(old.Data) {
		saved, err := set.SaveAside(name, old.Data)
		if err != nil {
			return err
		}
		set.Note(fault.Warn(fault.FileSaved, "%s is not as git kitty writes it, and is saved as %s", name, saved))
	}
	if content == nil {
		return set.Remove(name)
	}
	return set.Write(name, content)
}

// Ignored warns of the agents whose new shims git would not track.
func Ignored(p *project.Project, agents []Agent, written []string) []fault.Warning {
	var warnings []fault.Warning
	for _, a := range oneForEachFolder(agents) {
		if sample := a.Path(allowed[0].name); slices.Contains(written, sample) && p.Repo.Ignores(p.Home(), sample) {
			warnings = append(warnings, fault.Warn(fault.FileIgnored, "git ignores %s; to share its commands, run: git add -f %s/spec-kitty*", a.Dir, a.Dir))
		}
	}
	return warnings
}

// Present returns the agents whose folders hold any of our commands. Of those that share a folder, it gives the first.
func Present(root string) []Agent {
	exists := func(name string) bool { return files.Exists(filepath.Join(root, name)) }
	return slices.DeleteFunc(oneForEachFolder(Registry()), func(a Agent) bool {
		return !slices.ContainsFunc(allowed, func(c command) bool { return slices.ContainsFunc(a.Paths(c.name), exists) })
	})
}

func oneForEachFolder(agents []Agent) []Agent {
	var distinct []Agent
	for _, a := range agents {
		if !slices.ContainsFunc(distinct, func(other Agent) bool { return other.Dir == a.Dir }) {
			distinct = append(distinct, a)
		}
	}
	return distinct
}
