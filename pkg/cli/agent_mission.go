package cli

import (
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/guide"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/settings"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

type agentMissionCmd struct {
	Create             agentCreateCmd        `cmd:"" aliases:"create-feature" help:"Start a mission."`
	SetupPlan          agentSetupPlanCmd     `cmd:"" help:"Write an outline of plan.md, unless there is one."`
	CheckPrerequisites agentPrerequisitesCmd `cmd:"" help:"Say where a mission's documents are."`
	FinalizeTasks      agentFinalizeCmd      `cmd:"" help:"Check a mission's work packages, and make them its plan."`
	RecordAnalysis     agentAnalysisCmd      `cmd:"" help:"Save a report as the mission's analysis-report.md."`
	AcceptanceVerdict  agentVerdictCmd       `cmd:"" help:"Record a check made by hand, which accept then requires to pass."`
}

// branchKeys are the target, under the names that Spec Kitty's prompts read it by.
type branchKeys struct {
	Base         string `json:"base_branch"`
	PlanningBase string `json:"planning_base_branch"`
	MergeTarget  string `json:"merge_target_branch"`
	Upper        string `json:"TARGET_BRANCH"`
}

func branches(target string) branchKeys { return branchKeys{target, target, target, target} }

type agentCreateCmd struct {
	missionCreateCmd
	Topology       string `hidden:"" ignored:""`
	StartBranch    string `hidden:""`
	BranchStrategy string `hidden:"" ignored:""`
	OwnedCheckout  string `hidden:"" ignored:""`
	PRBound        bool   `name:"pr-bound" hidden:"" negatable:""`

	ForceRecreateCoordinationBranch bool `hidden:"" ignored:""`
}

type agentCreated struct {
	workflow.Created
	branchKeys
	Folder     string   `json:"slug"`
	FeatureDir string   `json:"feature_dir"`
	Files      []string `json:"created_files"`
}

// create refuses the flags that say where work lands, since it would land elsewhere.
func (c *agentCreateCmd) create(s *session, st *store.Store) (*workflow.Created, error) {
	if c.StartBranch != "" {
		return nil, fault.New(fault.Usage, "--start-branch is not taken, since no command switches your branch; switch to it, and repeat this without that flag and --pr-bound. "+
			"For a pull request for each work package, set merge.via to pr instead").Try(text.Command("git", "switch", "-c", c.StartBranch))
	}
	if c.PRBound && !isViaRequests(st) {
		return nil, fault.New(fault.Usage, "--pr-bound is not taken, since this mission would be merged into its target here; set merge.via to pr in %s, "+
			"or leave the flag out and name a branch of its own with --target-branch", project.ConfigFile).Try("git kitty help submit")
	}
	return c.run(s, st)
}

func isViaRequests(st *store.Store) bool {
	config, _ := st.Config() // a broken one sets nothing
	return config.Extra.Merge.Via == settings.ViaRequest
}

func (c *agentCreateCmd) action() action {
	return adapted(c.create, showCreated, func(r *workflow.Created) *agentCreated {
		return &agentCreated{*r, branches(r.Target), r.Slug, r.Dir, []string{r.MetaFile, r.SpecFile}}
	})
}

type agentDocuments struct {
	guide.Documents
	branchKeys
	FeatureDir     string            `json:"feature_dir"`
	Complete       bool              `json:"phase_complete"`
	Paths          map[string]string `json:"paths"`
	UpperDir       string            `json:"FEATURE_DIR"`
	UpperSpec      string            `json:"FEATURE_SPEC"`
	UpperPlan      string            `json:"IMPL_PLAN"`
	UpperTasks     string            `json:"TASKS"`
	UpperAvailable []string          `json:"AVAILABLE_DOCS"`
}

func adaptDocuments(r *guide.Documents) *agentDocuments {
	paths := map[string]string{"feature_dir": r.Dir, "spec_file": r.SpecFile, "plan_file": r.PlanFile, "tasks_file": r.TasksFile, "tasks_dir": r.TasksDir}
	return &agentDocuments{*r, branches(r.Target), r.Dir, r.Valid, paths, r.Dir, r.SpecFile, r.PlanFile, r.TasksFile, r.Available}
}

type agentSetupPlanCmd struct{ setupPlanCmd }

func (c *agentSetupPlanCmd) action() action { return adapted(c.run, showDocuments, adaptDocuments) }

type agentPrerequisitesCmd struct {
	prerequisitesCmd
	PathsOnly   bool `hidden:""`
	ResumeProbe bool `hidden:"" ignored:""`
}

func (c *agentPrerequisitesCmd) action() action { return adapted(c.run, showDocuments, adaptDocuments) }

type agentFinalizeCmd struct {
	finalizeCmd
	TargetBranch string `hidden:"" ignored:""`
}

type agentFinalized struct {
	workflow.Finalized
	Result    string `json:"result" jsonschema:"success or validation_passed"`
	Committed bool   `json:"commit_created"`
	Hash      string `json:"commit_hash"`
}

func (c *agentFinalizeCmd) action() action {
	act := adapted(c.run, showFinalized, func(r *workflow.Finalized) *agentFinalized {
		result := "success"
		if r.ValidateOnly {
			result = "validation_passed"
		}
		return &agentFinalized{*r, result, r.Commit != "", string(r.Commit)}
	})
	act.stamp = false // it has a result of its own
	return act
}

type agentAnalysisCmd struct {
	missionFlags
	InputFile string `default:"-" placeholder:"FILE" help:"The report, where - is stdin."`
}

func (c *agentAnalysisCmd) action() action {
	return inProject(func(s *session, st *store.Store) (*guide.Saved, error) {
		report, err := s.readInput(c.InputFile)
		if err != nil {
			return nil, err
		}
		return guide.SaveAnalysis(st, c.selector(), report)
	}, func(out *screen.Screen, r *guide.Saved) { out.Line("Wrote %s.", r.Path) }).stamped()
}

type agentVerdictCmd struct {
	missionFlags
	Criterion string `required:"" aliases:"negative-invariant" placeholder:"ID" help:"What was checked."`
	Result    string `required:"" enum:"pass,fail,pending" help:"How it went."`
	Evidence  string `placeholder:"TEXT" help:"How that is known."`

	VerificationMethod  string `hidden:"" ignored:""`
	VerificationCommand string `hidden:"" ignored:""`
	Description         string `hidden:"" ignored:""`
	Scope               string `hidden:"" ignored:""`
	Execute             bool   `hidden:"" ignored:"" negatable:""`
}

func (c *agentVerdictCmd) action() action {
	return inProject(func(_ *session, st *store.Store) (*guide.Judged, error) {
		return guide.Judge(st, c.subject(), guide.Criterion{ID: c.Criterion, Result: c.Result, Evidence: c.Evidence})
	}, func(out *screen.Screen, r *guide.Judged) { out.Line("%s is on record as %s.", r.ID, r.Result) })
}
