// Package diffview lays out git's patches for a reviewer. It does no I/O.
package diffview

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// File is one of a patch.
type File struct {
	// Path is its name after the change, unless that deletes it. OldPath differs if it was renamed.
	Path, OldPath  string
	Added, Removed int
	IsNew, IsGone  bool
	IsBinary       bool
	// Mode says how that has changed, or what kind of file it is if no ordinary one.
	Mode string

	hunks []*gitdiff.TextFragment
}

// Parse reads what git diff prints.
func Parse(patch string) ([]*File, error) {
	parsed, _, err := gitdiff.Parse(strings.NewReader(patch))
	var files []*File
	for _, p := range parsed {
		f := &File{
			Path: cmp.Or(p.NewName, p.OldName), OldPath: cmp.Or(p.OldName, p.NewName),
			IsNew: p.IsNew, IsGone: p.IsDelete, IsBinary: p.IsBinary, Mode: describeMode(p), hunks: p.TextFragments,
		}
		for _, hunk := range f.hunks {
			f.Added += int(hunk.LinesAdded)
			f.Removed += int(hunk.LinesDeleted)
		}
		files = append(files, f)
	}
	return files, err
}

func describeMode(p *gitdiff.File) string {
	const executable, link, submodule = 0o100755, 0o120000, 0o160000
	mode := cmp.Or(p.NewMode, p.OldMode)
	switch {
	case p.OldMode != 0 && p.NewMode != 0 && p.OldMode != p.NewMode:
		return fmt.Sprintf("mode %o → %o", uint32(p.OldMode), uint32(p.NewMode))
	case mode == link:
		return "symbolic link"
	case mode == submodule:
		return "submodule"
	case mode == executable && p.IsNew:
		return "executable"
	}
	return ""
}

// Size returns how many lines and bytes there are to show.
func (f *File) Size() (lines, bytes int) {
	for _, hunk := range f.hunks {
		lines += len(hunk.Lines)
		for _, line := range hunk.Lines {
			bytes += len(line.Line)
		}
	}
	return lines, bytes
}

var (
	lockFiles     = []string{"go.sum", "package-lock.json", "pnpm-lock.yaml", "npm-shrinkwrap.json"}
	generatedName = regexp.MustCompile(`\.(lock|min\.js|min\.css|js\.map|css\.map)$`)
	generatedMark = regexp.MustCompile(`Code generated .* DO NOT EDIT|@generated\b`)
)

// LooksGenerated judges by the file's name, and by its first lines if the patch has those.
func (f *File) LooksGenerated() bool {
	if slices.Contains(lockFiles, path.Base(f.Path)) || generatedName.MatchString(f.Path) {
		return true
	}
	if len(f.hunks) == 0 || f.hunks[0].NewPosition != 1 {
		return false
	}
	first := f.hunks[0].Lines[:min(len(f.hunks[0].Lines), 3)]
	return slices.ContainsFunc(first, func(line gitdiff.Line) bool { return generatedMark.MatchString(line.Line) })
}
