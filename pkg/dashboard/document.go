package dashboard

import (
	"bytes"
	"cmp"
	"html/template"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/markup"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// file is a document or a folder, beside the list of the mission's files.
type file struct {
	// Source says where it is from, if that is not the mission's folder.
	Source string
	All    []link

	// One of these is set.
	HTML    template.HTML
	Plain   string
	Entries []link
}

// missionFile serves only names that the mission's folder lists, so no address leads out of it.
func missionFile(p *page) (any, error) {
	name := strings.TrimSuffix(p.PathValue("file"), "/")
	names, err := p.m.Folder.Walk("")
	if err != nil {
		return nil, err
	}
	f := file{}
	for _, other := range names {
		if path.Base(other)[0] == '.' {
			continue
		}
		address := p.addressOf(path.Join(p.m.Plan.Dir(), other), false)
		f.All = append(f.All, link{Text: other, URL: address, Current: other == name})
		if below, isBelow := strings.CutPrefix(other, name+"/"); isBelow {
			f.Entries = append(f.Entries, link{Text: below, URL: address})
		}
	}
	if name == "" {
		return file{Entries: f.All}, nil
	}
	if f.Entries != nil {
		return f, nil
	}
	var data []byte
	if slices.Contains(names, name) {
		if data, err = p.m.Folder.Read(name); err != nil {
			return nil, err
		}
	}
	if data == nil {
		return nil, fault.New(fault.ArtifactMissing, "%s has no file %s", p.m.Slug, name).Try(p.m.Command("next"))
	}
	return p.showFile(f, path.Join(p.m.Plan.Dir(), name), data)
}

// committedFile serves what a document links to outside its mission's folder. That is read from the target, and never from disk.
func committedFile(p *page) (any, error) {
	name := strings.TrimSuffix(p.PathValue("file"), "/")
	branch, tip := p.m.Plan.Target, p.m.Tip
	if tip == "" { // the target of an old mission may be long gone
		branch = "HEAD"
		tip, _ = p.s.Repo.Resolve(branch) // without a commit, nothing is found
	}
	missing := fault.New(fault.ArtifactMissing, "%s has no %s", branch, name).Try(text.Command("git", "ls-tree", branch))
	if name != "" && !fs.ValidPath(name) {
		return nil, missing
	}
	f := file{Source: cmp.Or(name, "The top") + ", as committed on " + branch}
	entries, err := p.s.Repo.List(tip, name)
	if err != nil {
		return nil, err
	}
	for _, entry := range slices.Sorted(maps.Keys(entries)) {
		address := p.addressOf(path.Join(name, entry), false)
		if entries[entry].IsTree() {
			entry += "/"
		}
		f.Entries = append(f.Entries, link{Text: entry, URL: address})
	}
	if f.Entries != nil {
		return f, nil
	}
	data, err := p.s.Repo.ReadFile(tip, name)
	if err != nil {
		return nil, err
	}
	if data == nil {
		return nil, missing
	}
	return p.showFile(f, name, data)
}

// showFile takes a file by its path in the repository.
func (p *page) showFile(f file, name string, data []byte) (_ any, err error) {
	const longest = 1 << 20
	if kind := rawKindOf(name); kind != "" {
		return rawFile{kind: kind, data: data}, nil
	}
	switch content := text.Normalize(data); {
	case len(data) > longest:
		f.Plain = "This file is too long to show here."
	case bytes.IndexByte(content, 0) >= 0:
		f.Plain = "This file is not text."
	case slices.Contains([]string{".md", ".markdown"}, strings.ToLower(path.Ext(name))):
		f.HTML, err = p.render(plan.Body(data), path.Dir(name))
	default:
		f.Plain = string(content)
	}
	return f, err
}

// render takes a document whose links start in a folder of the repository.
func (p *page) render(source, folder string) (template.HTML, error) {
	setting := markup.Setting{Link: func(to string, isEmbedded bool) string {
		if path.IsAbs(to) {
			return p.addressOf(to, isEmbedded)
		}
		return p.addressOf(path.Join(folder, to), isEmbedded)
	}}
	for _, wp := range p.m.Plan.WPs {
		for subtask, state := range p.m.Of(wp).Subtasks {
			if state == status.Done && (p.wp == nil || p.wp == wp) {
				setting.Done = append(setting.Done, subtask)
			}
		}
	}
	return markup.Document(source, setting)
}

// addressOf returns that of a path in the repository. A file that the browser shows by itself never gets the secret.
func (p *page) addressOf(name string, isEmbedded bool) string {
	home := p.Home()
	if isEmbedded || rawKindOf(name) != "" {
		home = missionPath(p.m.Slug)
	}
	name = path.Clean("/" + name)[1:]
	if inside, isInMission := strings.CutPrefix(name+"/", p.m.Plan.Dir()+"/"); isInMission {
		return home + "files/" + (&url.URL{Path: strings.TrimSuffix(inside, "/")}).EscapedPath()
	}
	return home + "tree/" + (&url.URL{Path: name}).EscapedPath()
}
