package plan

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/subtree"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/internal/yamldoc"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Folder is the content of a mission's folder.
type Folder struct {
	// Path is how messages name the folder.
	Path string
	Meta Meta
	// Files is keyed by paths relative to the folder.
	Files map[string][]byte
	// Prefix is the project's folder in the repository.
	Prefix subtree.Prefix
}

// Draft is a mission's files, read but not yet judged. Reading never fails: what
// is wrong is listed, and the rest is there.
type Draft struct {
	Plan
	// Unreadable lists the files that could not be understood.
	Unreadable []fault.Problem

	folder   Folder
	origins  map[*WP]*origin
	tasks    func() map[status.Code]*section
	problems []fault.Problem
	notes    fault.Notes
}

// origin says where each part of a work package was written.
type origin struct {
	file                         *wpFile
	dependencies, owned, demands sourced
	shared                       sourced
	broken                       bool
}

// sourced is a list and the file that gave it.
type sourced struct {
	yamldoc.List
	file string
}

type manifestEntry struct {
	declared `yaml:",inline"`
	ID       yamldoc.List `yaml:"id"`
	Title    string       `yaml:"title"`
}

// Read compiles a folder's work packages. They have no lanes yet.
func Read(folder Folder) *Draft {
	m := folder.Meta
	d := &Draft{
		Plan: Plan{
			Slug: m.Slug, Name: m.Name, Type: m.Type, Target: m.Target,
			Coordination: m.Coordination, BulkEdit: m.ChangeMode == "bulk_edit", Prefix: folder.Prefix,
		},
		folder:  folder,
		origins: map[*WP]*origin{},
		tasks:   sync.OnceValue(func() map[status.Code]*section { return parseTasks(folder.Files[TasksFile]) }),
	}
	entries := d.readManifest()
	byCode := map[status.Code]*WP{}
	for _, name := range slices.Sorted(maps.Keys(folder.Files)) {
		if !IsSource(name) || path.Dir(name) != TasksDir {
			continue
		}
		f, err := parseWPFile(d.path(name), name, folder.Files[name])
		if err != nil && (f.code != "" || f.keys != nil) {
			d.Unreadable = append(d.Unreadable, fault.AsProblem(err))
		}
		first := byCode[f.code]
		switch {
		case f.code == "", first != nil && !f.page.HasFrontmatter(): // notes that sit beside the work packages
			continue
		case first != nil && d.origins[first].file.page.HasFrontmatter():
			d.refuse(fault.DuplicateWP, name, f.line("work_package_id"), fault.Details{WP: string(f.code)},
				"%s is also the code of %s; give one of them another", f.code, first.File)
			continue
		}
		byCode[f.code] = d.assemble(f, entries[f.code], err != nil)
	}
	for _, code := range slices.SortedFunc(maps.Keys(entries), status.Code.Compare) {
		if byCode[code] == nil {
			d.refuse(fault.WPNotFound, ManifestFile, entries[code].ID[0].Line, fault.Details{WP: string(code)},
				"%s has no file; write %s/%s-<name>.md", code, TasksDir, code)
		}
	}
	d.WPs = slices.SortedFunc(maps.Values(byCode), func(a, b *WP) int { return a.Code.Compare(b.Code) })
	return d
}

func (d *Draft) readManifest() map[status.Code]manifestEntry {
	entries := map[status.Code]manifestEntry{}
	data, ok := d.folder.Files[ManifestFile]
	if !ok {
		return entries
	}
	var manifest struct {
		WPs []manifestEntry `yaml:"work_packages"`
	}
	if err := yamldoc.Decode(d.path(ManifestFile), data, &manifest); err != nil {
		d.Unreadable = append(d.Unreadable, fault.AsProblem(err))
	}
	for i, e := range manifest.WPs {
		code, ok := status.ParseCode(strings.Join(e.ID.Strings(), ","))
		if _, twice := entries[code]; twice {
			d.refuse(fault.DuplicateWP, ManifestFile, e.ID[0].Line, fault.Details{WP: string(code)}, "%s is listed twice", code)
		} else if ok {
			entries[code] = e
		} else {
			d.refuse(fault.FileInvalid, ManifestFile, 0, fault.Details{}, "entry %d needs an id such as WP01", i+1)
		}
	}
	return entries
}

// assemble takes each list from wps.yaml, else the frontmatter, else tasks.md.
func (d *Draft) assemble(f *wpFile, entry manifestEntry, broken bool) *WP {
	pick := func(list func(*declared) yamldoc.List, emptyCounts bool) sourced {
		for _, s := range []sourced{{List: list(&entry.declared), file: ManifestFile}, {List: list(&f.declared), file: f.name}} {
			if len(s.List) > 0 || emptyCounts && s.List != nil {
				return s
			}
		}
		if s := d.tasks()[f.code]; s != nil {
			return sourced{List: list(&s.declared), file: TasksFile}
		}
		return sourced{}
	}
	o := &origin{
		file:         f,
		broken:       broken,
		dependencies: pick(func(l *declared) yamldoc.List { return l.Dependencies }, true),
		demands:      pick(func(l *declared) yamldoc.List { return l.Requirements }, true),
		owned:        sourced{List: f.Owned, file: f.name},
		shared:       sourced{List: f.Shared, file: f.name},
	}
	if len(entry.Shared) > 0 {
		o.shared = sourced{List: entry.Shared, file: ManifestFile}
	}
	if len(entry.Owned) > 0 {
		o.owned = sourced{List: entry.Owned, file: ManifestFile}
	}
	wp := &WP{
		Code:         f.code,
		ID:           cmp.Or(f.id(), DeriveID(d.folder.Meta.ID, f.code)),
		Title:        cmp.Or(f.title(), entry.Title),
		File:         f.name,
		Mode:         parseMode(f.text("execution_mode")),
		Dependencies: codesIn(o.dependencies.List),
		Unscoped:     f.text("scope") == "codebase-wide",
		Surface:      f.text("authoritative_surface"),
	}
	for _, item := range pick(func(l *declared) yamldoc.List { return l.Subtasks }, true).List {
		wp.Subtasks = appendNew(wp.Subtasks, strings.TrimRight(strings.Fields(item.Text)[0], ":"))
	}
	for _, item := range o.demands.List {
		wp.Requirements = appendNew(wp.Requirements, strings.ToUpper(item.Text))
	}
	for _, item := range o.owned.List {
		wp.Owned = appendNew(wp.Owned, d.Prefix.Pattern(item.Text))
	}
	for _, item := range o.shared.List {
		wp.Shared = appendNew(wp.Shared, d.Prefix.Pattern(item.Text))
	}
	if wp.Mode == "" && len(wp.Owned) == 0 && len(wp.Shared) > 0 {
		wp.Mode, wp.ModeInferred = CodeChange, true
	}
	if wp.Mode == "" {
		wp.Mode, wp.ModeInferred = inferMode(d.localPatterns(wp.Owned), d.folder.Files[f.name]), true
	}
	if a, b := codesIn(entry.Dependencies), codesIn(f.Dependencies); len(a) > 0 && len(b) > 0 && !slices.Equal(a, b) {
		d.refuse(fault.DependencyMismatch, f.name, f.line("dependencies"), fault.Details{WP: string(f.code)},
			"%s depends on %s here, but on %s in %s; make them agree", f.code, text.List(b), text.List(a), ManifestFile)
	}
	d.origins[wp] = o
	return wp
}

// codesIn returns a list's codes in order. What is no code is kept as typed, to be reported.
func codesIn(list yamldoc.List) []status.Code {
	var codes []status.Code
	for _, item := range list {
		code, ok := status.ParseCode(item.Text)
		if ok || !strings.EqualFold(item.Text, "none") {
			codes = appendNew(codes, cmp.Or(code, status.Code(item.Text)))
		}
	}
	slices.SortFunc(codes, status.Code.Compare)
	return codes
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// DeclaresState reports whether a file puts its work package anywhere but in
// planned by a lane key, as Spec Kitty did before it had a log.
func (d *Draft) DeclaresState() bool {
	return slices.ContainsFunc(d.WPs, func(wp *WP) bool {
		state, _ := status.ParseState(d.origins[wp].file.text("lane"))
		return d.origins[wp].file.id() == "" && state != "" && state != status.Planned
	})
}

// Complete returns a work package's file with the keys that the plan supplies,
// where they were missing, and without Spec Kitty's keys for its state. All else in it keeps its bytes.
func (d *Draft) Complete(wp *WP) ([]byte, error) {
	f := d.origins[wp].file
	var edits []yamldoc.Edit
	set := func(key, value string, wrong bool) {
		if value != "" && (wrong || f.text(key) == "") {
			edits = append(edits, yamldoc.Edit{Key: key, Value: value})
		}
	}
	set("work_package_id", string(wp.Code), false)
	set("wp_id", string(wp.ID), f.id() != wp.ID)
	set("mission_id", d.folder.Meta.ID, f.text("mission_id") != d.folder.Meta.ID)
	set("execution_mode", string(wp.Mode), false)
	set("authoritative_surface", wp.Surface, false)
	for _, key := range []string{"lane", "review_status", "reviewed_by", "progress"} { // the log has those
		if yamldoc.Get(f.keys, key) != nil {
			edits = append(edits, yamldoc.Edit{Key: key})
		}
	}
	if edits == nil {
		return d.folder.Files[wp.File], nil
	}
	return f.page.Edit(edits...)
}

func (d *Draft) path(name string) string { return filepath.Join(d.folder.Path, name) }

func (d *Draft) refuse(code fault.Code, name string, line int, about fault.Details, format string, args ...any) {
	e := fault.InFile(code, d.path(name), line, format, args...)
	about.File, about.Line = e.File, e.Line
	d.problems = append(d.problems, fault.AsProblem(e.With(about)))
}

func (d *Draft) warn(code fault.Code, name string, line int, format string, args ...any) {
	d.notes.Note(fault.Warn(code, "%v", fault.InFile(code, d.path(name), line, format, args...)))
}
