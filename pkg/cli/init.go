package cli

import (
	"path/filepath"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/agents"
	"github.com/git-kitty/git-kitty/pkg/internal/files"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
)

type initCmd struct {
	Dir            string   `arg:"" optional:"" help:"Folder of the project, which may be a subfolder of a repository. It gets a repository if it is in none."`
	AI             []string `name:"ai" placeholder:"AGENTS" help:"Agents to give slash commands, such as claude,codex."`
	Here           bool     `help:"Make a project of this very folder, also inside another project."`
	NonInteractive bool     `aliases:"yes" help:"Accepted for scripts: init never asks."`
}

func (*initCmd) Help() string {
	return `Writes the config and the ignore rules where they are missing, and commits nothing. In a clone of a project it only
installs the hooks. In a folder of a project it takes that project, and given no folder, the top of the repository.`
}

func (c *initCmd) action() action {
	isNewFolder, hasMissions := false, false
	show := func(out *screen.Screen, r *project.InitResult) { showInit(out, r, hasMissions) }
	return inRepository(func(s *session, st *store.Store) (*project.InitResult, error) {
		// Without --here, a folder that a project has already stands for that project.
		isInNoProject := c.Dir != "" && !st.HasProjectFiles()
		if c.Here || isNewFolder || isInNoProject {
			st.StartIn(s.dir)
		}
		missions, _ := st.Names() // they only decide what is offered next
		hasMissions = len(missions) > 0
		r, err := st.Init()
		if err != nil || r.UUID == "" || len(c.AI) == 0 {
			return r, err
		}
		added, err := agents.Add(st.Project, c.AI)
		if err == nil {
			r.Written = append(r.Written, slices.DeleteFunc(added.Written, func(name string) bool { return slices.Contains(r.Written, name) })...)
			r.Note(added.Noted()...)
		}
		return r, err
	}, show).after(func(s *session) (err error) {
		if _, err = agents.Lookup(c.AI); err != nil || c.Dir == "" {
			return err
		}
		if s.dir, err = filepath.Abs(c.Dir); err != nil {
			return err
		}
		isNewFolder = !files.Exists(s.dir)
		return project.Create(s.dir)
	})
}

func showInit(out *screen.Screen, r *project.InitResult, hasMissions bool) {
	if r.UUID == "" {
		out.Next("git kitty upgrade")
		return
	}
	out.Line("%s is a git kitty project, and its hooks are installed.", r.Root)
	showPaths(out, r.Written, nil)
	showHowToShareShims(out, r.Written)
	if len(r.Written) > 0 {
		out.Line("Commit these files, or let the first finalize do it.")
	}
	if hasMissions {
		out.Next("git kitty status")
		return
	}
	out.Next("git kitty mission create my-feature")
}
