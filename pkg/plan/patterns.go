package plan

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/subtree"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/ownership"
)

// CheckPattern says why a work package may not own a pattern, or returns nil.
func CheckPattern(wp *WP, typed string) *fault.Error {
	p, err := ownership.Parse(typed)
	var e *fault.Error
	switch {
	case errors.Is(err, ownership.ErrTooComplex):
		e = fault.New(fault.InputTooLarge, "the pattern %.60q %v", typed, err)
	case err != nil:
		e = fault.New(fault.OwnedFilesInvalid, "the pattern %q %v", typed, err)
	case wp.Mode != Planning && entersSpecs(p):
		e = fault.New(fault.OwnedFilesKittySpecs, "%s is code work, and may not own %s; give that to a work package with execution_mode: %s", wp.Code, p, Planning)
	case wp.Mode == Planning && entersSpecs(p) && strings.EqualFold(path.Base(p.String()), LogFile):
		e = fault.New(fault.OwnedFilesKittySpecs, "no work package may own a log such as %s", p)
	case wp.Mode == Planning && beyondPlanning(p):
		e = fault.New(fault.PlanningOwnsCode, "%s is planning work, and may own only Markdown files and paths in %s/ or docs/, not %s", wp.Code, SpecsDir, p)
	default:
		return nil
	}
	return e.With(fault.Details{WP: string(wp.Code), Path: ownership.Clean(typed)})
}

// CheckPatternIn is CheckPattern for a project that may be in a subfolder.
func CheckPatternIn(prefix subtree.Prefix, wp *WP, typed string) *fault.Error {
	pattern := prefix.Pattern(typed)
	if _, err := ownership.Parse(pattern); err != nil {
		return CheckPattern(wp, typed)
	}
	return CheckPattern(wp, prefix.Local(pattern))
}

func (p *Plan) localPatterns(patterns []string) []string {
	var local []string
	for _, pattern := range patterns {
		local = append(local, p.Prefix.Local(pattern))
	}
	return local
}

func (d *Draft) checkPatterns(wp *WP, patterns sourced, tree Tree) {
	var fresh []string
	for _, item := range patterns.List {
		if e := CheckPatternIn(d.Prefix, wp, item.Text); e != nil {
			d.refuse(e.Code, patterns.file, item.Line, e.Details, "%s", e.Message)
			continue
		}
		p, _ := ownership.Parse(d.Prefix.Pattern(item.Text))
		typed := d.Prefix.Typed(p.String())
		switch nearest, missed := tree.Miss(p); {
		case !missed, d.origins[wp].file.intends(typed):
		case nearest != "":
			d.warn(fault.PatternMatchesNone, patterns.file, item.Line, "%s matches no file; did you mean %s?", typed, d.Prefix.Typed(nearest))
		default:
			fresh = append(fresh, typed)
		}
	}
	if fresh != nil {
		d.warn(fault.PatternMatchesNone, patterns.file, patterns.List[0].Line, "no file matches %s yet, which is fine if %s creates it", text.List(fresh), wp.Code)
	}
}

// PlanningCannotShare explains why a planning work package has no shared files.
func PlanningCannotShare(wp *WP) string {
	return string(wp.Code) + " is planning work, which is done in one checkout and so cannot share a file; let it own the file, or give it execution_mode: code_change"
}

// checkOverlap refuses every overlap that no dependency puts in order.
func (d *Draft) checkOverlap(l *layout) {
	const mostReported = 200
	reported := 0
	for i, a := range d.WPs {
		for _, b := range d.WPs[i+1:] {
			if mayTakeTurns(a, b) && l.areOrdered(a, b) {
				continue
			}
			o, overlaps := l.overlap(a, b)
			if !overlaps {
				continue
			}
			d.refuseOverlap(o)
			reported++
			if reported == mostReported {
				return
			}
		}
	}
}

func (d *Draft) refuseOverlap(o Overlap) {
	file, line := o.B.File, 1
	patterns := d.origins[o.B].owned
	if o.Sharer == o.B {
		patterns = d.origins[o.B].shared
	}
	for _, item := range patterns.List {
		if d.Prefix.Pattern(item.Text) == o.Clash.B.String() {
			file, line = patterns.file, item.Line
		}
	}
	about := fault.Details{WPs: []string{string(o.A.Code), string(o.B.Code)}, Path: o.Path}
	d.refuse(fault.OwnedFilesOverlap, file, line, about, "%s; %s", o, waysOut(o))
}

func waysOut(o Overlap) string {
	owner := o.A
	if o.Sharer == o.A {
		owner = o.B
	}
	switch {
	case !mayTakeTurns(o.A, o.B):
		return "narrow one: planning work shares its files with no other"
	case o.Sharer != nil:
		return fmt.Sprintf("list %s in the shared_files of %s too, or make one depend on the other", o.Subject, owner.Code)
	}
	return fmt.Sprintf("list %s in the shared_files of both, narrow one, or make one depend on the other", o.Subject)
}
