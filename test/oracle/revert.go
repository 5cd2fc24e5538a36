package oracle

import (
	"fmt"
	"slices"
	"strings"
)

// revert is a person's wish to take work out. It may come true in a later command, after a conflict or a death.
type revert struct {
	// note is its alone, so that its commits can be told by their message.
	note           string
	named          *work
	withDependents bool
}

// revertWork takes landed work out with git kitty. Often other work has just landed on top of it.
func (w *world) revertWork(wp *work) {
	for _, dependent := range w.openDependents(wp) {
		if !w.careful && w.oneIn(2) {
			w.seeThrough(dependent)
		}
	}
	wish := &revert{
		note:           fmt.Sprintf("Wrong-%d-", len(w.reverts)),
		named:          wp,
		withDependents: w.oneIn(2),
	}
	w.reverts = append(w.reverts, wish)
	args := []string{"revert", wp.code, "--note", wish.note}
	if wish.withDependents {
		args = append(args, "--with-dependents")
	}
	r := w.mayDie(mostMergeWrites, func() reply { return w.kitty(person, args...) })
	if r.Code == "DEPENDENTS_LANDED" { // its hint takes them too
		wish.withDependents = true
	}
	w.overcome(r)
	if w.conflict != nil && w.oneIn(2) {
		w.resolveAndResume()
	}
}

// revertBetween returns the revert that has moved the target, if one has.
func (w *world) revertBetween(from, to string) *revert {
	if len(w.reverts) == 0 {
		return nil
	}
	messages := w.repo.Git("log", "--first-parent", "--format=%B", from+".."+to)
	for _, wish := range w.reverts {
		if strings.Contains(messages, wish.note) {
			return wish
		}
	}
	return nil
}

// judgeRevert checks that a revert has taken out the work that was asked for and no other, and has reopened it.
func (w *world) judgeRevert(wish *revert, from, to string) {
	w.takenBack++
	removed := w.marksIn(from).without(w.marksIn(to))
	resolved := keptBy(w.resolutions)
	mayGo := marks{}
	for _, now := range w.cards() {
		wp := w.work(now.Code)
		isDependent := slices.Contains(wp.card.Needs, wish.named.code) // the mission has no longer chain
		isAskedFor := wp == wish.named || (isDependent && wish.withDependents)
		// The revert may be the first to put on record what a person has merged.
		isReopened := now.State == "in_progress" && wp.card.State != "in_progress"
		mustGo := wp == wish.named || (isDependent && isLanded(w, wp))
		if mustGo && !isReopened {
			w.violate(notReopened, "%s is %s after the revert of %s", wp.code, now.State, wish.named.code)
		}
		if !isAskedFor || !isReopened {
			continue
		}
		left := w.changeOf(wp).among(w.marksIn(to)).without(resolved).without(w.overruled)
		if len(left) > 0 {
			w.violate(notTakenOut, "%s is reverted, and the target still has %s", wp.code, w.describe(left))
		}
		itsMarks := wp.all()
		mayGo.add(itsMarks)
		wp.reopen()
		wp.owedToLane = removed.among(wp.own)
		for mark := range removed.among(itsMarks) {
			w.revertedBy[mark] = to
		}
	}
	if lost := removed.without(mayGo).without(w.overruled); len(lost) > 0 {
		w.violate(undone, "the revert took %s out of the target", w.describe(lost))
	}
	added := w.marksIn(to).without(w.marksIn(from))
	if extra := added.without(resolved).without(w.overruled); len(extra) > 0 {
		w.violate(unapproved, "the revert brought %s", w.describe(extra))
	}
	// The reopened lane undoes the whole revert, so what its resolver wrote goes again, in a change that is reviewed.
	w.overruled.add(added.among(resolved))
}

// judgeReopenedLane checks the lane of reverted work, as soon as it has one. A revert that died may not have made it.
func (w *world) judgeReopenedLane(wp *work) {
	if wp.owedToLane == nil {
		return
	}
	inLane := w.lookAtLane(wp)
	if inLane == nil {
		return
	}
	if lost := wp.owedToLane.without(inLane).without(w.overruled); len(lost) > 0 {
		w.violate(revertLostWork, "%s is reverted, and its lane lacks %s", wp.code, w.describe(lost))
	}
	wp.owedToLane = nil
}
