package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Reflog returns the commits that a ref has pointed at, oldest first, as far as git remembers.
func (r *Repo) Reflog(ref string) []OID {
	var commits []OID
	for _, move := range r.movesOf(r.CommonDir, ref) {
		commits = append(commits, move.from, move.to)
	}
	return commits
}

// MadeHere returns the commits that were made in the worktree, as far as git
// remembers. Those that it was only reset or fast-forwarded to are not among them.
func (w *Worktree) MadeHere() []OID {
	var commits []OID
	for _, move := range w.headMoves() {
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

func (w *Worktree) headMoves() []refMove { return w.repo.movesOf(w.GitDir, "HEAD") }

// movesOf returns the reflog that a git directory has of a ref, oldest first.
func (r *Repo) movesOf(gitDir, ref string) []refMove {
	if r.hasReftable {
		return r.movesByGit(gitDir, ref)
	}
	data, _ := os.ReadFile(filepath.Join(gitDir, "logs", ref)) // a ref need not have one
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

// movesByGit takes each move to have begun where the one before ended, since git does not show that.
func (r *Repo) movesByGit(gitDir, ref string) []refMove {
	args := []string{"log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", ref, "--"}
	out, _ := inGitDir(gitDir, args...).run() // a ref need not have one
	var moves []refMove
	from := OID(r.zeroID())
	for _, line := range slices.Backward(slices.Collect(strings.Lines(out))) {
		to, reason, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		moves = append(moves, refMove{from: from, to: OID(to), reason: reason})
		from = OID(to)
	}
	return moves
}
