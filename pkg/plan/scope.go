package plan

import (
	"path"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/internal/rights"
	"github.com/git-kitty/git-kitty/pkg/internal/subtree"
	"github.com/git-kitty/git-kitty/pkg/ownership"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// Scope decides which paths a work package may change.
type Scope struct {
	rights rights.List
	// common is what any work package may touch.
	common  ownership.Manifest
	wp      *WP
	adopted bool
	prefix  subtree.Prefix
}

func (wp *WP) rights(b *status.Board) rights.List {
	return rights.Of(wp.Owned, wp.Shared, b.Of(wp.Code).Grants)
}

// onlyOwns reports whether the work package has never shared anything, or given it away.
func (wp *WP) onlyOwns(b *status.Board) bool {
	lessens := func(grant status.Delta) bool { return len(grant.Shares)+len(grant.Gives) > 0 }
	return len(wp.Shared) == 0 && !slices.ContainsFunc(b.Of(wp.Code).Grants, lessens)
}

// Patterns returns what a work package owns: its owned files and what it has
// gained since, without those that it has wholly shared or given away.
func (wp *WP) Patterns(b *status.Board) []string {
	if !wp.onlyOwns(b) {
		return wp.rights(b).Patterns(rights.Own)
	}
	patterns := slices.Clone(wp.Owned)
	for _, added := range b.Of(wp.Code).Owns {
		patterns = appendNew(patterns, added)
	}
	return patterns
}

// SharedPatterns returns what a work package shares, by the plan or since.
func (wp *WP) SharedPatterns(b *status.Board) []string {
	if wp.onlyOwns(b) {
		return nil
	}
	return wp.rights(b).Patterns(rights.Share)
}

// GivenPatterns returns what a work package has given away. One of its wider patterns may still match that.
func (wp *WP) GivenPatterns(b *status.Board) []string {
	if wp.onlyOwns(b) {
		return nil
	}
	return wp.rights(b).Patterns(rights.None)
}

// Scope returns the scope of one of the plan's work packages. shared is the
// config's list of files that any work package may touch.
func (p *Plan) Scope(wp *WP, b *status.Board, shared []string) Scope {
	return Scope{rights: wp.rights(b), common: ownership.NewManifest(shared...), wp: wp, adopted: p.Adopted, prefix: p.Prefix}
}

// Allows reports whether the work package may change a path.
func (s Scope) Allows(file string) bool {
	if s.rightTo(file) != rights.None {
		return true
	}
	return !s.prefix.InSpecs(file) && !s.isInOthersSpecs(file) && (s.wp.Unscoped || s.common.Owns(file))
}

// Owns reports whether a path is the work package's alone.
func (s Scope) Owns(file string) bool { return s.rightTo(file) == rights.Own }

// Shares reports whether a path is one of the work package's shared files.
func (s Scope) Shares(file string) bool { return s.rightTo(file) == rights.Share }

// rightTo gives code work nothing in the missions' folders, however wide its patterns, and nobody a log.
func (s Scope) rightTo(file string) rights.Right {
	mayEnterSpecs := s.wp.Mode == Planning || s.adopted
	isLog := strings.EqualFold(path.Base(file), LogFile)
	isBarredInOwnSpecs := s.prefix.InSpecs(file) && (isLog || !mayEnterSpecs)
	if isBarredInOwnSpecs || s.isInOthersSpecs(file) {
		return rights.None
	}
	return s.rights.To(file)
}

func (s Scope) isInOthersSpecs(file string) bool {
	_, isInProject := s.prefix.Cut(file)
	return !isInProject && strings.Contains("/"+file, "/"+SpecsDir+"/")
}

// Owners returns the work packages that own a path.
func (p *Plan) Owners(file string, b *status.Board) []*WP { return p.having(rights.Own, file, b) }

// Sharers returns the work packages that share a path.
func (p *Plan) Sharers(file string, b *status.Board) []*WP { return p.having(rights.Share, file, b) }

func (p *Plan) having(right rights.Right, file string, b *status.Board) []*WP {
	return slices.DeleteFunc(slices.Clone(p.WPs), func(wp *WP) bool {
		return b.Of(wp.Code).State == status.Canceled || p.Scope(wp, b, nil).rightTo(file) != right
	})
}

// InSpecs reports whether a path in a project is in the missions' folder, in any case.
func InSpecs(file string) bool { return subtree.Prefix("").InSpecs(file) }

// InMission splits a path in a project into a mission's folder and the rest.
func InMission(file string) (slug, name string, ok bool) { return subtree.Prefix("").InMission(file) }

func entersSpecs(p ownership.Pattern) bool { return p.Enters(SpecsDir) }

func beyondPlanning(p ownership.Pattern) bool {
	return !p.Confined([]string{SpecsDir, "docs"}, []string{".md", ".markdown"})
}
