package git

import (
	"strconv"
	"strings"
)

// LogEntry is a commit, with how it differs from its first parent.
type LogEntry struct {
	ID      OID
	Parents []OID
	Changes []Change
}

// Log returns the commits that are in one of tips and not in excluded, parents
// first. It takes one process however many there are.
func (r *Repo) Log(tips []OID, excluded OID) ([]*LogEntry, error) {
	args := []string{
		"log", "--topo-order", "--reverse", "--format=%x00commit %H %P", "--no-show-signature", "--no-relative",
		"--raw", "--no-renames", "--no-abbrev", "--root", "--diff-merges=first-parent", "--ignore-submodules=none", "-z",
	}
	for _, tip := range tips {
		args = append(args, string(tip))
	}
	out, err := r.git(append(args, "^"+string(excluded), "--")...)
	if err != nil {
		return nil, err
	}
	return parseLog(out), nil
}

// parseLog relies on no path being empty, so that only a commit's header follows two NULs.
func parseLog(out string) []*LogEntry {
	var entries []*LogEntry
	for _, record := range strings.Split("\x00"+out, "\x00\x00commit ")[1:] {
		header, raw, _ := strings.Cut(record, "\x00")
		ids := parseIDs(header)
		entries = append(entries, &LogEntry{ID: ids[0], Parents: ids[1:], Changes: parseRaw(raw)})
	}
	return entries
}

// RecentPaths returns the paths that each of a tip's latest commits changed, merges aside.
func (r *Repo) RecentPaths(tip OID, most int) ([][]string, error) {
	out, err := r.git("log", "--no-merges", "--max-count="+strconv.Itoa(most), "--format=%x00commit %H", "--no-show-signature", "--no-relative",
		"--raw", "--no-renames", "--no-abbrev", "-z", string(tip), "--")
	var commits [][]string
	for _, entry := range parseLog(out) {
		commits = append(commits, Paths(entry.Changes))
	}
	return commits, err
}
