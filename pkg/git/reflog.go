package git

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/pkg/internal/files"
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

func (w *Worktree) headMoves() []refMove {
	moves := w.repo.movesOf(w.GitDir, "HEAD")
	if len(moves) == 0 && w.repo.hasReftable && w.Branch != "" {
		return w.movesOfUnbornHead()
	}
	return moves
}

// movesOfUnbornHead is for a worktree whose branch has been deleted. git shows no
// reflog of a HEAD that leads nowhere, so this asks about a copy that leads somewhere.
func (w *Worktree) movesOfUnbornHead() []refMove {
	gitDir, err := os.MkdirTemp("", "git-kitty-head-")
	if err != nil {
		return nil
	}
	defer os.RemoveAll(gitDir)
	anywhere, err := w.repo.WriteCommit("", "A stand-in", time.Unix(0, 0))
	err = errors.Join(err,
		files.Copy(filepath.Join(w.GitDir, "HEAD"), filepath.Join(gitDir, "HEAD")),
		files.Copy(filepath.Join(w.GitDir, "reftable"), filepath.Join(gitDir, "reftable")),
		os.WriteFile(filepath.Join(gitDir, "commondir"), []byte(w.repo.CommonDir), 0o666))
	if err != nil {
		return nil
	}
	detach := inGitDir(gitDir, "update-ref", "--no-deref", "HEAD", string(anywhere))
	detach.noHooks = true
	_, _ = detach.run() // if it fails, there is still no reflog
	return slices.DeleteFunc(w.repo.movesByGit(gitDir, "HEAD"), func(move refMove) bool { return move.to == anywhere })
}

// movesOf returns the reflog that a git directory has of a ref, oldest first.
func (r *Repo) movesOf(gitDir, ref string) []refMove {
	if r.hasReftable && ref == "HEAD" {
		return r.movesByGit(gitDir, ref)
	}
	if r.hasReftable {
		cache := r.cachedRefs()
		if cache.moves[ref] == nil {
			cache.moves[ref] = r.movesByGit(gitDir, ref)
		}
		return cache.moves[ref]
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
