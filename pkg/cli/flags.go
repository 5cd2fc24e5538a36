package cli

import (
	"cmp"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

// missionFlags name a mission, and who is acting.
type missionFlags struct {
	Context string `placeholder:"TOKEN" help:"Token that names a work package and its mission."`
	Mission string `aliases:"feature" placeholder:"MISSION" help:"Mission's folder name or id, or a prefix of either."`
	Agent   string `aliases:"actor" placeholder:"NAME" help:"Who is acting. The default is KITTY_AGENT, or else git's user.name."`
}

func (f missionFlags) selector() binding.Selector {
	return binding.Selector{Context: f.Context, Mission: f.Mission}
}

func (f missionFlags) subject() workflow.Subject {
	return workflow.Subject{Selector: f.selector(), Agent: f.Agent}
}

// wpFlags also name a work package.
type wpFlags struct {
	missionFlags
	WP string `name:"wp" aliases:"wp-id" placeholder:"WP" help:"Work package's code, such as WP01."`
}

func (f wpFlags) subject() workflow.Subject {
	sub := f.missionFlags.subject()
	sub.WP = f.WP
	return sub
}

// wpArgument is wpFlags for a command whose argument is the work package.
type wpArgument struct {
	Code string `arg:"" optional:"" name:"wp" help:"Work package's code, such as WP01, or a task's name. In its worktree, or with --context, leave it out."`
	missionFlags
	WP string `name:"wp" hidden:""`
}

func (f wpArgument) subject() workflow.Subject {
	return wpFlags{f.missionFlags, cmp.Or(f.Code, f.WP)}.subject()
}

// nameArgument is wpArgument for the commands that are mostly used on tasks.
type nameArgument struct {
	Name string `arg:"" optional:"" help:"A task's name or the start of it, or a work package's code. In its worktree, leave it out."`
	missionFlags
	WP string `name:"wp" hidden:""`
}

func (f nameArgument) subject() workflow.Subject {
	return wpArgument{Code: f.Name, missionFlags: f.missionFlags, WP: f.WP}.subject()
}
