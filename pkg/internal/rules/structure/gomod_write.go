package structure

import (
	"slices"
	"strings"
)

func writeGoMod(items []item[modSection]) string {
	var out strings.Builder
	for _, it := range items {
		out.WriteString(it.space)
		out.WriteString(it.comment)
		if it.entry != nil {
			out.WriteString(it.entry.write())
		}
	}
	return out.String()
}

func (s *modSection) write() string {
	var out strings.Builder
	out.WriteString(s.opening)
	for i, it := range s.items {
		// The blank lines above a run of single lines belong to the section.
		if i > 0 || s.isBlock() {
			out.WriteString(it.space)
		}
		if it.entry == nil {
			out.WriteString(it.comment)
		} else {
			out.WriteString(s.prefixFor(it.entry) + it.entry.body + it.entry.suffix)
		}
	}
	out.WriteString(s.closing)
	return out.String()
}

// itemsFor returns a section's items, with the comments indented to suit the
// given brackets.
func (s *modSection) itemsFor(b brackets) []item[directive] {
	if s.isBlock() == b.isBlock() {
		return s.items
	}
	items := slices.Clone(s.items)
	for i, it := range items {
		if it.entry != nil {
			continue
		}
		items[i].comment = strings.TrimLeft(it.comment, " \t")
		if b.isBlock() {
			items[i].comment = "\t" + items[i].comment
		}
	}
	return items
}

// prefixFor allows for a directive having moved into a block or out of one.
func (s *modSection) prefixFor(d *directive) string {
	switch {
	case s.isBlock() == d.section.isBlock():
		return d.prefix
	case s.isBlock():
		return "\t"
	default:
		return s.verb + " "
	}
}

// writeSuffix returns the end of a merged directive's line, as one of the sides
// spells it if either has the same comment.
func (d *directive) writeSuffix(versions trio[*directive], newline string) string {
	for _, version := range []*directive{versions.ours, versions.theirs} {
		if version.indirect == d.indirect && version.remark == d.remark {
			return version.suffix
		}
	}
	switch {
	case d.indirect && d.remark != "":
		return " // indirect; " + d.remark + newline
	case d.indirect:
		return " // indirect" + newline
	case d.remark != "":
		return " // " + d.remark + newline
	default:
		return newline
	}
}
