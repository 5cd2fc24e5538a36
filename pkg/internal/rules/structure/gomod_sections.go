package structure

import (
	"fmt"
	"slices"
	"strings"
)

// sectionKinds is the usual order of a go.mod.
var sectionKinds = []string{
	"module", "go", "toolchain", "godebug", "require", "indirect",
	"tool", "ignore", "replace", "exclude", "retract",
}

func (s *modSection) kind() string {
	if s.isIndirect() {
		return "indirect"
	}
	return s.verb
}

// sectionOrder compares the names of sections.
func sectionOrder(a, b string) int {
	kindOfA, _, _ := strings.Cut(a, " ")
	kindOfB, _, _ := strings.Cut(b, " ")
	return slices.Index(sectionKinds, kindOfA) - slices.Index(sectionKinds, kindOfB)
}

// nameSections gives each section of a file a name, such as "require 1", that
// matches it with the other versions. A section takes the name of one in the
// base that is of its kind and shares a directive with it, or else the first
// name that is free.
func nameSections(file, base *modFile) {
	taken := map[string]bool{}
	var unnamed []*item[modSection]
	for i := range file.items {
		it := &file.items[i]
		if it.entry == nil {
			continue
		}
		it.key = inheritedName(it.entry, base, taken)
		it.entry.name = it.key
		taken[it.key] = true
		if it.key == "" {
			unnamed = append(unnamed, it)
		}
	}
	for _, it := range unnamed {
		for number := 1; it.key == "" || taken[it.key]; number++ {
			it.key = fmt.Sprintf("%s %d", it.entry.kind(), number)
		}
		it.entry.name = it.key
		taken[it.key] = true
	}
}

func inheritedName(section *modSection, base *modFile, taken map[string]bool) string {
	kind := section.kind()
	for _, key := range keysOf(section.items) {
		old := base.directives[key]
		if old != nil && old.section.kind() == kind && !taken[old.section.name] {
			return old.section.name
		}
	}
	return ""
}
