package cli

import (
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/guide"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/internal/settings"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/project"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workflow"
)

type agentMissionCmd struct {
	BranchContext      agentBranchContextCmd `cmd:"" help:"Say which branch a new mission would land on."`
	Create             agentCreateCmd        `cmd:"" aliases:"create-feature" help:"Start a mission."`
	SetupPlan          agentSetupPlanCmd     `cmd:"" help:"Write an outline of plan.md, unless there is one."`
	CheckPrerequisites agentPrerequisitesCmd `cmd:"" help:"Say where a mission's documents are."`
	FinalizeTasks      agentFinalizeCmd      `cmd:"" help:"Check a mission's work packages, and make them its plan."`
	RecordAnalysis     agentAnalysisCmd      `cmd:"" help:"Save a report as the mission's analysis-report.md."`
	AcceptanceVerdict  agentVerdictCmd       `cmd:"" help:"Record a check made by hand, which accept then requires to pass."`
}

type agentCreateCmd struct {
	missionCreateCmd
	Topology       string `hidden:"" ignored:""`
	StartBranch    string `hidden:""`
	BranchStrategy string `hidden:"" ignored:""`
	OwnedCheckout  string `hidden:""`
	PRBound        bool   `name:"pr-bound" hidden:"" negatable:""`

	ForceRecreateCoordinationBranch bool `hidden:"" ignored:""`
}

type agentCreated struct {
	workflow.Created
	branchKeys
	Folder     string   `json:"slug"`
	FeatureDir string   `json:"feature_dir"`
	Files      []string `json:"created_files"`
	// Number is always null, since nothing here numbers missions.
	Number         *int   `json:"mission_number"`
	PurposeTLDR    string `json:"purpose_tldr"`
	PurposeContext string `json:"purpose_context"`
}

// create refuses the flags that say where work lands, since it would land elsewhere.
func (c *agentCreateCmd) create(s *session, st *store.Store) (*workflow.Created, error) {
	if c.StartBranch != "" {
		return nil, fault.New(fault.Usage, "--start-branch is not taken, since no command switches your branch; switch to it, and repeat this without that flag and --pr-bound. "+
			"For a pull request for each work package, set merge.via to pr instead").Try(text.Command("git", "switch", "-c", c.StartBranch))
	}
	if c.OwnedCheckout != "" {
		return nil, fault.New(fault.Usage, "--owned-checkout is not taken, since a mission lands on the branch of the checkout that it is created in; repeat this there, without the flag").
			Try(text.Command("cd", c.OwnedCheckout))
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
	return adapted(c.create, showCreated, func(st *store.Store, r *workflow.Created) *agentCreated {
		return &agentCreated{
			Created: *r, branchKeys: branches(st, r.Target),
			Folder: r.Slug, FeatureDir: r.Dir, Files: []string{r.MetaFile, r.SpecFile},
			PurposeTLDR: c.PurposeTLDR, PurposeContext: c.PurposeContext,
		}
	})
}

type agentFinalizeCmd struct {
	finalizeCmd
	TargetBranch string `hidden:""`
}

type agentFinalized struct {
	workflow.Finalized
	Result    string `json:"result" jsonschema:"success or validation_passed"`
	Committed bool   `json:"commit_created"`
	Hash      string `json:"commit_hash"`
	// Ownership repeats those of the warnings that are about owned files.
	Ownership []string `json:"ownership_warnings"`
	// These two are of the plan that has been pinned, and so are empty with --validate-only.
	Dependencies map[status.Code][]string `json:"dependencies_parsed"`
	Requirements map[status.Code][]string `json:"requirement_refs_parsed"`
}

func (w *agentFinalized) describePlan(st *store.Store) {
	m, err := st.Find(w.Slug)
	if err != nil { // the plan is pinned all the same
		st.Note(fault.Warn(fault.From(err).Code, "%v", err))
		return
	}
	w.Dependencies, w.Requirements = map[status.Code][]string{}, map[status.Code][]string{}
	for _, wp := range m.Plan.WPs {
		w.Dependencies[wp.Code] = append([]string{}, text.Strings(wp.Dependencies)...)
		w.Requirements[wp.Code] = append([]string{}, wp.Requirements...)
	}
}

func (c *agentFinalizeCmd) finalize(s *session, st *store.Store) (*workflow.Finalized, error) {
	if err := requireTarget(st, c.selector(), "--target-branch", c.TargetBranch); err != nil {
		return nil, err
	}
	return c.run(s, st)
}

func (c *agentFinalizeCmd) action() action {
	act := adapted(c.finalize, showFinalized, func(st *store.Store, r *workflow.Finalized) *agentFinalized {
		w := &agentFinalized{Finalized: *r, Result: "success", Committed: r.Commit != "", Hash: string(r.Commit)}
		if r.ValidateOnly {
			w.Result = "validation_passed"
		} else {
			w.describePlan(st)
		}
		for _, warning := range slices.Concat(r.Noted(), st.Noted()) {
			if strings.HasPrefix(string(warning.Code), "OWNED_FILES_") {
				w.Ownership = append(w.Ownership, warning.Message)
			}
		}
		return w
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
