// Package subtree relates a project to the repository that it is in. Paths and patterns
// are held from the top of the repository, and users type patterns from their project's folder.
package subtree

import (
	"io/fs"
	"path"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/ownership"
)

// SpecsDir has a folder for each of a project's missions.
const SpecsDir = "kitty-specs"

// Prefix is a project's folder in its repository, such as apps/web, or "" at the top.
type Prefix string

// IsValid reports whether it is a clean path that stays in the repository.
func (p Prefix) IsValid() bool { return p == "" || (p != "." && fs.ValidPath(string(p))) }

// Above returns the folder that holds this one, or "" at the top.
func (p Prefix) Above() Prefix { return Prefix(parent(string(p))) }

// Path returns the repository path of one of the project's.
func (p Prefix) Path(name string) string { return path.Join(string(p), name) }

// Paths is Path for several.
func (p Prefix) Paths(names ...string) []string {
	var paths []string
	for _, name := range names {
		paths = append(paths, p.Path(name))
	}
	return paths
}

// Cut is the reverse of Path. A file that is outside the project comes back as it is.
func (p Prefix) Cut(file string) (name string, isInside bool) {
	if p == "" {
		return file, true
	}
	return strings.CutPrefix(file, string(p)+"/")
}

// Mission returns the repository path of a mission's folder.
func (p Prefix) Mission(slug string) string { return path.Join(string(p), SpecsDir, slug) }

// InSpecs reports whether a repository path is in the folder of the project's missions, in any case.
func (p Prefix) InSpecs(file string) bool {
	name, isInside := p.Cut(file)
	top, _, _ := strings.Cut(name, "/")
	return isInside && strings.EqualFold(top, SpecsDir)
}

// InMission splits a repository path into the folder of one of the project's missions, and the rest.
func (p Prefix) InMission(file string) (slug, name string, ok bool) {
	if rest, found := strings.CutPrefix(file, p.Path(SpecsDir)+"/"); found {
		return strings.Cut(rest, "/")
	}
	return "", "", false
}

// Pattern returns a typed pattern, clean and from the top. Each ../ at its start leaves a folder.
// One that is invalid stays so.
func (p Prefix) Pattern(typed string) string {
	if p == "" { // parsing, below, is a tenth of the time that reading a plan takes
		return ownership.Clean(typed)
	}
	folder := string(p)
	rest := strings.TrimSpace(typed)
	for folder != "" && (strings.HasPrefix(rest, "../") || strings.HasPrefix(rest, `..\`)) {
		folder, rest = parent(folder), rest[len("../"):]
	}
	if _, err := ownership.Parse(rest); err != nil {
		return ownership.Clean(typed)
	}
	if folder == "" {
		return ownership.Clean(rest)
	}
	return ownership.Clean(ownership.Literal(folder) + "/" + ownership.Clean(rest))
}

// Typed is the reverse of Pattern.
func (p Prefix) Typed(pattern string) string {
	up := ""
	for folder := string(p); folder != ""; folder = parent(folder) {
		if rest, isInside := strings.CutPrefix(pattern, ownership.Clean(ownership.Literal(folder))+"/"); isInside {
			return up + rest
		}
		up += "../"
	}
	return up + pattern
}

// AllTyped is Typed for several.
func (p Prefix) AllTyped(patterns []string) []string {
	var typed []string
	for _, pattern := range patterns {
		typed = append(typed, p.Typed(pattern))
	}
	return typed
}

// Local is Typed for a pattern in the project, and leaves any other as it is. The rules about kitty-specs/ and docs/ judge this form.
func (p Prefix) Local(pattern string) string {
	typed := p.Typed(pattern)
	if strings.HasPrefix(typed, "../") {
		return pattern
	}
	return typed
}

// parent returns "" for a folder at the top.
func parent(folder string) string {
	above, _ := path.Split(folder)
	return strings.TrimSuffix(above, "/")
}
