package git

import (
	"maps"
	"strings"
)

// refCache saves asking git the same about a reftable's refs again. It lasts until any of them changes.
type refCache struct {
	tables string
	// listed has the refs under some prefixes, and single those that were asked for by name.
	listed map[string]map[string]OID
	single map[string]OID
	// branches has the full name of each, once they are listed.
	branches map[string]bool
	moves    map[string][]refMove
}

// cachedRefs returns an empty cache each time for refs that are kept in files, where no change is so cheap to see.
func (r *Repo) cachedRefs() *refCache {
	tables := ""
	if r.hasReftable {
		tables = tablesOf(r.CommonDir)
	}
	if tables == "" || r.refCache == nil || r.refCache.tables != tables {
		r.refCache = &refCache{tables: tables, listed: map[string]map[string]OID{}, single: map[string]OID{}, moves: map[string][]refMove{}}
	}
	return r.refCache
}

func (p *program) refs(prefix string) (map[string]OID, error) {
	cache := p.repo.cachedRefs()
	if cache.listed[prefix] == nil {
		refs, err := p.repo.refsByGit(prefix)
		if err != nil {
			return nil, err
		}
		cache.listed[prefix] = refs
	}
	return maps.Clone(cache.listed[prefix]), nil
}

func (p *program) ref(name string) (OID, error) {
	if !strings.HasPrefix(name, "refs/") { // HEAD and its like are each worktree's own
		return p.askRef(name)
	}
	cache := p.repo.cachedRefs()
	if id, isKnown := cache.single[name]; isKnown {
		return id, nil
	}
	// Whoever has asked for this many will ask for more, and most branches that are asked for do not exist.
	const many = 64
	if len(cache.single) >= many && cache.branches == nil {
		out, err := p.repo.git("for-each-ref", "--format=%(refname)", "refs/heads/")
		if err != nil {
			return "", err
		}
		cache.branches = map[string]bool{}
		for branch := range strings.Lines(out) {
			cache.branches[strings.TrimSuffix(branch, "\n")] = true
		}
	}
	if cache.branches != nil && strings.HasPrefix(name, "refs/heads/") && !cache.branches[name] {
		return "", nil
	}
	id, err := p.askRef(name)
	if err == nil {
		cache.single[name] = id
	}
	return id, err
}
