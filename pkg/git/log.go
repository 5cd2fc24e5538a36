package git

import (
	"os"
	"path/filepath"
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

// Reflog returns the commits that a ref has pointed at, oldest first, as far as git remembers.
func (r *Repo) Reflog(ref string) []OID {
	var commits []OID
	for _, move := range readReflog(filepath.Join(r.CommonDir, "logs", ref)) {
		commits = append(commits, move.from, move.to)
	}
	return commits
}

// MadeHere returns the commits that were made in the worktree, as far as git
// remembers. Those that it was only reset or fast-forwarded to are not among them.
func (w *Worktree) MadeHere() []OID {
	var commits []OID
	for _, move := range readReflog(filepath.Join(w.GitDir, "logs", "HEAD")) {
		if move.madeCommit() {
			commits = append(commits, move.to)
		}
	}
	return commits
}

// refMove is one line of a reflog.
type refMove struct {
	from, to OID
	reason   string
}

func (m refMove) madeCommit() bool {
	action, outcome, _ := strings.Cut(m.reason, ": ")
	onlyMoved := action == "" || action == "reset" || action == "checkout" || action == "git kitty" ||
		strings.HasSuffix(action, "(start)") || strings.HasSuffix(action, "(finish)") || strings.HasSuffix(action, "(abort)") ||
		strings.EqualFold(outcome, "fast-forward")
	return !onlyMoved
}

func readReflog(file string) []refMove {
	data, _ := os.ReadFile(file) // a ref need not have one
	var moves []refMove
	for line := range strings.Lines(string(data)) {
		header, reason, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		fields := strings.SplitN(header, " ", 3)
		if len(fields) == 3 {
			moves = append(moves, refMove{from: OID(fields[0]), to: OID(fields[1]), reason: reason})
		}
	}
	return moves
}
