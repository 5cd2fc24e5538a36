package guide

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/playbook"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// Documents says where a mission's files belong, and which of them are there.
type Documents struct {
	Mission   string   `json:"mission_slug"`
	Target    string   `json:"target_branch"`
	Dir       string   `json:"mission_dir"`
	SpecFile  string   `json:"spec_file"`
	PlanFile  string   `json:"plan_file"`
	TasksFile string   `json:"tasks_file"`
	TasksDir  string   `json:"tasks_dir"`
	Available []string `json:"available_docs"`
	// Valid is set if those that were asked for are written, and Errors names the others.
	Valid  bool     `json:"valid"`
	Errors []string `json:"errors"`
	// Unwritten has the file that each of the Errors is about.
	Unwritten []string `json:"unwritten_docs"`
	fault.Notes
}

func documents(m *store.Mission, kind *playbook.Type, needed ...string) (*Documents, error) {
	in := func(name string) string { return filepath.Join(m.Dir(), name) }
	d := &Documents{
		Mission: m.Slug, Target: m.Plan.Target, Dir: m.Dir(),
		SpecFile: in(plan.SpecFile), PlanFile: in(plan.PlanFile), TasksFile: in(plan.TasksFile), TasksDir: in(plan.TasksDir),
	}
	for _, name := range needed {
		if err := checkFile(m, kind, playbook.Guard{File: name}); err != nil {
			d.Errors = append(d.Errors, err.Error())
			d.Unwritten = append(d.Unwritten, name)
		}
	}
	names, _, err := m.Folder.List("")
	d.Available, d.Valid = slices.DeleteFunc(names, func(name string) bool { return path.Ext(name) != ".md" }), d.Errors == nil
	return d, err
}

// Prerequisites checks that the spec and the plan are written, and if asked, tasks.md too.
func Prerequisites(s *store.Store, sel binding.Selector, withTasks bool) (*Documents, error) {
	m, kind, err := find(s, sel)
	if err != nil {
		return nil, err
	}
	if withTasks {
		return documents(m, kind, plan.SpecFile, plan.PlanFile, plan.TasksFile)
	}
	return documents(m, kind, plan.SpecFile, plan.PlanFile)
}

// SetUpPlan writes the template of plan.md, unless the mission has a plan.md. It commits nothing.
func SetUpPlan(s *store.Store, sel binding.Selector) (*Documents, error) {
	m, kind, err := find(s, sel)
	if err != nil {
		return nil, err
	}
	existing, err := m.Folder.Read(plan.PlanFile)
	template, templateErr := kind.Template(plan.PlanFile, m.Plan.Name)
	if err = cmp.Or(err, templateErr); err == nil && existing == nil {
		_, err = m.Write(plan.PlanFile, template)
	}
	if err != nil {
		return nil, err
	}
	return documents(m, kind, plan.SpecFile, plan.PlanFile)
}

// Saved is a file that was written in a mission's folder.
type Saved struct {
	Mission   string `json:"mission_slug"`
	MissionID string `json:"mission_id"`
	Path      string `json:"path"`
	fault.Notes
}

// SaveAnalysis keeps the report of the analyze prompt with its mission.
func SaveAnalysis(s *store.Store, sel binding.Selector, report []byte) (*Saved, error) {
	m, err := sel.FindMission(s)
	if err != nil {
		return nil, err
	}
	if len(contentLines(report)) == 0 {
		return nil, fault.New(fault.Usage, "the report is empty; give it on stdin, or with --input-file").Try("git kitty help agent mission record-analysis")
	}
	file, err := m.Write("analysis-report.md", report)
	return &Saved{Mission: m.Slug, MissionID: m.ID, Path: file}, err
}
