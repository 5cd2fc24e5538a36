package structure

import "strings"

// An item is an entry or a comment in a list, such as a JSON object or a block
// of go.mod. Comments are items in their own right because one above an entry
// need not be about it: it may be a heading, or an option that is switched off.
type item[E any] struct {
	space   string // the white space before the item
	comment string // empty for an entry
	key     string // empty for a comment
	entry   *E
}

func keysOf[E any](items []item[E]) []string {
	var keys []string
	for _, it := range items {
		if it.entry != nil {
			keys = append(keys, it.key)
		}
	}
	return keys
}

// An entryMerger merges the versions of one entry, which are nil where a list
// lacks it. It returns nil to leave the entry out, and reports whether one side
// deleted the entry while the other changed it.
type entryMerger[E any] func(key string, versions trio[*E]) (merged *E, disputed bool)

// mergeItems merges three lists. Comments never clash: each side's additions
// and removals are applied, so a comment that both reworded appears twice.
func mergeItems[E any](m *merger, lists trio[[]item[E]], order keyOrder, mergeEntry entryMerger[E]) []item[E] {
	rows := align(lists, order)

	entries := map[string]*E{}
	disputed := map[string]bool{}
	for _, row := range rows {
		key := present(row).key
		if key != "" {
			versions := part(row, func(p *placed[E]) *E { return p.entry })
			entries[key], disputed[key] = mergeEntry(key, versions)
		}
	}

	var merged []item[E]
	for _, row := range rows {
		it := present(row)
		onBothSides := row.ours != nil && row.theirs != nil
		var keep bool
		switch {
		case it.entry != nil:
			keep = entries[it.key] != nil
		case onBothSides:
			keep = true
		case disputed[it.above]:
			// The comment shares the fate of the entry below it.
			keep = row.of(m.favoured) != nil
		default:
			keep = row.base == nil
		}
		if keep {
			merged = append(merged, item[E]{
				space:   mergeSpace(row),
				comment: it.comment,
				key:     it.key,
				entry:   entries[it.key],
			})
		}
	}
	return merged
}

// present returns our version of an item, or theirs if we have none.
func present[T any](versions trio[*T]) *T {
	if versions.ours != nil {
		return versions.ours
	}
	return versions.theirs
}

// mergeSpace keeps our white space, unless only they added or removed lines.
func mergeSpace[E any](row trio[*placed[E]]) string {
	lines := part(row, func(p *placed[E]) int { return strings.Count(p.space, "\n") })
	inAllVersions := row.base != nil && row.ours != nil && row.theirs != nil
	if inAllVersions && winner(lines) == theirSide {
		return row.theirs.space
	}
	return present(row).space
}
