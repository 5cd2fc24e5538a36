package git

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/git-kitty/git-kitty/pkg/internal/files"
)

// Contents is all that a worktree holds beyond its commit.
type Contents struct {
	// Dirty is as Worktree.Dirty gives it.
	Dirty []string
	// Loose is the files and folders that no snapshot of the worktree takes:
	// those that are ignored, untracked repositories, and whatever is not committed in a submodule.
	Loose []string
	// Hidden is the edited files that git was told not to look at, with --assume-unchanged or --skip-worktree.
	Hidden []string
	// Embedded is the submodules that have their repository in their own folder.
	Embedded []string
}

// Contents looks through the worktree and its submodules. It enters no ignored folder.
func (w *Worktree) Contents() (Contents, error) {
	c, err := contentsOf(w.Path)
	if err == nil {
		c.Dirty, err = w.withoutExcused(c.Dirty)
	}
	return c, err
}

func contentsOf(dir string) (Contents, error) {
	var c Contents
	var index []indexEntry
	var both errgroup.Group
	both.Go(func() (err error) {
		c.Dirty, c.Loose, err = statusOf(dir, "--ignored=matching")
		return err
	})
	both.Go(func() (err error) {
		index, err = readIndex(dir, func(e indexEntry) bool { return e.overlooked || e.Mode == modeSubmodule })
		return err
	})
	if err := both.Wait(); err != nil {
		return c, err
	}
	var overlooked []indexEntry
	for _, e := range index {
		if e.Mode != modeSubmodule {
			overlooked = append(overlooked, e)
			continue
		}
		if err := c.addSubmodule(dir, e.path); err != nil {
			return c, err
		}
	}
	return c, c.addHidden(dir, overlooked)
}

func (c *Contents) addSubmodule(dir, name string) error {
	folder := filepath.Join(dir, name)
	if !isFolder(folder) {
		return nil
	}
	if !files.Exists(filepath.Join(folder, ".git")) { // git does not look into one that is not checked out
		c.Loose = append(c.Loose, name)
		return nil
	}
	if isFolder(filepath.Join(folder, ".git")) {
		c.Embedded = append(c.Embedded, name)
	}
	inner, err := contentsOf(folder)
	if err != nil {
		return err
	}
	under := func(paths []string) []string {
		for i, p := range paths {
			paths[i] = path.Join(name, p)
		}
		return paths
	}
	c.Loose = append(c.Loose, under(slices.Concat(inner.Dirty, inner.Loose, inner.Hidden))...)
	c.Embedded = append(c.Embedded, under(inner.Embedded)...)
	return nil
}

func (c *Contents) addHidden(dir string, overlooked []indexEntry) error {
	var paths []string
	for _, e := range overlooked {
		paths = append(paths, e.path)
	}
	onDisk, err := hashFiles(dir, paths)
	for _, e := range overlooked {
		if id := onDisk[e.path]; id != "" && id != e.ID {
			c.Hidden = append(c.Hidden, e.path)
		}
	}
	return err
}

// statusOf returns what git status lists, with more arguments if any are given.
func statusOf(dir string, more ...string) (dirty, loose []string, err error) {
	args := []string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none"}
	out, err := command{dir: dir, args: append(args, more...), env: []string{"GIT_LITERAL_PATHSPECS=1"}}.run()
	for _, line := range records(out) {
		name := strings.TrimSuffix(line[len("XY "):], "/")
		isIgnored := strings.HasPrefix(line, "!!")
		isRepository := strings.HasPrefix(line, "??") && strings.HasSuffix(line, "/")
		if isIgnored || isRepository {
			loose = append(loose, name)
		}
		if !isIgnored {
			dirty = append(dirty, name)
		}
	}
	slices.Sort(dirty)
	return slices.Compact(dirty), loose, err
}

// hashFiles returns the ids that git add would give to those of the paths that are regular files.
func hashFiles(dir string, paths []string) (map[string]OID, error) {
	var regular []string
	var list strings.Builder
	for _, p := range paths {
		info, err := os.Lstat(filepath.Join(dir, p))
		if err == nil && info.Mode().IsRegular() {
			regular = append(regular, p)
			list.WriteString(quotePath(p) + "\n")
		}
	}
	if len(regular) == 0 {
		return nil, nil
	}
	out, err := command{dir: dir, args: []string{"hash-object", "--stdin-paths"}, stdin: list.String()}.run()
	ids := map[string]OID{}
	for i, id := range parseIDs(out) {
		ids[regular[i]] = id
	}
	return ids, err
}

var pathEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// quotePath is for a git that reads one to a line.
func quotePath(path string) string { return `"` + pathEscapes.Replace(path) + `"` }

// isFolder does not follow a link.
func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
