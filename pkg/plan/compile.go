package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/ownership"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Tree is what the compiler may ask about the repository's files.
type Tree interface {
	// IsFile reports whether a path is a file, or if it is absent, looks like one.
	IsFile(path string) bool
	// Miss reports whether a pattern matches nothing, and the real path nearest to it.
	Miss(pattern ownership.Pattern) (nearest string, missed bool)
}

// Setting is the world that a draft is compiled in.
type Setting struct {
	// Previous is the plan that this one replaces, or nil; Board is keyed by its ids.
	Previous *Plan
	Board    *status.Board
	Shared   []string
	Tree     Tree
	// NewID gives out ids for new work packages.
	NewID func() status.ID
}

// Compiled is a plan that passed, with what was learned on the way.
type Compiled struct {
	*Plan
	// Board is the setting's board, under the new plan's codes.
	Board    *status.Board
	Collapse CollapseReport
	Width    Width
	Changes  []Change
	Warnings []fault.Warning
}

// Compile judges the draft and gives it ids and lanes. Its error lists every
// problem, and the plan that it validated is the one that it returns.
func (d *Draft) Compile(s Setting) (*Compiled, error) {
	if len(d.WPs) > MaxWPs {
		return nil, d.TooMany()
	}
	d.problems = append(d.Unreadable, d.problems...)
	if len(d.WPs) == 0 && len(d.problems) == 0 {
		d.refuse(fault.NoWorkPackages, TasksDir, 0, fault.Details{},
			"has no work packages; write one file for each, such as WP01-name.md, with work_package_id, title, dependencies and owned_files in its frontmatter")
	}
	d.identify(s)
	board := d.rekey(s.Board)
	d.checkDropped(s)
	d.checkGraph()
	for _, wp := range d.WPs {
		if o := d.origins[wp]; !o.broken && !board.Of(wp.Code).State.Final() {
			d.checkMode(wp, o, s)
			d.checkPatterns(wp, o.owned, s.Tree)
			d.checkPatterns(wp, o.shared, s.Tree)
		}
		surface := ownership.NewManifest(wp.Owned...).Surface(s.Tree.IsFile)
		wp.Surface = cmp.Or(wp.Surface, d.Prefix.Local(surface))
		wp.ModeInferred = false // the file is about to say so
	}
	l := newLayout(&d.Plan, d.Holdings(board, s.Shared), s.Tree.IsFile)
	d.checkOverlap(l)
	d.checkRequirements()
	if d.BulkEdit {
		if _, err := ParseOccurrenceMap(d.path(OccurrenceMapFile), d.folder.Files[OccurrenceMapFile]); err != nil && !d.plansBulkEdit() {
			d.problems = append(d.problems, fault.From(err).Problems...)
		}
	}
	if len(d.problems) > 0 {
		return nil, fault.Join(d.problems)
	}
	d.assignLanes(l, s.Previous, board)
	return &Compiled{
		Plan:     &d.Plan,
		Board:    board,
		Collapse: l.collapseReport(),
		Width:    l.width(&d.Plan, board),
		Changes:  changes(s.Previous, &d.Plan),
		Warnings: d.notes.Warnings,
	}, nil
}

// TooMany is the error for a draft with more than MaxWPs work packages.
func (d *Draft) TooMany() error {
	return fault.InFile(fault.InputTooLarge, d.path(TasksDir), 0, "has over %d work packages; split the mission", MaxWPs)
}

func (d *Draft) plansBulkEdit() bool { return slices.ContainsFunc(d.WPs, d.PlansBulkEdit) }

func (d *Draft) checkGraph() {
	for _, wp := range d.WPs {
		o := d.origins[wp]
		for _, item := range o.dependencies.List {
			for _, code := range codesIn(append(o.dependencies.List[:0:0], item)) {
				if d.WP(code) == nil {
					d.refuse(fault.DependencyUnknown, o.dependencies.file, item.Line, fault.Details{WP: string(wp.Code)},
						"%s depends on %s, which is not a work package of this mission", wp.Code, code)
				}
			}
		}
		if s := d.tasks()[wp.Code]; s != nil && len(wp.Dependencies) == 0 && len(s.Dependencies) > 0 {
			d.warn(fault.DependencyMismatch, TasksFile, s.Dependencies[0].Line, "says that %s depends on %s, but %s says on nothing, and that counts",
				wp.Code, text.List(codesIn(s.Dependencies)), o.dependencies.file)
		}
	}
	for _, code := range slices.SortedFunc(maps.Keys(d.tasks()), status.Code.Compare) {
		if d.WP(code) == nil {
			d.warn(fault.WPNotFound, TasksFile, d.tasks()[code].line, "%s has no file in %s/, so it is not in the plan", code, TasksDir)
		}
	}
	for _, cycle := range d.cycles() {
		deps, codes := d.origins[cycle[0]].dependencies, text.Strings(Codes(cycle))
		d.refuse(fault.DependencyCycle, deps.file, deps.List[0].Line, fault.Details{WPs: codes[:len(codes)-1]},
			"these depend on each other in a circle: %s; remove one dependency", strings.Join(codes, " -> "))
	}
}

func (d *Draft) checkMode(wp *WP, o *origin, s Setting) {
	about, f := fault.Details{WP: string(wp.Code)}, o.file
	d.checkSpelling(f)
	d.widenIfAlone(wp, o)
	switch typed := f.text("execution_mode"); {
	case typed != "" && wp.ModeInferred:
		d.refuse(fault.ExecutionModeUnknown, f.name, f.line("execution_mode"), about,
			"execution_mode is %q; it must be %s or %s", typed, CodeChange, Planning)
	case wp.Mode == "":
		d.refuse(fault.ExecutionModeUnknown, f.name, 1, about, "%s", UnknownMode(wp))
	case len(wp.Shared) > 0 && wp.Mode == Planning:
		d.refuse(fault.OwnedFilesInvalid, o.shared.file, o.shared.List[0].Line, about, "%s", PlanningCannotShare(wp))
	case len(wp.Shared) > 0:
	case o.owned.List == nil && !wp.Unscoped:
		d.refuse(fault.OwnedFilesMissing, f.name, 1, about, "%s has no owned_files; list what it may change, such as owned_files: [src/login/**]", wp.Code)
	case len(wp.Owned) == 0 && !wp.Unscoped:
		d.warn(fault.OwnedFilesMissing, f.name, f.line("owned_files"), "%s owns no files, so it can change none", wp.Code)
	}
	if s.Previous != nil {
		if old := s.Previous.ByID(wp.ID); old != nil && old.Mode != "" && old.Mode != wp.Mode && hasWork(s.Board.Of(old.Code)) {
			d.refuse(fault.WPHasWork, f.name, f.line("execution_mode"), about, "%s was started as %s work, and cannot change its mode", wp.Code, old.Mode)
		}
	}
	if f.text("lane") != "" {
		d.warn(fault.KeyIgnored, f.name, f.line("lane"), "the key lane has no effect, so finalize removes it: state is kept in the log")
	}
}

// widenIfAlone lets a mission's only work package go without owned_files, since there is no other to keep it from.
func (d *Draft) widenIfAlone(wp *WP, o *origin) {
	namesNoFiles := o.owned.List == nil && len(wp.Shared) == 0 && !wp.Unscoped
	if len(d.WPs) > 1 || !namesNoFiles || wp.Mode == Planning {
		return
	}
	wp.Mode, wp.Unscoped = CodeChange, true
	d.warn(fault.OwnedFilesMissing, o.file.name, 1, "%s has no owned_files, so it may change any file; a mission of more work packages needs them", wp.Code)
}

// UnknownMode explains that a work package's mode cannot be told.
func UnknownMode(wp *WP) string {
	return "cannot tell whether " + string(wp.Code) + " is code or planning work; add owned_files, and execution_mode: code_change or planning_artifact"
}

func (d *Draft) checkRequirements() {
	declared := map[string]bool{}
	for _, r := range Requirements(d.folder.Files[SpecFile]) {
		declared[r.ID] = true
		if r.Functional() && len(d.Covering(r.ID)) == 0 {
			d.warn(fault.RequirementUncovered, SpecFile, r.Line, "no work package has %s in its requirement_refs", r.ID)
		}
	}
	for _, wp := range d.WPs {
		refs := d.origins[wp].demands
		for _, item := range refs.List {
			if id := strings.ToUpper(item.Text); len(declared) > 0 && !declared[id] && requirementID.FindString(id) == id {
				d.warn(fault.RequirementUnknown, refs.file, item.Line, "%s refers to %s, which %s does not declare", wp.Code, id, SpecFile)
			}
		}
	}
}
