package conflicts

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/internal/cache"
	"github.com/git-kitty/git-kitty/pkg/internal/places"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// rulesVersion must change whenever the same commits would get another forecast.
const rulesVersion = "conflicts 1"

// known is a forecast, by the keys of the work. Every pair of its work has been tried,
// so after a commit only the pairs of that one work package are tried again.
type known struct {
	Work map[string]*knownWork
}

type knownWork struct {
	// Changed is the paths of its change, and WithTarget those of them that conflict there.
	Changed    []string
	WithTarget []string `json:",omitempty"`
	// With gives the paths in which it conflicts with other work. Both of a pair have them.
	With map[string][]string `json:",omitempty"`
}

func recall(s *store.Store) *known {
	k := &known{}
	cacheFile(s).Read(k)
	return k
}

func (k *known) save(s *store.Store) { cacheFile(s).Write(k) }

// cacheFile is keyed by the files, other than commits, that can give a path a merge driver.
func cacheFile(s *store.Store) cache.File {
	key := rulesVersion
	for _, file := range []string{
		filepath.Join(s.Repo.CommonDir, "config"),
		filepath.Join(s.Repo.CommonDir, "info", "attributes"),
		filepath.Join(s.Top, ".gitattributes"),
		filepath.Join(s.Root, ".gitattributes"),
	} {
		if info, err := os.Stat(file); err == nil {
			key += fmt.Sprintf(" %x-%x", info.Size(), info.ModTime().UnixNano())
		}
	}
	return cache.File{CommonDir: s.Repo.CommonDir, Name: places.ConflictsCache, Key: key}
}

func (k *known) covers(all []*work) bool {
	return !slices.ContainsFunc(all, func(w *work) bool { return k.Work[w.key] == nil })
}

func (k *known) conflicts(all []*work) []Conflict {
	var found []Conflict
	for i, w := range all {
		own, target := k.Work[w.key], w.m.Plan.Target
		if len(own.WithTarget) > 0 {
			found = append(found, Conflict{Work: []Party{w.party()}, Target: target, Paths: own.WithTarget})
		}
		for _, other := range all[i+1:] {
			if paths := own.With[other.key]; len(paths) > 0 {
				found = append(found, Conflict{Work: []Party{w.party(), other.party()}, Target: target, Paths: paths})
			}
		}
	}
	return found
}
