package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/agents"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/store"
)

type agentsCmd struct {
	Add    agentsAddCmd    `cmd:"" help:"Give agents their slash commands."`
	Remove agentsRemoveCmd `cmd:"" help:"Take agents' slash commands away."`
	List   agentsListCmd   `cmd:"" help:"List the agents, and say which the project has."`
}

type agentsAddCmd struct {
	Keys []string `arg:"" name:"agent" help:"Agents, such as claude or codex."`
}

func (c *agentsAddCmd) keys() []string { return strings.Split(strings.Join(c.Keys, ","), ",") }

func (c *agentsAddCmd) action() action {
	return inProject(func(_ *session, st *store.Store) (*agents.Changed, error) { return agents.Add(st.Project, c.keys()) }, showAgentsChanged)
}

type agentsRemoveCmd struct{ agentsAddCmd }

func (c *agentsRemoveCmd) action() action {
	return inProject(func(_ *session, st *store.Store) (*agents.Changed, error) { return agents.Remove(st.Project, c.keys()) }, showAgentsChanged)
}

func showAgentsChanged(out *screen.Screen, r *agents.Changed) {
	out.Line("Wrote %s and removed %d. The project's agents: %s.", text.Count(len(r.Written), "file"), len(r.Removed), cmp.Or(strings.Join(r.Agents, ", "), "none"))
	showHowToShareShims(out, r.Written)
	if len(r.Written)+len(r.Removed) > 0 {
		out.Next("git status")
	}
}

// showHowToShareShims says nothing unless some of the written files are shims.
func showHowToShareShims(out *screen.Screen, written []string) {
	var folders []string
	for _, a := range agents.Registry() {
		hasNews := slices.ContainsFunc(written, func(name string) bool { return strings.HasPrefix(name, a.Dir+"/") })
		if hasNews && !slices.Contains(folders, a.Dir) {
			folders = append(folders, a.Dir)
		}
	}
	if len(folders) > 0 {
		out.Line("A lane has only committed files, so commit the agents' commands: git add %s && git commit", strings.Join(folders, " "))
	}
}

type agentsListCmd struct{}

func (*agentsListCmd) action() action {
	return inProject(func(_ *session, st *store.Store) (*agents.Listing, error) { return agents.List(st.Project) },
		func(out *screen.Screen, r *agents.Listing) {
			for _, a := range r.Agents {
				state := screen.Span{}
				if a.Configured && a.Installed {
					state = screen.Green.Of("installed")
				} else if a.Configured {
					state = screen.Yellow.Of("lacks some commands")
				}
				out.Line("%s  %-18s  %-19s  %s", screen.Bold.Fit(a.Key, 11), a.Name, a.Dir, state)
			}
		})
}
