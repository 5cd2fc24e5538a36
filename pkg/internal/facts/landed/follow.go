package landed

import (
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

// follow gathers what has become of a change since it arrived. stood is the last
// verdict, if that found it landed. It also returns the paths at which the change may now be.
func (s *survey) follow(w *work, arrival *landing.Arrival, stood earlierVerdict) (facts landing.Facts, watched []string, err error) {
	facts = landing.Facts{Done: s.m.Of(w.wp).State == status.Done, Arrival: arrival}
	if w.change == nil || len(w.change.Files) == 0 {
		if w, err = s.ownedPartOf(w, arrival); err != nil {
			return facts, nil, err
		}
	}
	watched = w.change.Paths()
	if facts.Now, err = w.change.In(s.m.Tip); err != nil {
		return facts, nil, err
	}
	arrival.Files, err = s.filesOnArrival(w, arrival, stood.Tip)
	if err != nil || facts.Now.All() {
		return facts, watched, err
	}
	if stood.Tip != "" {
		watched = stood.Paths
	}
	later, watched, err := s.commitsAcrossRenames(git.OID(arrival.Commit), stood.Tip, watched)
	if err != nil {
		return facts, nil, err
	}
	for _, commit := range later {
		step, err := s.step(w, arrival, commit)
		if err != nil {
			return facts, nil, err
		}
		facts.Later = append(facts.Later, step)
	}
	return facts, watched, nil
}

// commitsAcrossRenames is commitsAfter for the paths and for those that they were moved to, which it returns too.
func (s *survey) commitsAcrossRenames(arrival, since git.OID, paths []string) ([]*git.LogEntry, []string, error) {
	for {
		commits, err := s.commitsAfter(arrival, since, paths)
		if err != nil {
			return nil, nil, err
		}
		known := history.NewPaths(paths)
		var moved []string
		for _, commit := range commits {
			moved = append(moved, destinations(commit.Changes, known)...)
		}
		if len(moved) == 0 {
			return commits, paths, nil
		}
		paths = slices.Concat(paths, moved)
	}
}

// commitsAfter returns the commits that change the paths after an arrival or, if since is set, after that.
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
var revertLine = regexp.MustCompile(`(?m)^This reverts commit ([0-9a-f]{40,64})`)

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
