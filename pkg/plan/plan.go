// Package plan compiles a mission's files into its plan: the work packages,
// their graph, what each owns, and their lanes. It does no I/O.
package plan

import (
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/ident"
	"github.com/git-kitty/git-kitty/pkg/internal/subtree"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Where a mission keeps its files.
const (
	SpecsDir          = subtree.SpecsDir
	MetaFile          = "meta.json"
	SpecFile          = "spec.md"
	PlanFile          = "plan.md"
	TasksFile         = "tasks.md"
	TasksDir          = "tasks"
	ManifestFile      = "wps.yaml"
	LanesFile         = "lanes.json"
	LogFile           = "status.events.jsonl"
	SnapshotFile      = "status.json"
	RetrospectiveFile = "retrospective.yaml"
	OccurrenceMapFile = "occurrence_map.yaml"
)

// MaxWPs is the most work packages that one mission may have.
const MaxWPs = 2000

// Mode says what kind of work a work package is.
type Mode string

// The modes. A work package whose mode cannot be told has neither.
const (
	// CodeChange work is done in a lane's worktree, and is done when it has landed.
	CodeChange Mode = "code_change"
	// Planning work is done where the target branch is checked out.
	Planning Mode = "planning_artifact"
)

// Plan is a mission as finalize pinned it. It is the payload of a
// status.PlanPinned record, so it travels wherever the log does.
type Plan struct {
	Slug     string `json:"mission_slug"`
	Name     string `json:"friendly_name,omitempty"`
	Type     string `json:"mission_type"`
	Target   string `json:"target_branch"`
	BulkEdit bool   `json:"bulk_edit,omitempty"`
	// Coordination is the branch on which Spec Kitty kept the live log, if any.
	Coordination string `json:"coordination_branch,omitempty"`
	// WPs is in the order of their codes.
	WPs []*WP `json:"work_packages"`
	// LanesNamed counts the lane names ever given out. None is given twice.
	LanesNamed int `json:"lanes_named,omitempty"`
	// Sources gives the blob of each file that the plan was compiled from.
	Sources map[string]string `json:"sources,omitempty"`
	// Adopted marks a plan that Spec Kitty made, which our finalize has not judged.
	Adopted bool `json:"adopted,omitempty"`
	// Task marks a mission of one work package that has no folder. Its plan and its log are only on its ref.
	Task bool `json:"task,omitempty"`
	// After is the id of the task that this one is built on, if any.
	After string `json:"after_mission_id,omitempty"`
	// Prefix is the project's folder in the repository. The patterns here have it before them.
	Prefix subtree.Prefix `json:"project,omitempty"`
}

// WP is a work package.
type WP struct {
	Code  status.Code `json:"code"`
	ID    status.ID   `json:"id"`
	Title string      `json:"title,omitempty"`
	// File is relative to the mission's folder.
	File         string        `json:"file"`
	Mode         Mode          `json:"execution_mode,omitempty"`
	ModeInferred bool          `json:"mode_inferred,omitempty"`
	Lane         Lane          `json:"lane_id,omitempty"`
	Dependencies []status.Code `json:"dependencies,omitempty"`
	Owned        []string      `json:"owned_files,omitempty"`
	// Shared is what it may change, and what others may share too.
	Shared []string `json:"shared_files,omitempty"`
	// Unscoped work may touch any file outside the missions' folders.
	Unscoped     bool     `json:"unscoped,omitempty"`
	Surface      string   `json:"authoritative_surface,omitempty"`
	Subtasks     []string `json:"subtasks,omitempty"`
	Requirements []string `json:"requirement_refs,omitempty"`
}

// IsPlanning reports whether the work is done where the target branch is checked
// out, and not in a lane. Work whose mode is unknown has no lane either.
func (wp *WP) IsPlanning() bool { return wp.Lane == "" }

// Lane names a group of work packages that share a branch and a worktree.
type Lane string

// Dir returns the path of a mission's folder in its project.
func Dir(slug string) string { return path.Join(SpecsDir, slug) }

// Dir returns the repository path of the mission's folder.
func (p *Plan) Dir() string { return p.Prefix.Mission(p.Slug) }

// MoveTo makes the plan that of a project that has moved to another folder.
func (p *Plan) MoveTo(prefix subtree.Prefix) {
	if prefix == p.Prefix {
		return
	}
	for _, wp := range p.WPs {
		for _, patterns := range [][]string{wp.Owned, wp.Shared} {
			for i, pattern := range patterns {
				patterns[i] = prefix.Pattern(p.Prefix.Typed(pattern))
			}
		}
	}
	p.Prefix = prefix
}

// WP returns the work package with this code, or nil.
func (p *Plan) WP(code status.Code) *WP {
	if i, ok := slices.BinarySearchFunc(p.WPs, code, func(wp *WP, c status.Code) int { return wp.Code.Compare(c) }); ok {
		return p.WPs[i]
	}
	return nil
}

// ByID returns the work package with this id, or nil.
func (p *Plan) ByID(id status.ID) *WP {
	if i := slices.IndexFunc(p.WPs, func(wp *WP) bool { return wp.ID == id }); i >= 0 {
		return p.WPs[i]
	}
	return nil
}

// Codes returns the codes of the given work packages.
func Codes(wps []*WP) []status.Code {
	codes := make([]status.Code, len(wps))
	for i, wp := range wps {
		codes[i] = wp.Code
	}
	return codes
}

var plainName = regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z_-]{0,63}$`)

// Decode reads a pinned plan. A log can come from anywhere, so whatever in it
// will become a path, a ref name or an argument is checked here.
func Decode(payload []byte) (*Plan, error) {
	var p Plan
	if err := json.Unmarshal(payload, &p); err != nil {
		return nil, err
	}
	if !ValidSlug(p.Slug) || p.Target != "" && !ValidBranch(p.Target) || p.Coordination != "" && !ValidBranch(p.Coordination) {
		return nil, fmt.Errorf("the plan's folder %q or one of its branches is not a safe name", p.Slug)
	}
	if !p.Prefix.IsValid() {
		return nil, fmt.Errorf("the plan's project %q is not a folder of the repository", p.Prefix)
	}
	if p.After != "" && !ident.Valid(p.After) {
		return nil, fmt.Errorf("the plan is built on %q, which is not a mission's id", p.After)
	}
	if p.Task && len(p.WPs) != 1 {
		return nil, fmt.Errorf("the plan is a task's, but has %d work packages", len(p.WPs))
	}
	for i, wp := range p.WPs {
		if wp == nil || !wp.safe() || i > 0 && p.WPs[i-1].Code.Compare(wp.Code) >= 0 {
			return nil, fmt.Errorf("work package %d of the plan is out of order or has an unsafe name", i+1)
		}
	}
	for name := range p.Sources {
		if !IsSource(name) {
			return nil, fmt.Errorf("the plan names %q, which is not one of a mission's files", name)
		}
	}
	return &p, nil
}

func (wp *WP) safe() bool {
	code, _ := status.ParseCode(string(wp.Code))
	return code != "" && code == wp.Code && plainName.MatchString(string(wp.ID)) && filepath.IsLocal(wp.File) &&
		(wp.Lane == "" || plainName.MatchString(string(wp.Lane)))
}

// ValidSlug reports whether a name can be a mission's folder.
func ValidSlug(slug string) bool {
	return slug != "" && slug[0] != '.' && !strings.ContainsAny(slug, "/\\\x00")
}

var notBranch = regexp.MustCompile(`[[:cntrl:] ~^:?*\[\\]|\.\.|@\{|//|^[-/.]|[/.]$|/\.|\.lock(/|$)|^(@|HEAD|)$`)

// ValidBranch reports whether git would accept a branch of this name.
func ValidBranch(name string) bool { return !notBranch.MatchString(name) }

// IsSource reports whether a file of a mission's folder is one that the plan is compiled from.
func IsSource(name string) bool {
	dir, base := path.Split(name)
	return name == TasksFile || name == ManifestFile ||
		dir == TasksDir+"/" && strings.EqualFold(path.Ext(base), ".md") && base[0] != '.' && !strings.EqualFold(base, "README.md")
}
