package structure

import (
	"maps"
	"regexp"
	"strings"
)

var goModSyntax = syntax[modFile]{
	indented: regexp.MustCompile(`(?m)^([ \t]+)[^\s/]`),
	read:     readGoMod,
	equal: func(a, b *modFile) bool {
		return maps.EqualFunc(a.directives, b.directives, func(x, y *directive) bool {
			return x.value == y.value && x.indirect == y.indirect
		})
	},
	merge: (*merger).mergeGoMod,
}

func (m *merger) mergeGoMod(files trio[*modFile]) string {
	if files.base == nil {
		files.base = &modFile{}
	}
	nameSections(files.base, &modFile{})
	nameSections(files.ours, files.base)
	nameSections(files.theirs, files.base)

	lists := part(files, func(f *modFile) []item[modSection] { return f.items })
	items := mergeItems(m, lists, sectionOrder, func(_ string, sections trio[*modSection]) (*modSection, bool) {
		return m.mergeSection(files, sections)
	})
	return writeGoMod(items) + files.ours.closingSpace
}

func (m *merger) mergeSection(files trio[*modFile], sections trio[*modSection]) (merged *modSection, disputed bool) {
	section := present(sections)
	hasDispute := false
	// A directive may have moved, so its versions are sought in the whole file.
	mergeEntry := func(key string, _ trio[*directive]) (*directive, bool) {
		versions := part(files, func(f *modFile) *directive { return f.directives[key] })
		if homeOf(versions) != section.name {
			return nil, false
		}
		d, isDisputed := m.mergeDirective(key, versions)
		hasDispute = hasDispute || isDisputed
		return d, isDisputed
	}

	merged = &modSection{verb: section.verb, brackets: m.mergeBrackets(sections)}
	lists := part(sections, func(s *modSection) []item[directive] { return s.itemsFor(merged.brackets) })
	merged.items = mergeItems(m, lists, orderOf(lists, strings.Compare), mergeEntry)

	oursWasEmpty := sections.ours != nil && len(sections.ours.items) == 0
	isNeeded := len(merged.items) > 0 || oursWasEmpty || merged.remarks() != ""
	if !isNeeded {
		merged = nil
	}
	oneSideLacksIt := sections.ours == nil || sections.theirs == nil
	return merged, hasDispute && oneSideLacksIt
}

// mergeBrackets decides between a block and single lines. Our form stays unless
// they made the block, or changed a comment on its brackets.
func (m *merger) mergeBrackets(sections trio[*modSection]) brackets {
	versions := part(sections, func(s *modSection) brackets { return s.brackets })
	remarks := part(sections, (*modSection).remarks)
	won := winner(remarks)

	onlyTheyHaveIt := sections.ours == nil
	theyMadeTheBlock := !versions.base.isBlock() && !versions.ours.isBlock()
	if won == ourSide && remarks.theirs == "" && (onlyTheyHaveIt || theyMadeTheBlock) {
		won = theirSide
	}
	return versions.of(m.settle(present(sections).verb, won))
}

// remarks returns the comments on the lines of the brackets.
func (b brackets) remarks() string {
	_, onOpening, _ := strings.Cut(b.opening, "//")
	_, onClosing, _ := strings.Cut(b.closing, "//")
	return squeeze(onOpening + onClosing)
}

// homeOf names the section in which a directive ends up.
func homeOf(versions trio[*directive]) string {
	if versions.ours == nil || versions.theirs == nil {
		return present(versions).section.name
	}
	homes := part(versions, func(d *directive) string { return d.section.name })
	if versions.ours.indirect != versions.theirs.indirect {
		return homes.of(indirectWinner(versions))
	}
	if winner(homes) == theirSide {
		return homes.theirs
	}
	return homes.ours
}

// indirectWinner returns the side that decides whether a requirement is
// indirect. One that both sides added is direct if either says so.
func indirectWinner(versions trio[*directive]) side {
	indirect := part(versions, func(d *directive) bool { return d.indirect })
	if versions.base == nil {
		indirect.base = true
	}
	return winner(indirect)
}

func (m *merger) mergeDirective(key string, versions trio[*directive]) (merged *directive, disputed bool) {
	if versions.ours == nil || versions.theirs == nil {
		won := winner(part(versions, func(d *directive) directiveContent { return d.directiveContent }))
		return versions.of(m.settle(key, won)), won == noSide
	}

	values := part(versions, func(d *directive) string { return d.value })
	remarks := part(versions, func(d *directive) string { return d.remark })
	withValue := versions.of(m.settle(key, winner(values)))
	withRemark := versions.of(m.settle(key, winner(remarks)))
	if withValue == nil || withRemark == nil {
		return nil, false
	}

	d := *versions.ours
	d.body = withValue.body
	d.remark = withRemark.remark
	d.indirect = versions.of(indirectWinner(versions)).indirect
	d.suffix = d.writeSuffix(versions, m.newline)
	return &d, false
}
