package plan

import (
	"fmt"
	"iter"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/internal/rights"
	"github.com/git-kitty/git-kitty/pkg/ownership"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Holding is what a work package holds against all others.
type Holding struct {
	WP *WP
	// Manifest is what it owns.
	Manifest ownership.Manifest

	// rights also has what it shares or has given away. If it is nil, Manifest is all.
	rights rights.List
}

// Overlap is a path that one work package can own, and another own or share.
type Overlap struct {
	A, B *WP
	ownership.Clash
	// Sharer is whichever of the two only shares it, or nil.
	Sharer *WP
	// Subject is a pattern for what they have in common.
	Subject string
}

func (o Overlap) String() string {
	switch o.Sharer {
	case o.A:
		return fmt.Sprintf("%s (%s) owns %s, which %s (%s) shares", o.B.Code, o.Clash.B, o.Path, o.A.Code, o.Clash.A)
	case o.B:
		return fmt.Sprintf("%s (%s) owns %s, which %s (%s) shares", o.A.Code, o.Clash.A, o.Path, o.B.Code, o.Clash.B)
	}
	return fmt.Sprintf("%s (%s) and %s (%s) both own %s", o.A.Code, o.Clash.A, o.B.Code, o.Clash.B, o.Path)
}

// Holdings returns those of the work packages that are not finished. shared is the
// config's list of files that are nobody's, and work that is unscoped holds nothing.
func (p *Plan) Holdings(b *status.Board, shared []string) []Holding {
	var holdings []Holding
	for _, wp := range p.WPs {
		if !wp.Unscoped && !b.Of(wp.Code).State.Final() {
			holdings = append(holdings, hold(wp, wp.rights(b), shared))
		}
	}
	return holdings
}

// Hold returns what a work package would hold if it owned the given patterns.
func Hold(wp *WP, patterns, shared []string) Holding {
	return hold(wp, rights.Of(patterns, nil, nil), shared)
}

// HoldShared is Hold for patterns that it would share.
func HoldShared(wp *WP, patterns, shared []string) Holding {
	return hold(wp, rights.Of(nil, patterns, nil), shared)
}

func hold(wp *WP, list rights.List, shared []string) Holding {
	common := ownership.NewManifest(shared...)
	h := Holding{WP: wp}
	for _, entry := range list {
		text := entry.Pattern.String()
		isPlainName := slices.Equal(entry.Pattern.Roots(), []string{text})
		if slices.Contains(shared, text) || (isPlainName && common.Owns(text)) {
			continue
		}
		h.rights = append(h.rights, entry)
		if entry.Right == rights.Own {
			h.Manifest = append(h.Manifest, entry.Pattern)
		}
	}
	return h
}

func (h Holding) list() rights.List {
	if h.rights != nil {
		return h.rights
	}
	var list rights.List
	for _, pattern := range h.Manifest {
		list = append(list, rights.Entry{Pattern: pattern, Right: rights.Own})
	}
	return list
}

// Overlap returns a path that one of the two owns and the other owns or shares, if there is one.
func (h Holding) Overlap(other Holding, isFile func(string) bool) (Overlap, bool) {
	for o := range h.overlaps(other, isFile) {
		return o, true
	}
	return Overlap{A: h.WP, B: other.WP}, false
}

// overlaps yields one for each pair of patterns that has such a path.
func (h Holding) overlaps(other Holding, isFile func(string) bool) iter.Seq[Overlap] {
	a, b := h.list(), other.list()
	if (h.WP.Mode == Planning) != (other.WP.Mode == Planning) {
		// No wildcard takes code work into the missions' folders.
		inSpecs := func(entry rights.Entry) bool { return entersSpecs(entry.Pattern) }
		a = slices.DeleteFunc(slices.Clone(a), inSpecs)
		b = slices.DeleteFunc(slices.Clone(b), inSpecs)
	}
	return func(yield func(Overlap) bool) {
		for clash := range rights.Clashes(a, b, isFile) {
			o := Overlap{
				A:       h.WP,
				B:       other.WP,
				Clash:   ownership.Clash{A: clash.A.Pattern, B: clash.B.Pattern, Path: clash.Path},
				Subject: clash.Subject(isFile),
			}
			switch rights.Share {
			case clash.A.Right:
				o.Sharer = h.WP
			case clash.B.Right:
				o.Sharer = other.WP
			}
			if !yield(o) {
				return
			}
		}
	}
}

// Permits reports whether an overlap is allowed: both are code work, and one
// depends on the other. checkOverlap asks the same of every pair, through an ancestry.
func (p *Plan) Permits(o Overlap) bool {
	return mayTakeTurns(o.A, o.B) && (p.Upstream(o.B)[o.A] || p.Upstream(o.A)[o.B])
}

// mayTakeTurns reports whether a dependency would let two work packages own one file.
func mayTakeTurns(a, b *WP) bool { return a.Mode != Planning && b.Mode != Planning }
