package dashboard

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"net/url"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/internal/diffview"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/landed"
	"github.com/git-kitty/git-kitty/pkg/ownership"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// The sizes, in lines, that keep a diff's page quick.
const (
	// A page begins with so many in colour, and so many in all. Its script fetches the rest as they come into view.
	colouredAtOnce, shownAtOnce = 400, 8000
	// A file with more is folded, as is one with many bytes.
	longFile, heavyFile = 1000, 128 << 10
	mostColoured        = 20000
)

// shownFile is one file of a comparison.
type shownFile struct {
	*diffview.File
	Anchor string
	// Version changes with either side of the file, so that a tick does not outlast that.
	Version  string
	Marks    []string
	Comments []status.Comment
	// Before and After are the addresses of a picture.
	Before, After string

	Hunks []diffview.Hunk
	// Whole is the address of the file by itself, unless it is all here. Folded says why that waits to be asked for.
	Whole, Folded string
	IsSplit       bool
}

func (c *comparison) show(p *page, files []*diffview.File, isAsked bool) error {
	var paths []string
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	generated, _ := p.s.Repo.Attributes(nil, "linguist-generated", paths) // a bare repository has none to read
	marks, err := c.marksOf(p, paths)
	if err != nil {
		return err
	}
	shown := 0
	for _, file := range files {
		f, err := c.describe(p, file)
		if err != nil {
			return err
		}
		f.Marks = marks[f.Path]
		lines, _ := f.Size()
		f.Folded = whyFolded(file, generated[f.Path])
		switch {
		case isAsked || lines == 0:
			f.Hunks, f.Folded = file.Hunks(lines > mostColoured), ""
		case f.Folded != "", shown+lines > shownAtOnce:
			f.Whole = c.addressOf(p, file)
		case shown+lines > colouredAtOnce:
			f.Hunks, f.Whole = file.Hunks(true), c.addressOf(p, file)
		default:
			f.Hunks = file.Hunks(false)
		}
		if f.Hunks != nil {
			shown += lines
		}
		c.Files = append(c.Files, f)
		c.Added, c.Removed = c.Added+f.Added, c.Removed+f.Removed
	}
	return nil
}

func (c *comparison) describe(p *page, file *diffview.File) (*shownFile, error) {
	before, beforeErr := p.s.Repo.Entry(c.From, file.OldPath)
	after, afterErr := p.s.Repo.Entry(c.To, file.Path)
	f := &shownFile{File: file, Version: fmt.Sprintf("%.12s-%.12s-%o", before.ID, after.ID, after.Mode), IsSplit: c.IsSplit}
	f.Anchor = fmt.Sprintf("file-%08x", crc32.ChecksumIEEE(fmt.Append(nil, file.Path, file.IsGone)))
	if isPicture(file.OldPath) && before.IsFile() {
		f.Before = pictureURL(before.ID, file.OldPath)
	}
	if isPicture(file.Path) && after.IsFile() {
		f.After = pictureURL(after.ID, file.Path)
	}
	c.Elsewhere = slices.DeleteFunc(c.Elsewhere, func(comment status.Comment) bool {
		isHere := comment.Path == file.Path || comment.Path == file.OldPath
		if isHere {
			f.Comments = append(f.Comments, comment)
		}
		return isHere
	})
	return f, cmp.Or(beforeErr, afterErr)
}

func whyFolded(file *diffview.File, generated string) string {
	lines, bytes := file.Size()
	isDeclared := generated == "set" || generated == "true"
	isDenied := generated == "unset" || generated == "false"
	switch {
	case isDeclared, file.LooksGenerated() && !isDenied:
		return "This file is generated."
	case lines > longFile, bytes > heavyFile:
		return "This change is long."
	}
	return ""
}

func (c *comparison) addressOf(p *page, file *diffview.File) string {
	query := url.Values{"file": {file.Path}, "was": {file.OldPath}, "from": {string(c.From)}, "to": {string(c.To)}}
	return p.withQuery("", "") + "&" + query.Encode()
}

// marksOf says which files need more care than the rest.
func (c *comparison) marksOf(p *page, paths []string) (map[string][]string, error) {
	policy, err := p.s.Policy(p.m.Plan.Target)
	marks := map[string][]string{}
	mark := func(text string, paths []string) {
		for _, path := range paths {
			if !slices.Contains(marks[path], text) {
				marks[path] = append(marks[path], text)
			}
		}
	}
	scope, common := p.m.Plan.Scope(p.wp, p.m.Board, policy.Ownership.Shared), ownership.NewManifest(policy.Ownership.Shared...)
	for _, path := range paths {
		switch {
		case scope.Shares(path), common.Owns(path):
			mark("shared", []string{path})
		case !scope.Allows(path) && !slices.Contains(c.change.Contested, path):
			mark("outside its files", []string{path})
		}
	}
	for _, conflict := range p.Card.Conflicts {
		mark("will conflict", conflict.Paths)
	}
	mark("conflict resolved", slices.Concat(c.resolved, c.change.Contested))
	if resolution := landed.ResolutionOf(p.m, p.wp); resolution != nil {
		mark("resolved as it landed", resolution.Paths)
	}
	mark("merged by rule", slices.Collect(maps.Keys(landed.MergedByRule(p.m, p.wp))))
	return marks, err
}
