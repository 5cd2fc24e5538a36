package cli

import (
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

type ownCmd struct {
	Add ownAddCmd `cmd:"" help:"Let a work package own more, on the record."`
	Who ownWhoCmd `cmd:"" help:"Name the work packages that own paths."`
}

type ownAddCmd struct {
	Patterns []string `arg:"" name:"pattern" help:"Files, folders or globs, from the repository's root."`
	wpFlags
	Note  string `placeholder:"TEXT" help:"Why, for the record."`
	Force bool   `help:"Widen work that another agent holds, on the record."`
}

func (c *ownAddCmd) action() action {
	return inProject(func(_ *session, st *store.Store) (*workflow.Widened, error) {
		return workflow.Own(st, workflow.OwnRequest{Subject: c.subject(), Patterns: c.Patterns, Note: c.Note, Force: c.Force})
	}, func(out *screen.Screen, r *workflow.Widened) {
		out.Line("%s owns %s", r.WP, strings.Join(r.Owned, ", "))
	})
}

type ownWhoCmd struct {
	Paths []string `arg:"" name:"path" help:"Paths, which need not exist. Every open mission is asked, unless one is named."`
	missionFlags
}

func (c *ownWhoCmd) action() action {
	return inProject(func(s *session, st *store.Store) (*workflow.Ownership, error) {
		return workflow.Who(st, c.selector(), s.dir, c.Paths)
	}, showOwners)
}

func showOwners(out *screen.Screen, r *workflow.Ownership) {
	for _, p := range r.Paths {
		var owners []string
		for _, o := range p.Owners {
			owners = append(owners, string(o.WP)+" of "+o.Mission+" ("+strings.TrimSuffix(string(o.State)+", "+string(o.Agent), ", ")+")")
		}
		if p.Shared {
			owners = append(owners, "shared by all")
		}
		if owners == nil {
			owners = []string{"nobody"}
		}
		out.Line("%s: %s", screen.Bold.Of(p.Path), text.List(owners))
	}
}
