package landed

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
	"github.com/git-kitty/git-kitty/pkg/internal/trailer"
	"github.com/git-kitty/git-kitty/pkg/status"
)

// follow gathers what has become of a change since it arrived. since, if set, is
// a later commit of the target at which the landing was known to stand.
func (s *survey) follow(w *work, arrival *landing.Arrival, since git.OID) (facts landing.Facts, err error) {
	facts = landing.Facts{Done: s.m.Of(w.wp).State == status.Done, Arrival: arrival}
	if w.change == nil || len(w.change.Files) == 0 {
		if w, err = s.ownedPartOf(w, arrival); err != nil {
			return facts, err
		}
	}
	if facts.Now, err = w.change.In(s.m.Tip); err != nil {
		return facts, err
	}
	if arrival.Files, err = s.filesOnArrival(w, arrival, since); err != nil || facts.Now.All() {
		return facts, err
	}
	later, err := s.commitsAfter(git.OID(arrival.Commit), since, w.change.Paths())
	if err != nil {
		return facts, err
	}
	for _, commit := range later {
		step, err := s.step(w, arrival, commit)
		if err != nil {
			return facts, err
		}
		facts.Later = append(facts.Later, step)
	}
	return facts, nil
}

// filesOnArrival counts what a change's arrival has of it. Where only ancestry
// speaks for that, a file that the arrival left as it was has not got the change:
// a conflict in it was settled for the target's side.
func (s *survey) filesOnArrival(w *work, arrival *landing.Arrival, since git.OID) (landing.Census, error) {
	at := git.OID(arrival.Commit)
	if arrival.Vouched {
		return w.change.In(cmp.Or(since, at))
	}
	var census landing.Census
	for _, file := range w.change.Files {
		presence, err := w.change.FileIn(at, file)
		if err != nil {
			return census, err
		}
		if presence == history.Edited {
			untouched, err := s.sameFile(file.Path, at, git.OID(arrival.From))
			if err != nil {
				return census, err
			}
			if untouched {
				presence = history.Missing
			}
		}
		presence.AddTo(&census)
	}
	return census, nil
}

// sameFile reports whether two commits both have a file, and in one version.
func (s *survey) sameFile(path string, a, b git.OID) (bool, error) {
	inA, err := history.FileAt(s.repo, a, path)
	if err != nil {
		return false, err
	}
	inB, err := history.FileAt(s.repo, b, path)
	return inA.ID != "" && inA == inB, err
}

func (s *survey) commitsAfter(arrival, since git.OID, paths []string) ([]*git.LogEntry, error) {
	if since == "" {
		return history.After(s.repo, s.m.Tip, arrival, paths)
	}
	recent, err := history.Since(s.repo, s.m.Tip, since, paths)
	if err != nil {
		return nil, err
	}
	var after []*git.LogEntry
	for _, commit := range recent {
		hadIt, err := s.repo.Contains(commit.ID, arrival) // a branch from before the landing says nothing of it
		if err != nil {
			return nil, err
		}
		if hadIt {
			after = append(after, commit)
		}
	}
	return after, nil
}

// revertLine is what git revert writes in a message.
var revertLine = regexp.MustCompile(`(?m)^This reverts commit ([0-9a-f]{40})`)

func (s *survey) step(w *work, arrival *landing.Arrival, entry *git.LogEntry) (landing.Step, error) {
	step := landing.Step{Commit: string(entry.ID)}
	commit, err := s.repo.Commit(entry.ID)
	if err != nil {
		return step, err
	}
	if step.Files, err = w.change.In(entry.ID); err != nil {
		return step, err
	}
	for _, match := range revertLine.FindAllStringSubmatch(commit.Message, -1) {
		isWork, err := s.isPartOf(w, arrival, git.OID(match[1]))
		if err != nil {
			return step, err
		}
		step.Reverts = append(step.Reverts, match[1])
		step.RevertsWork = step.RevertsWork || isWork
	}
	if !step.Files.None() {
		return step, nil
	}
	if step.OtherWork, err = s.isOtherWork(w, commit); err != nil {
		return step, err
	}
	step.MovesWork, err = s.movesWork(w, entry)
	return step, err
}

// isPartOf reports whether a commit is one of those that brought the work to the target.
func (s *survey) isPartOf(w *work, arrival *landing.Arrival, id git.OID) (bool, error) {
	if id == git.OID(arrival.Commit) {
		return true, nil
	}
	if !s.repo.Has(id) {
		return false, nil
	}
	commit, err := s.repo.Commit(id)
	if err != nil || isOf(commit, w.wp) {
		return err == nil, err
	}
	return s.inRange(id, w.base, w.tip)
}

func (s *survey) inRange(commit, base, tip git.OID) (bool, error) {
	inTip, err := s.repo.Contains(tip, commit)
	if err != nil || !inTip || !s.repo.Has(base) {
		return false, err
	}
	inBase, err := s.repo.Contains(base, commit)
	return !inBase, err
}

// isOtherWork reports whether a commit is another work package's: by its trailer,
// as the landing on record, or as the arrival of work that was built on w.
func (s *survey) isOtherWork(w *work, commit *git.Commit) (bool, error) {
	if commit.Trailer(trailer.WPID) != "" {
		return !isOf(commit, w.wp), nil
	}
	for _, other := range s.m.Plan.WPs {
		landing := s.m.Of(other).Landing
		if other != w.wp && landing != nil && landing.Commit == string(commit.ID) {
			return true, nil
		}
	}
	carriers, err := s.carriers(w)
	if err != nil {
		return false, err
	}
	for _, carrier := range carriers {
		isOwn, err := s.inRange(commit.ID, carrier.base, carrier.tip)
		if err != nil || isOwn {
			return isOwn, err
		}
		files, err := carrier.change.In(commit.ID)
		if err != nil || files.All() {
			return files.All(), err
		}
	}
	return false, nil
}

// movesWork reports whether a commit that has removed the work has put it somewhere
// else: it trades a file that the work added for another, or adds half of the work's lines.
func (s *survey) movesWork(w *work, commit *git.LogEntry) (bool, error) {
	isNewFile := func(file git.Change) bool { return file.Old.ID == "" }
	own := history.NewPaths(w.change.Paths())
	addsOtherFile := slices.ContainsFunc(commit.Changes, func(file git.Change) bool { return isNewFile(file) && !own[file.Path] })
	if addsOtherFile && slices.ContainsFunc(w.change.Files, isNewFile) {
		return true, nil
	}
	lines, err := history.AddedLines(s.repo, w.change.Files)
	if err != nil {
		return false, err
	}
	added, err := history.AddedLines(s.repo, commit.Changes)
	if err != nil {
		return false, err
	}
	slices.Sort(added)
	moved := 0
	for _, line := range lines {
		if _, found := slices.BinarySearch(added, line); found {
			moved++
		}
	}
	return moved > 0 && 2*moved >= len(lines), nil
}

// Digest sums up what a commit has at some paths, for a clone that has no commit to compare it with.
func Digest(repo *git.Repo, commit git.OID, paths []string) (string, error) {
	sum := sha256.New()
	for _, path := range paths {
		file, err := history.FileAt(repo, commit, path)
		if err != nil {
			return "", err
		}
		if file.ID != "" {
			fmt.Fprintf(sum, "%q %o %s\n", path, file.Mode, file.ID)
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}
