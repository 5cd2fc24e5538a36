package cli

import (
	"cmp"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

type ownCmd struct {
	Add   ownAddCmd   `cmd:"" help:"Let a work package own more, on the record."`
	Share ownShareCmd `cmd:"" help:"Let a work package share files with others, on the record."`
	Give  ownGiveCmd  `cmd:"" help:"Hand some of a work package's files to another, on the record."`
	Who   ownWhoCmd   `cmd:"" help:"Name the work packages that own or share paths."`
}

// ownFlags is what add, share and give have in common.
type ownFlags struct {
	Patterns []string `arg:"" name:"pattern" help:"Files, folders or globs, from the repository's root."`
	wpFlags
	Note  string `placeholder:"TEXT" help:"Why, for the record."`
	Force bool   `help:"Change the files of work that another agent holds, on the record."`
}

func (c *ownFlags) request() workflow.OwnRequest {
	return workflow.OwnRequest{Subject: c.subject(), Patterns: c.Patterns, Note: c.Note, Force: c.Force}
}

type ownAddCmd struct{ ownFlags }

func (c *ownAddCmd) action() action {
	return inProject(func(_ *session, st *store.Store) (*workflow.Widened, error) {
		return workflow.Own(st, c.request())
	}, showFiles)
}

type ownShareCmd struct{ ownFlags }

func (*ownShareCmd) Help() string {
	return `Each work package that changes a shared file shares it itself. If one of them owns it, that one goes first.`
}

func (c *ownShareCmd) action() action {
	return inProject(func(_ *session, st *store.Store) (*workflow.Widened, error) {
		return workflow.Share(st, c.request())
	}, showFiles)
}

type ownGiveCmd struct {
	ownFlags
	To string `required:"" placeholder:"WP" help:"The work package that gets them."`
}

func (*ownGiveCmd) Help() string {
	return `The giver must own the files, and must not have changed them. They may be a part of a folder that it owns.`
}

func (c *ownGiveCmd) action() action {
	return inProject(func(_ *session, st *store.Store) (*workflow.Widened, error) {
		return workflow.Give(st, workflow.GiveRequest{OwnRequest: c.request(), To: c.To})
	}, showFiles)
}

func showFiles(out *screen.Screen, r *workflow.Widened) {
	if r.To != "" && len(r.Added) > 0 {
		out.Line("%s now owns %s", r.To, strings.Join(r.Added, ", "))
	}
	out.Line("%s owns %s", r.WP, cmp.Or(strings.Join(r.Owned, ", "), "nothing"))
	if len(r.Shared) > 0 {
		out.Line("%s shares %s", r.WP, strings.Join(r.Shared, ", "))
	}
	if len(r.Given) > 0 {
		out.Line("%s has given away %s", r.WP, strings.Join(r.Given, ", "))
	}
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
		owners := nameOwners(p.Owners)
		if len(p.Sharers) > 0 {
			owners = append(owners, "shared by "+text.List(nameOwners(p.Sharers)))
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

func nameOwners(owners []workflow.Owner) []string {
	var names []string
	for _, o := range owners {
		names = append(names, string(o.WP)+" of "+o.Mission+" ("+strings.TrimSuffix(string(o.State)+", "+string(o.Agent), ", ")+")")
	}
	return names
}
