package git

import (
	"slices"
	"strconv"
	"strings"
)

// Contains reports whether commit is tip or one of its ancestors. A commit
// that this clone lacks is in nothing, and contains nothing.
func (r *Repo) Contains(tip, commit OID) (bool, error) {
	bases, err := r.MergeBases(tip, commit)
	return slices.Contains(bases, commit), err
}

// MergeBases returns the best common ancestors of two commits.
func (r *Repo) MergeBases(a, b OID) ([]OID, error) {
	switch {
	case !r.Has(a) || !r.Has(b):
		return nil, nil
	case a == b:
		return []OID{a}, nil
	case r.Shallow(): // libgit2 1.5 walks off the end of the history
		return r.mergeBasesByGit(a, b)
	}
	return r.db.mergeBases(a, b)
}

func (r *Repo) mergeBasesByGit(a, b OID) ([]OID, error) {
	out, err := r.git("merge-base", "--all", string(a), string(b))
	if exitCode(err) == 1 {
		return nil, nil
	}
	return parseIDs(out), err
}

func parseIDs(out string) []OID {
	var ids []OID
	for id := range strings.FieldsSeq(out) {
		ids = append(ids, OID(id))
	}
	return ids
}

// Commits returns those in tip and in none of the excluded commits, parents first.
func (r *Repo) Commits(tip OID, excluded ...OID) ([]*Commit, error) {
	excluded = slices.DeleteFunc(slices.Clone(excluded), func(id OID) bool { return !r.Has(id) })
	list := r.db.walk
	if r.Shallow() {
		list = r.revList
	}
	ids, err := list(tip, excluded)
	if err != nil {
		return nil, err
	}
	commits := make([]*Commit, len(ids))
	for i, id := range ids {
		if commits[i], err = r.Commit(id); err != nil {
			return nil, err
		}
	}
	return commits, nil
}

func (r *Repo) revList(tip OID, excluded []OID) ([]OID, error) {
	args := []string{"rev-list", "--topo-order", "--reverse", string(tip)}
	for _, id := range excluded {
		args = append(args, "^"+string(id))
	}
	out, err := r.git(args...)
	return parseIDs(out), err
}

// Blame returns the commit that last changed a line of a file in a worktree;
// with line 0, the file. It returns "" if that is not committed.
func Blame(dir, path string, line int) (OID, error) {
	args := []string{"log", "-1", "--format=%H", "--no-show-signature", "--", ":(literal)" + path}
	if line > 0 {
		args = []string{"blame", "--porcelain", "-L", strconv.Itoa(line) + ",+1", "--", path}
	}
	out, err := run(dir, args...)
	if id := strings.Fields(out); len(id) > 0 && strings.Trim(id[0], "0") != "" {
		return OID(id[0]), err
	}
	return "", err
}

// FirstVersions returns, for each file that was ever added under a folder, the blob that it was added as.
func (r *Repo) FirstVersions(dir string) (map[string]OID, error) {
	out, err := r.git("log", "--diff-filter=A", "--raw", "--no-abbrev", "--no-renames", "--no-show-signature", "--format=", "-z", "HEAD", "--", ":(top,literal)"+dir)
	first := map[string]OID{}
	for _, c := range parseRaw(out) { // newest first
		first[c.Path] = c.New.ID
	}
	return first, err
}

// parseRaw reads the output of a diff made with --raw --no-renames -z.
func parseRaw(out string) []Change {
	var changes []Change
	entry := func(mode, id string) Entry {
		m, _ := strconv.ParseUint(strings.TrimLeft(mode, ":\n"), 8, 32)
		if m == 0 {
			return Entry{}
		}
		return Entry{OID(id), uint32(m)}
	}
	for pair := range slices.Chunk(records(out), 2) {
		if f := strings.Fields(pair[0]); len(pair) == 2 && len(f) == 5 {
			changes = append(changes, Change{pair[1], entry(f[0], f[2]), entry(f[1], f[3])})
		}
	}
	return changes
}
