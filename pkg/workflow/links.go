package workflow

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/ownership"
	"github.com/git-kitty/git-kitty/pkg/plan"
)

// linkWarnings names each symbolic link that a work package lists without the
// file that it leads to. An edit made through the link changes that file.
func (c *compilation) linkWarnings() []fault.Warning {
	var warnings []fault.Warning
	for _, wp := range c.Unfinished(c.Board) {
		scope := c.Scope(wp, c.Board, c.shared)
		for _, link := range c.tree.linksNamedBy(wp) {
			target := c.tree.resolve(link)
			isFolder := c.tree.entry(target).IsTree()
			mayChangeIt := scope.Allows(target) || (isFolder && scope.Allows(path.Join(target, "any")))
			if target != "" && !mayChangeIt {
				warnings = append(warnings, fault.Warn(fault.OwnedLink,
					"%s lists %s, which is a symbolic link to %s; an edit through it changes that, so list %[3]s too", wp.Code, link, target))
			}
		}
	}
	return warnings
}

// linksNamedBy returns the symbolic links that a work package's patterns name, or lead through.
func (t *targetTree) linksNamedBy(wp *plan.WP) []string {
	var links []string
	for _, pattern := range ownership.NewManifest(slices.Concat(wp.Owned, wp.Shared)...) {
		for _, root := range pattern.Roots() {
			if link := t.firstLink(root); link != "" && !slices.Contains(links, root) {
				links = append(links, root)
			}
		}
	}
	return links
}

// firstLink returns the shortest start of a path that is a symbolic link, or "".
func (t *targetTree) firstLink(file string) string {
	start := ""
	for name := range strings.SplitSeq(file, "/") {
		start = path.Join(start, name)
		entry := t.entry(start)
		if entry.IsLink() {
			return start
		}
		if !entry.IsTree() {
			break
		}
	}
	return ""
}

// resolve follows the links in a path. It returns "" if they leave the repository, or go in a circle.
func (t *targetTree) resolve(file string) string {
	const mostLinks = 16
	for range mostLinks {
		link := t.firstLink(file)
		if link == "" {
			return file
		}
		target, err := t.repo.Blob(link, t.entry(link).ID)
		file = path.Join(path.Dir(link), string(target), strings.TrimPrefix(file, link))
		if err != nil || path.IsAbs(string(target)) || !filepath.IsLocal(file) {
			break
		}
	}
	return ""
}
