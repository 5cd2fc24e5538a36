package plan

import (
	"iter"
	"math/big"
	"path"
	"strings"
)

// layout answers, for any two of a plan's work packages, whether one depends on
// the other and whether they overlap. A plan has up to two million pairs, so both
// answers start from sets of bits, with one bit for each work package.
type layout struct {
	*ancestry
	holdings map[*WP]Holding
	isFile   func(string) bool
	// near has, for each work package, those with a pattern above or beneath one of its own.
	near map[*WP]*big.Int
}

func newLayout(p *Plan, holdings []Holding, isFile func(string) bool) *layout {
	l := &layout{ancestry: newAncestry(p), holdings: map[*WP]Holding{}, isFile: isFile, near: map[*WP]*big.Int{}}
	at, beneath := bitSets{}, bitSets{}
	for _, h := range holdings {
		l.holdings[h.WP] = h
		for _, root := range h.roots() {
			at.add(root, l.bit[h.WP])
			for folder := range foldersAbove(root) {
				beneath.add(folder, l.bit[h.WP])
			}
		}
	}
	for _, h := range holdings {
		near := new(big.Int)
		for _, root := range h.roots() {
			near.Or(near, at.of(root))
			near.Or(near, beneath.of(root))
			for folder := range foldersAbove(root) {
				near.Or(near, at.of(folder))
			}
		}
		l.near[h.WP] = near
	}
	return l
}

// overlaps yields those of two work packages. One that holds nothing has none.
func (l *layout) overlaps(a, b *WP) iter.Seq[Overlap] {
	if !l.areNear(a, b) {
		return func(func(Overlap) bool) {}
	}
	return l.holdings[a].overlaps(l.holdings[b], l.isFile)
}

func (l *layout) overlap(a, b *WP) (Overlap, bool) {
	if !l.areNear(a, b) {
		return Overlap{}, false
	}
	return l.holdings[a].Overlap(l.holdings[b], l.isFile)
}

func (l *layout) areNear(a, b *WP) bool {
	near := l.near[a]
	return near != nil && near.Bit(l.bit[b]) == 1
}

// roots returns the paths under which all of the holding lies, in one case.
func (h Holding) roots() []string {
	var roots []string
	for _, entry := range h.list() {
		for _, root := range entry.Pattern.Roots() {
			roots = append(roots, path.Clean(strings.ToLower(strings.ToUpper(root))))
		}
	}
	return roots
}

// foldersAbove yields the folders of a clean path, and last ".".
func foldersAbove(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for file != "." {
			file = path.Dir(file)
			if !yield(file) {
				return
			}
		}
	}
}

type bitSets map[string]*big.Int

func (s bitSets) of(key string) *big.Int {
	if s[key] == nil {
		s[key] = new(big.Int)
	}
	return s[key]
}

func (s bitSets) add(key string, bit int) {
	set := s.of(key)
	set.SetBit(set, bit, 1)
}
