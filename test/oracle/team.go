package oracle

import (
	"fmt"
	"slices"
	"strings"
)

// carryOn takes a work package one step further, as the manual says.
func (w *world) carryOn(wp *work) {
	switch c := wp.card; {
	case c.State == "planned", c.State == "claimed":
		w.start(wp)
	case c.State == "in_progress":
		w.handIn(wp)
	case c.State == "for_review", c.State == "in_review", c.Reverted:
		w.review(wp)
	case c.State == "approved", c.Lost:
		w.land(wp)
	}
}

// seeThrough carries on until the work has landed, or a step gets it no further.
func (w *world) seeThrough(wp *work) {
	for range 4 {
		before := wp.card.State
		w.carryOn(wp)
		w.readBoard()
		if wp.card.State == before || isFinished(w, wp) {
			return
		}
	}
}

// getApproved carries on as far as the approval, so that work waits to land.
func (w *world) getApproved(wp *work) {
	for range 3 {
		if !awaitsApproval(w, wp) {
			return
		}
		w.carryOn(wp)
		w.readBoard()
	}
}

func (w *world) dieCarryingOn(wp *work) {
	writes := 4
	if wp.card.State == "approved" || wp.card.State == "done" {
		writes = 16
	}
	w.killAt = 1 + w.random.IntN(writes)
	w.carryOn(wp)
	w.killAt = 0
}

// holder returns the agent that holds a work package, or one that could take it.
func (w *world) holder(wp *work) string {
	if wp.card.Holder != "" && wp.card.State != "planned" {
		return wp.card.Holder
	}
	return pick(w, agents...)
}

func (w *world) start(wp *work) {
	wp.card.Holder = w.holder(wp)
	if w.implement(wp) {
		w.commitWork(wp)
	}
}

func (w *world) implement(wp *work) bool {
	return w.insist(func() reply { return w.kitty(wp.card.Holder, "implement", wp.code) }).ok
}

func (w *world) commitWork(wp *work) {
	file := pick(w, w.newFile(wp.folders[0], ".txt"), pick(w, wp.folders...)+"/base.txt")
	if !wp.planning && w.oneIn(2) {
		file = pick(w, sharedFile, unionFile)
	}
	w.commitFile(wp, file)
}

// commitFile adds a mark to a file, and commits it as part of a work package.
func (w *world) commitFile(wp *work, file string) {
	if wp.planning {
		w.write(w.repo, wp, file)
		w.kitty(wp.card.Holder, "commit", "--wp", wp.code, "-m", "Write notes")
		return
	}
	w.commit(w.lane(wp), wp, file)
	w.lookAtLane(wp)
}

// lookAtLane notes which of its own marks a work package has committed, and returns all marks there.
func (w *world) lookAtLane(wp *work) marks {
	tip := w.repo.Run("git", "rev-parse", "--verify", "-q", wp.card.Branch)
	if tip.Exit != 0 {
		return nil
	}
	all := w.marksIn(strings.TrimSpace(tip.Stdout))
	wp.latest = all.among(wp.own)
	return all
}

func (w *world) handIn(wp *work) {
	wp.card.Holder = w.holder(wp)
	// A careless agent does not ask for its inputs again.
	if w.careful || !exists(wp.card.Workspace) || w.oneIn(3) {
		if !w.implement(wp) {
			return
		}
	}
	w.heedQueue(wp)
	r := w.insist(func() reply { return w.kitty(wp.card.Holder, "move", wp.code, "--to", "for_review") })
	if r.died {
		w.lookAtLane(wp)
		wp.handedIn = append(wp.handedIn, wp.latest)
	}
}

func (w *world) review(wp *work) {
	shown := w.insist(func() reply { return w.kitty(reviewer, "review", wp.code) })
	if shown.ok {
		w.approve(wp, shown)
	}
}

// approve gives the verdict on what was shown, by the printed command or from memory.
func (w *world) approve(wp *work, shown reply) {
	if w.killAt == 0 && strings.Contains(shown.Next, "--approve") && w.oneIn(2) {
		w.overcome(w.follow(shown, shown.Next))
		return
	}
	verdict := w.kitty(reviewer, "review", wp.code, "--approve")
	if verdict.died {
		w.noteApproval(wp, reviewer, shown.Commit)
	}
	w.overcome(verdict)
}

func (w *world) land(wp *work) {
	if w.conflict != nil {
		w.resolveAndResume()
		return
	}
	args := []string{"merge"}
	isAllApproved := !slices.ContainsFunc(w.works, func(other *work) bool {
		return other.card.State != "approved" && !other.card.Lost && !isFinished(w, other)
	})
	if !isAllApproved {
		args = append(args, "--wp", wp.code)
	}
	if w.oneIn(4) {
		args = append(args, "--strategy", pick(w, strategies...))
	}
	r := w.kitty(person, args...)
	w.overcome(r)
	wasNeverApproved := r.Code == "LANDING_LOST" && strings.HasPrefix(r.Hint, "git kitty review "+wp.code)
	if wasNeverApproved { // a person had merged it by hand
		w.review(wp)
	}
}

// insist runs a command, and once more if its refusal could be overcome.
func (w *world) insist(command func() reply) reply {
	r := command()
	if w.overcome(r) {
		r = command()
	}
	return r
}

// overcome does what a refusal asks for, and reports whether there was one and that went well.
func (w *world) overcome(r reply) bool {
	wp := w.work(r.WP)
	switch {
	case r.Code == "":
		return false
	case r.Code == "MERGE_CONFLICT" && strings.Contains(r.Error, "committed conflict markers") && isLane(r.Workspace):
		return w.removeMarkers(w.repo.In(r.Workspace), r.Paths)
	case r.Code == "WORKTREE_DIRTY" && strings.Contains(r.Error, "a merge is unfinished"):
		return w.resolveInLane(w.repo.In(r.Workspace))
	case r.Code == "MERGE_CONFLICT" && isLane(r.Workspace):
		return w.resolveInLane(w.repo.In(r.Workspace))
	case r.Code == "MERGE_CONFLICT":
		return false // it waits for a person, while the others go on
	case r.Code == "TARGET_TESTS_FAIL":
		return w.mendTarget()
	case r.Code == "MERGE_TESTS_FAILED" && r.Workspace != "":
		w.answerFailingTests(r)
		return false
	case r.Code == "WORKTREE_DIRTY" && r.Workspace != w.repo.Dir:
		lane := w.repo.In(r.Workspace)
		return w.git(lane, "add", "-A") && w.git(lane, "commit", "-q", "--no-verify", "-m", "Commit what was left")
	case r.Code == "TARGET_CHECKOUT_DIRTY":
		w.git(w.repo, append([]string{"stash", "push", "-q", "-u", "--"}, r.Paths...)...)
	case r.Code == "NO_WORK" && wp != nil && wp.card.Holder != "" && exists(wp.card.Workspace):
		w.commitWork(wp)
		return true
	}
	next := w.follow(r, r.Hint)
	if !next.ok && w.depth < 2 {
		w.depth++
		w.overcome(next)
		w.depth--
	}
	return next.ok
}

// finish has everybody behave well until the mission is finished, or it is clear that it will not be.
func (w *world) finish() {
	const rounds = 12
	w.careful = true
	for range rounds {
		open := slices.DeleteFunc(slices.Clone(w.works), func(wp *work) bool { return isFinished(w, wp) })
		if len(open) == 0 {
			return
		}
		// Landing comes last in a round, so that one merge may do for several.
		toLand := slices.DeleteFunc(slices.Clone(open), func(wp *work) bool { return wp.card.State != "approved" && !wp.card.Lost })
		for _, wp := range open {
			if !slices.Contains(toLand, wp) {
				w.finishOne(wp)
			}
		}
		for _, wp := range toLand {
			if !isFinished(w, wp) {
				w.finishOne(wp)
			}
		}
	}
	var open []string
	for _, wp := range w.works {
		if !isFinished(w, wp) {
			open = append(open, fmt.Sprintf("%s is %s (flagged %t)", wp.code, wp.card.State, wp.card.flagged()))
		}
	}
	if open != nil {
		w.violate(stuck, "after %d rounds of good behaviour, %s", rounds, strings.Join(open, ", "))
	}
}

func (w *world) finishOne(wp *work) {
	w.tell("the team finishes %s", wp.code)
	if isBeingWritten(w, wp) {
		w.mendLane(wp)
	}
	if wp.planning && wp.card.State == "in_progress" {
		w.mendRevertedNotes(wp)
	}
	if w.needsCanceledWork(wp) {
		w.cancel(wp)
	} else {
		w.carryOn(wp)
	}
	w.readBoard()
}

func (w *world) needsCanceledWork(wp *work) bool {
	return slices.ContainsFunc(wp.card.Needs, func(code string) bool { return w.work(code).card.State == "canceled" })
}
