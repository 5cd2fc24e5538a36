package cli

import (
	"path/filepath"

	"github.com/git-kitty/git-kitty/pkg/guide"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

type missionCmd struct {
	Create             missionCreateCmd `cmd:"" help:"Start a mission: its folder, its id and a spec to fill in."`
	List               missionListCmd   `cmd:"" help:"List the missions, with their progress."`
	SetupPlan          setupPlanCmd     `cmd:"" help:"Write an outline of plan.md, unless there is one."`
	CheckPrerequisites prerequisitesCmd `cmd:"" help:"Say where a mission's documents are, and whether they are written."`
	SetTarget          setTargetCmd     `cmd:"" help:"Change the branch that a mission lands on."`
	Cancel             missionCancelCmd `cmd:"" help:"Cancel all unfinished work, keeping its commits."`
}

type missionCreateCmd struct {
	Name           string `arg:"" help:"A few words, which also name the folder."`
	MissionType    string `placeholder:"TYPE" help:"software-dev (the default), research, documentation, plan, or one of the project's own."`
	Target         string `aliases:"target-branch" placeholder:"BRANCH" help:"Branch to land on. The default is the current one."`
	FriendlyName   string `placeholder:"TEXT" help:"Title for people. The default is NAME."`
	PurposeTLDR    string `name:"purpose-tldr" placeholder:"TEXT" help:"Its purpose, in a line."`
	PurposeContext string `placeholder:"TEXT" help:"Its purpose, in a paragraph."`
}

func (c *missionCreateCmd) run(_ *session, st *store.Store) (*workflow.Created, error) {
	return workflow.Create(st, workflow.CreateRequest{
		Name: c.Name, Type: c.MissionType, Target: c.Target, FriendlyName: c.FriendlyName, PurposeTLDR: c.PurposeTLDR, PurposeContext: c.PurposeContext,
	})
}

func (c *missionCreateCmd) action() action { return inProject(c.run, showCreated) }

func showCreated(out *screen.Screen, r *workflow.Created) {
	out.Line("Created %s, to land on %s.", screen.Bold.Of(r.Slug), r.Target)
	out.Line("  Say what is wanted in  %s", r.SpecFile)
	out.Line("  Cut it into files like %s", filepath.Join(r.Dir, plan.TasksDir, "WP01-name.md"))
	out.Text("    ---\n    work_package_id: WP01\n    title: Session store\n    dependencies: []\n    owned_files: [src/session/**]\n    ---")
	out.Line("  Or be led through it:  %s", text.Command("git", "kitty", "next", "--mission", r.Slug))
	out.Line("  Then check the plan:   %s", text.Command("git", "kitty", "finalize", "--mission", r.Slug))
}

type missionListCmd struct{}

func (*missionListCmd) action() action {
	return inProject(func(_ *session, st *store.Store) (*workflow.MissionList, error) { return workflow.List(st) },
		func(out *screen.Screen, r *workflow.MissionList) { showMissions(out, r.Missions) })
}

type setupPlanCmd struct{ missionFlags }

func (c *setupPlanCmd) run(_ *session, st *store.Store) (*guide.Documents, error) {
	return guide.SetUpPlan(st, c.selector())
}

func (c *setupPlanCmd) action() action { return inProject(c.run, showDocuments) }

type prerequisitesCmd struct {
	missionFlags
	IncludeTasks bool `aliases:"require-tasks" help:"Ask for tasks.md too."`
}

func (c *prerequisitesCmd) run(_ *session, st *store.Store) (*guide.Documents, error) {
	return guide.Prerequisites(st, c.selector(), c.IncludeTasks)
}

func (c *prerequisitesCmd) action() action { return inProject(c.run, showDocuments) }

func showDocuments(out *screen.Screen, r *guide.Documents) {
	showFields(out, "spec", r.SpecFile, "plan", r.PlanFile, "tasks", r.TasksFile)
	for _, problem := range r.Errors {
		out.Line("%s %s", screen.Yellow.Of("to do:"), problem)
	}
}

type setTargetCmd struct {
	Branch string `arg:"" help:"Branch to land on."`
	missionFlags
}

func (c *setTargetCmd) action() action {
	return inProject(func(_ *session, st *store.Store) (*workflow.Retargeted, error) {
		return workflow.SetTarget(st, c.subject(), c.Branch)
	}, func(out *screen.Screen, r *workflow.Retargeted) { out.Line("%s lands on %s.", r.Slug, r.Target) })
}

type missionCancelCmd struct {
	missionFlags
	Note  string `placeholder:"TEXT" help:"Why, for the record."`
	Force bool   `help:"As a named agent, cancel work that other agents hold too."`
}

func (c *missionCancelCmd) action() action {
	return inProject(func(_ *session, st *store.Store) (*workflow.Canceled, error) {
		return workflow.CancelMission(st, workflow.CancelRequest{Subject: c.subject(), Note: c.Note, Force: c.Force})
	}, func(out *screen.Screen, r *workflow.Canceled) {
		if len(r.WPs) == 0 {
			out.Line("%s has no unfinished work.", r.Mission)
			return
		}
		out.Line("Canceled %s of %s.", text.List(r.WPs), r.Mission)
	})
}
