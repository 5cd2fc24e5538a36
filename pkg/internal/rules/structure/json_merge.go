package structure

import (
	"regexp"
	"strings"
)

var jsonSyntax = syntax[jsonValue]{
	indented: regexp.MustCompile(`(?m)^([ \t]+)["{\[]`),
	read:     readJSON,
	equal:    func(a, b *jsonValue) bool { return a.meaning == b.meaning },
	merge: func(m *merger, files trio[*jsonValue]) string {
		return m.mergeJSONList(nil, files, unsorted)
	},
}

// A jsonPath is the keys that lead to a value.
type jsonPath []string

func (p jsonPath) String() string {
	if len(p) == 0 {
		return "the whole file"
	}
	return strings.Join(p, ".")
}

// mergeJSONValue merges a value that both sides have. The result holds only
// text. It is nil if a clash is settled for a base that lacks the value.
func (m *merger) mergeJSONValue(path jsonPath, values trio[*jsonValue]) *jsonValue {
	if values.ours.kind == jsonObject && values.theirs.kind == jsonObject {
		if values.base != nil && values.base.kind != jsonObject {
			values.base = nil
		}
		order := orderOf(jsonItems(values), npmOrder, strings.Compare)
		return &jsonValue{text: m.mergeJSONList(path, values, order)}
	}

	won := winner(part(values, func(v *jsonValue) jsonContent { return v.jsonContent }))
	if won == noSide && arraysCanMerge(path, values) {
		return &jsonValue{text: m.mergeJSONList(path, values, unsorted)}
	}
	return values.of(m.settle(path.String(), won))
}

// mergeJSONList merges an object, an array or a file entry by entry.
func (m *merger) mergeJSONList(path jsonPath, lists trio[*jsonValue], order keyOrder) string {
	mergeEntry := func(key string, members trio[*jsonMember]) (*jsonMember, bool) {
		if lists.ours.kind == jsonObject {
			return m.mergeJSONMember(append(path, keyName(key)), members)
		}
		return m.mergeJSONMember(path, members)
	}
	style := styleOf(lists, m.newline)
	items := jsonItems(lists)
	items.base = style.adapt(items.base)
	items.theirs = style.adapt(items.theirs)
	return style.write(mergeItems(m, items, order, mergeEntry))
}

func (m *merger) mergeJSONMember(path jsonPath, members trio[*jsonMember]) (merged *jsonMember, disputed bool) {
	if members.ours == nil || members.theirs == nil {
		won := winner(part(members, (*jsonMember).content))
		return members.of(m.settle(path.String(), won)), won == noSide
	}

	remarks := part(members, func(member *jsonMember) string { return member.remarks })
	surroundings := members.of(m.settle(path.String(), winner(remarks)))
	value := m.mergeJSONValue(path, part(members, func(member *jsonMember) *jsonValue { return member.value }))
	if surroundings == nil || value == nil {
		return nil, false
	}
	member := *surroundings
	member.value = value
	return &member, false
}

func jsonItems(lists trio[*jsonValue]) trio[[]item[jsonMember]] {
	return part(lists, func(v *jsonValue) []item[jsonMember] { return v.items })
}
