package cli

import (
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/guide"
	"github.com/git-kitty/git-kitty/pkg/internal/errands"
	"github.com/git-kitty/git-kitty/pkg/internal/screen"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

type agentDocuments struct {
	guide.Documents
	branchKeys
	FeatureDir     string            `json:"feature_dir"`
	Complete       bool              `json:"phase_complete"`
	Paths          map[string]string `json:"paths"`
	Files          artifactFiles     `json:"artifact_files"`
	Dirs           artifactDirs      `json:"artifact_dirs"`
	UpperDir       string            `json:"FEATURE_DIR"`
	UpperSpec      string            `json:"FEATURE_SPEC"`
	UpperPlan      string            `json:"IMPL_PLAN"`
	UpperTasks     string            `json:"TASKS"`
	UpperAvailable []string          `json:"AVAILABLE_DOCS"`
}

type artifactFiles struct {
	Spec  string `json:"spec_file"`
	Plan  string `json:"plan_file"`
	Tasks string `json:"tasks_file"`
}

type artifactDirs struct {
	Mission string `json:"feature_dir"`
	Tasks   string `json:"tasks_dir"`
}

func adaptDocuments(st *store.Store, r *guide.Documents) agentDocuments {
	return agentDocuments{
		Documents: *r, branchKeys: branches(st, r.Target),
		FeatureDir: r.Dir, Complete: r.Valid,
		Paths:    map[string]string{"feature_dir": r.Dir, "spec_file": r.SpecFile, "plan_file": r.PlanFile, "tasks_file": r.TasksFile, "tasks_dir": r.TasksDir},
		Files:    artifactFiles{Spec: r.SpecFile, Plan: r.PlanFile, Tasks: r.TasksFile},
		Dirs:     artifactDirs{Mission: r.Dir, Tasks: r.TasksDir},
		UpperDir: r.Dir, UpperSpec: r.SpecFile, UpperPlan: r.PlanFile, UpperTasks: r.TasksFile, UpperAvailable: r.Available,
	}
}

type agentSetupPlanCmd struct{ setupPlanCmd }

type agentPlanSetUp struct {
	agentDocuments
	// IsOutline is set if the plan is all that is left to write.
	IsOutline bool   `json:"scaffold_only"`
	Blocked   string `json:"blocked_reason,omitempty"`
}

func (c *agentSetupPlanCmd) action() action {
	return adapted(c.run, showDocuments, func(st *store.Store, r *guide.Documents) *agentPlanSetUp {
		w := &agentPlanSetUp{agentDocuments: adaptDocuments(st, r)}
		w.IsOutline = slices.Equal(r.Unwritten, []string{plan.PlanFile})
		if !w.IsOutline {
			w.Blocked = strings.Join(r.Errors, "; ")
		}
		return w
	})
}

type agentPrerequisitesCmd struct {
	prerequisitesCmd
	ResumeProbe bool `help:"Say whether there is a mission of this name to go on with, and do not fail if there is none."`
	PathsOnly   bool `hidden:""`
}

type agentPrerequisites struct {
	agentDocuments
	errands.Probed
}

func (c *agentPrerequisitesCmd) action() action {
	return inProject(c.check, func(out *screen.Screen, r *agentPrerequisites) {
		showFields(out, "state", string(r.State))
		showDocuments(out, &r.Documents)
	}).stamped()
}

func (c *agentPrerequisitesCmd) check(s *session, st *store.Store) (*agentPrerequisites, error) {
	r := &agentPrerequisites{}
	if c.ResumeProbe && c.Mission != "" {
		probed, err := errands.Probe(st, c.Mission)
		if err != nil {
			return nil, err
		}
		r.Probed = probed
		if probed.ID == "" {
			return r, nil
		}
	}
	documents, err := c.run(s, st)
	if err != nil {
		return nil, err
	}
	r.agentDocuments = adaptDocuments(st, documents)
	return r, nil
}
