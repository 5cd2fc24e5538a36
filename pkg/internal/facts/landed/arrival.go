package landed

import (
	"cmp"
	"slices"

	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/history"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/landing"
)

// filesOnArrival counts what a change's arrival has of it, or what a later commit
// has at which it was known to stand. Where only ancestry speaks for the arrival,
// somebody may have settled a conflict for the target's side.
func (s *survey) filesOnArrival(w *work, arrival *landing.Arrival, stoodAt git.OID) (landing.Census, error) {
	at := git.OID(arrival.Commit)
	if arrival.Vouched {
		return w.change.In(cmp.Or(stoodAt, at))
	}
	var census landing.Census
	for _, file := range w.change.Files {
		presence, err := w.change.FileIn(at, file)
		if err != nil {
			return census, err
		}
		if presence != history.Edited {
			presence.AddTo(&census)
			continue
		}
		kept, lost, err := s.resolvedFile(file, git.OID(arrival.From), at)
		if err != nil {
			return census, err
		}
		if kept {
			census.Edited++
		}
		if lost {
			census.Missing++
		}
	}
	return census, nil
}

// resolvedFile says whether a merge has kept some of the change to a file, and whether it has lost some.
func (s *survey) resolvedFile(file git.Change, before, merge git.OID) (kept, lost bool, err error) {
	target, err := history.FileAt(s.repo, before, file.Path)
	if err != nil {
		return false, false, err
	}
	result, err := history.FileAt(s.repo, merge, file.Path)
	if err != nil {
		return false, false, err
	}
	if result.ID == "" {
		kept, err = s.arrivedElsewhere(file, before, merge)
		return kept, !kept, err
	}
	_, lost, err = history.Sides{Base: file.Old, Ours: target, Theirs: file.New}.Lost(s.repo, result)
	return result != target, lost, err
}

// arrivedElsewhere reports whether a merge has carried the change to a file into one that the target had renamed.
func (s *survey) arrivedElsewhere(file git.Change, before, merge git.OID) (bool, error) {
	changes, err := s.repo.Diff(before, merge)
	if err != nil {
		return false, err
	}
	if slices.ContainsFunc(changes, func(c git.Change) bool { return c.New.ID == file.New.ID }) {
		return true, nil
	}
	for _, change := range changes {
		presence, err := history.Compare(s.repo, file, change.New)
		if err != nil || presence == history.Present {
			return err == nil, err
		}
	}
	return s.addsLinesOf([]git.Change{file}, changes)
}
