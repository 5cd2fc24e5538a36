package git

import "strings"

// headCache has the HEADs that are kept in a reftable, by their git directories. Only git can read those.
type headCache map[string]cachedHead

type cachedHead struct {
	// tables names the reftable's files. Any change of a ref gives it another.
	tables, head string
}

func tablesOf(gitDir string) string { return readLine(gitDir, "reftable/tables.list") }

// headOf returns a worktree's HEAD as a file would have it: "ref: " and a name, or an id.
func (r *Repo) headOf(gitDir string) string {
	if !r.hasReftable {
		return readLine(gitDir, "HEAD")
	}
	if r.heads == nil {
		r.heads = r.listHeads()
	}
	tables := tablesOf(gitDir)
	known, isKnown := r.heads[gitDir]
	if !isKnown || known.tables != tables {
		known = cachedHead{tables: tables, head: askHead(gitDir)}
		r.heads[gitDir] = known
	}
	return known.head
}

func askHead(gitDir string) string {
	name, err := inGitDir(gitDir, "symbolic-ref", "--quiet", "HEAD").run()
	if err == nil {
		return "ref: " + strings.TrimSpace(name)
	}
	id, _ := inGitDir(gitDir, "rev-parse", "--quiet", "--verify", "HEAD").run() // as with a file, what cannot be read is empty
	return strings.TrimSpace(id)
}

// listHeads asks for all of them at once. Any that it misses is asked for by itself.
func (r *Repo) listHeads() headCache {
	tables := map[string]string{r.CommonDir: tablesOf(r.CommonDir)}
	gitDirOf := map[string]string{}
	for _, gitDir := range r.linkedGitDirs() {
		tables[gitDir] = tablesOf(gitDir)
		gitDirOf[recordedPath(gitDir)] = gitDir
	}
	out, _ := r.inCommonDir("worktree", "list", "--porcelain", "-z").run()
	heads := headCache{}
	for i, worktree := range strings.Split(out, "\x00\x00") {
		fields := map[string]string{}
		for _, field := range records(worktree) {
			key, value, _ := strings.Cut(field, " ")
			fields[key] = value
		}
		gitDir := gitDirOf[fields["worktree"]]
		if i == 0 {
			gitDir = r.CommonDir
		}
		head := fields["HEAD"]
		if fields["branch"] != "" {
			head = "ref: " + fields["branch"]
		}
		if gitDir != "" && head != "" && head != r.zeroID() {
			heads[gitDir] = cachedHead{tables: tables[gitDir], head: head}
		}
	}
	return heads
}
