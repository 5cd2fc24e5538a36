package custody

import (
	"cmp"
	"path"
	"slices"
)

// Allowance is the bytes that are saved from each worktree whatever was saved before.
const Allowance = 32 << 20

// Loose is a file or folder of a worktree that git does not keep, such as an ignored one.
type Loose struct {
	Path string
	// Size is the room that it takes; it need not be counted far beyond Allowance. A folder without files takes none.
	Size int64
	// Cache is set for a folder that a tool has marked as one that it can make again.
	Cache bool
	// InMain is set if the main checkout has the very same.
	InMain bool
	// SavedBefore is set if the same path is still saved from another worktree.
	SavedBefore bool
}

// Rebuildable reports whether a folder's name shows that a tool makes it again.
func Rebuildable(name string) bool {
	return slices.Contains([]string{"node_modules", "__pycache__"}, path.Base(name))
}

// Sort says which paths to save, and which to name as deleted; the rest is no
// loss. Beyond the allowance, each path is saved only once, so that what every
// lane builds does not pile up.
func Sort(all []Loose) (save, drop []string) {
	all = slices.Clone(all)
	slices.SortStableFunc(all, func(a, b Loose) int { return cmp.Compare(a.Size, b.Size) })
	var total int64
	for _, l := range all {
		pilesUp := l.SavedBefore && total+l.Size > Allowance
		switch {
		case l.InMain:
		case l.Cache, pilesUp:
			drop = append(drop, l.Path)
		case l.Size > 0:
			save = append(save, l.Path)
			total += l.Size
		}
	}
	slices.Sort(save)
	slices.Sort(drop)
	return save, drop
}
