package cli

import (
	"runtime/debug"

	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/upgrade"
)

type upgradeCmd struct {
	DryRun bool `help:"Show the plan, and change nothing."`
	Commit bool `help:"Commit the changes, and nothing else."`

	Yes         bool `hidden:"" short:"y" aliases:"force"`
	Project     bool `hidden:""`
	Verbose     bool `hidden:"" short:"v" ignored:""`
	NoWorktrees bool `hidden:"" ignored:""`
	NoNag       bool `hidden:"" ignored:""`
}

func (*upgradeCmd) Help() string {
	return `Takes every mission, from any generation of Spec Kitty, to the present layout: state moves into the log, work
packages get ids and ownership, and agents' commands become shims. It changes everything or nothing, and leaves the
changes uncommitted for you to review. Spec Kitty cannot read the work packages' files afterwards.`
}

func (c *upgradeCmd) action() action {
	return inRepository(func(_ *session, st *store.Store) (*upgrade.Result, error) {
		debug.SetGCPercent(30) // every changed file is in memory, before and after
		return upgrade.Run(st.Project, upgrade.Request{DryRun: c.DryRun, Commit: c.Commit})
	}, showUpgrade)
}

func showUpgrade(out *screen.Screen, r *upgrade.Result) {
	size := text.Count(r.Missions, "mission") + " with " + text.Count(r.WPs, "work package")
	switch {
	case r.Changed && r.DryRun:
		showPaths(out, r.Written, r.Removed)
		out.Line("Would upgrade %s, adding %s.", size, text.Count(r.Events, "event"))
		out.Next("git kitty upgrade")
	case r.Changed:
		out.Line("Upgraded %s: wrote %s, removed %d, added %s.", size, text.Count(len(r.Written), "file"), len(r.Removed), text.Count(r.Events, "event"))
	default:
		out.Line("The project is up to date: %s.", size)
	}
	if r.Commit != "" {
		out.Line("Committed as %s.", r.Commit.Short())
		out.Next("git kitty status")
	} else if r.Changed && !r.DryRun {
		out.Line("Review the changes with git status and git diff.")
		out.Next("git kitty upgrade --commit")
	}
}

func showPaths(out *screen.Screen, written, removed []string) {
	for _, path := range written {
		out.Line("  %s %s", screen.Green.Of("write "), path)
	}
	for _, path := range removed {
		out.Line("  %s %s", screen.Red.Of("remove"), path)
	}
}
