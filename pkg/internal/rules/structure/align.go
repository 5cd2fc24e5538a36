package structure

import (
	"cmp"
	"slices"
)

// An itemID recognises an item in another version of its list.
type itemID struct {
	key     string // an entry's own, or the one below a comment
	comment string
	repeat  int // tells equal comments above one entry apart
}

// A placed item knows where it stands in its version of the list.
type placed[E any] struct {
	item[E]
	id itemID
	// above is the key of the first entry from here on, if there is one.
	above string
	// previous and next are the positions in the base of the nearest items
	// that the base has too. For such an item, both are its own position.
	previous, next int
}

// align returns a row for each item that either side has, in the order of the
// result. That is our order, unless only they reordered the list.
func align[E any](lists trio[[]item[E]], order keyOrder) []trio[*placed[E]] {
	unique := uniqueComments(lists)
	base := identify(lists.base, unique)
	ours := identify(lists.ours, unique)
	theirs := identify(lists.theirs, unique)
	locate(ours, base)
	locate(theirs, base)

	first, second := ours, theirs
	weReordered := !sameOrder(idsOf(base), idsOf(ours))
	theyReordered := !sameOrder(idsOf(base), idsOf(theirs))
	if theyReordered && !weReordered {
		first, second = theirs, ours
	}

	inBase, inOurs, inTheirs := byID(base), byID(ours), byID(theirs)
	var rows []trio[*placed[E]]
	for _, p := range interleave(first, second, order) {
		rows = append(rows, trio[*placed[E]]{
			base:   inBase[p.id],
			ours:   inOurs[p.id],
			theirs: inTheirs[p.id],
		})
	}
	return rows
}

// uniqueComments finds the comments that their text is enough to recognise:
// those that the base has and no version has twice.
func uniqueComments[E any](lists trio[[]item[E]]) map[string]bool {
	count := func(items []item[E]) map[string]int {
		counts := map[string]int{}
		for _, it := range items {
			if it.entry == nil {
				counts[squeeze(it.comment)]++
			}
		}
		return counts
	}
	ours, theirs := count(lists.ours), count(lists.theirs)
	unique := map[string]bool{}
	for text, inBase := range count(lists.base) {
		unique[text] = max(inBase, ours[text], theirs[text]) == 1
	}
	return unique
}

func identify[E any](items []item[E], unique map[string]bool) []*placed[E] {
	list := make([]*placed[E], len(items))
	repeats := map[itemID]int{}
	above := ""
	for i, it := range slices.Backward(items) {
		above = cmp.Or(it.key, above)
		id := itemID{key: above, comment: squeeze(it.comment)}
		if unique[id.comment] {
			id.key = ""
		}
		repeats[id]++
		id.repeat = repeats[id]
		list[i] = &placed[E]{item: it, id: id, above: above}
	}
	return list
}

// locate fills in previous and next.
func locate[E any](list, base []*placed[E]) {
	positions := map[itemID]int{}
	for i, p := range base {
		positions[p.id] = i + 1
	}
	previous := 0
	for _, p := range list {
		previous = cmp.Or(positions[p.id], previous)
		p.previous = previous
	}
	next := len(base) + 1
	for _, p := range slices.Backward(list) {
		next = cmp.Or(positions[p.id], next)
		p.next = next
	}
}

// interleave adds to the first list the items that only the second has, each
// after the shared item that it follows there.
func interleave[E any](first, second []*placed[E], order keyOrder) []*placed[E] {
	inFirst, inSecond := byID(first), byID(second)
	followers := map[itemID][]*placed[E]{}
	var start, shared itemID
	for _, p := range second {
		if inFirst[p.id] != nil {
			shared = p.id
		} else {
			followers[shared] = append(followers[shared], p)
		}
	}

	// A new comment above a shared entry must stay right above that entry.
	goesLast := func(p *placed[E]) bool {
		below := itemID{key: p.above, repeat: 1}
		return inFirst[below] != nil && inSecond[below] != nil
	}

	var all []*placed[E]
	waiting := followers[start]
	for _, p := range first {
		isShared := inSecond[p.id] != nil
		for len(waiting) > 0 {
			distance := compareItems(waiting[0], p, order)
			winsTie := distance == 0 && goesLast(p) && !goesLast(waiting[0])
			goesFirst := isShared || distance < 0 || winsTie
			if !goesFirst {
				break
			}
			all = append(all, waiting[0])
			waiting = waiting[1:]
		}
		all = append(all, p)
		if isShared {
			waiting = followers[p.id]
		}
	}
	return append(all, waiting...)
}

// compareItems orders two items from different sides: by key if the list is
// sorted, and otherwise by what they stand next to in the base.
func compareItems[E any](a, b *placed[E], order keyOrder) int {
	byKey := 0
	if a.above != "" && b.above != "" {
		byKey = order(a.above, b.above)
	}
	return cmp.Or(byKey, a.previous-b.previous, a.next-b.next)
}

func byID[E any](list []*placed[E]) map[itemID]*placed[E] {
	index := make(map[itemID]*placed[E], len(list))
	for _, p := range list {
		index[p.id] = p
	}
	return index
}

func idsOf[E any](list []*placed[E]) []itemID {
	ids := make([]itemID, len(list))
	for i, p := range list {
		ids[i] = p.id
	}
	return ids
}
