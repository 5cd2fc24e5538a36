package git

import (
	"fmt"
	"slices"
)

// lineBetween returns the commits after one and up to another, oldest first, if they are few and none is a merge.
// Most questions about ancestry are of that kind, and starting git takes longer than reading those.
func (p *program) lineBetween(from, to OID) (commits []OID, isLine bool) {
	const longest = 12
	for id := to; id != from; {
		c, err := p.commit(id)
		if err != nil || len(c.Parents) != 1 || len(commits) == longest {
			return nil, false
		}
		commits = append(commits, id)
		id = c.Parents[0]
	}
	slices.Reverse(commits)
	return commits, p.has(from)
}

func (p *program) mergeBases(a, b OID) ([]OID, error) {
	pair := [2]OID{a, b}
	if bases, isKnown := p.bases[pair]; isKnown {
		return slices.Clone(bases), nil
	}
	if _, isLine := p.lineBetween(a, b); isLine {
		return []OID{a}, nil
	}
	if _, isLine := p.lineBetween(b, a); isLine {
		return []OID{b}, nil
	}
	bases, err := p.repo.mergeBasesByGit(a, b)
	if err == nil {
		p.bases[pair] = slices.Clone(bases)
	}
	return bases, err
}

func (p *program) walk(tip OID, excluded []OID) ([]OID, error) {
	key := fmt.Sprint(tip, excluded)
	if commits, isKnown := p.walks[key]; isKnown {
		return slices.Clone(commits), nil
	}
	if len(excluded) == 1 {
		if commits, isLine := p.lineBetween(excluded[0], tip); isLine {
			return commits, nil
		}
	}
	commits, err := p.repo.revList(tip, excluded)
	if err == nil {
		p.walks[key] = slices.Clone(commits)
	}
	return commits, err
}
