package oracle

import (
	"fmt"
	"slices"
)

func (w *world) actOutOfTurn(wp *work) {
	args := pick(w,
		[]string{"implement", wp.code},
		[]string{"move", wp.code, "--to", "for_review"},
		[]string{"move", wp.code, "--to", "done"},
		[]string{"review", wp.code, "--approve"},
		[]string{"release", wp.code},
		[]string{"merge", "--wp", wp.code},
		[]string{"merge"},
	)
	w.overcome(w.kitty(pick(w, agents...), args...))
}

func (w *world) followBoard(*work) {
	board := w.kitty(pick(w, agents...), "status")
	if board.Next != "" {
		w.overcome(w.follow(board, board.Next))
	}
}

func (w *world) commitAstray(wp *work) {
	w.commit(w.lane(wp), nil, w.newFile("astray", ".txt"), "--no-verify")
}

func (w *world) resetLane(wp *work) {
	w.git(w.lane(wp), "reset", "-q", "--hard", pick(w, target, "HEAD~1"))
	if wp.card.State == "in_progress" && w.oneIn(2) {
		w.implement(wp)
	}
	w.commitWork(wp)
}

func (w *world) rebaseLane(wp *work) {
	isRebased := w.gitOrAbort(w.lane(wp), "rebase", "-q", target)
	inLane := w.lookAtLane(wp)
	if isRebased {
		// git copies a revert that the target has dropped. That is now a deletion of this agent's, for its reviewer to judge.
		deleted := w.landed().without(inLane)
		w.overruled.add(deleted.where(func(mark string) bool { return wp.mayChange(w.written[mark]) }))
	}
}

func (w *world) mergeTarget(wp *work) { w.mergeIntoLane(wp, target) }

func (w *world) mergeSibling(wp *work) {
	siblings := slices.DeleteFunc(slices.Clone(w.works), func(other *work) bool {
		return other.card.Branch == wp.card.Branch || !hasLane(w, other)
	})
	if len(siblings) == 0 {
		return
	}
	before := w.lookAtLane(wp)
	w.mergeIntoLane(wp, pick(w, siblings...).card.Branch)
	// What the sibling has deleted is now a deletion of this agent's, for its reviewer to judge.
	deleted := before.without(w.lookAtLane(wp))
	w.overruled.add(deleted.where(func(mark string) bool { return wp.mayChange(w.written[mark]) }))
}

func (w *world) mergeIntoLane(wp *work, branch string) {
	if !w.git(w.lane(wp), "merge", "-q", "--no-edit", "--no-verify", branch) {
		w.resolveInLane(w.lane(wp))
	}
	w.lookAtLane(wp)
}

func (w *world) revertInLane(wp *work) {
	before := w.lookAtLane(wp)
	w.gitOrAbort(w.lane(wp), "revert", "--no-edit", "HEAD")
	after := w.lookAtLane(wp)
	w.overruled.add(before.without(after))
}

func (w *world) leaveUncommitted(wp *work) {
	w.write(w.lane(wp), wp, pick(w, w.newFile(wp.folders[0], ".txt"), wp.folders[0]+"/base.txt"))
}

func (w *world) leaveIgnored(wp *work) {
	w.write(w.lane(wp), nil, w.newFile(pick(w, ".", wp.folders[0]), ".log"))
}

func (w *world) dropBetweenSyncs(wp *work) {
	w.commitWork(wp)
	w.projectCommand(person, "sync")
	w.git(w.lane(wp), "reset", "-q", "--hard", "HEAD~1")
	before := w.lookAtLane(wp)
	w.projectCommand(person, "sync")
	if back := w.lookAtLane(wp).without(before); len(back) > 0 {
		w.violate(droppedIsBack, "sync has brought %s back to the lane of %s", w.describe(back), wp.code)
	}
}

// takeOver lets an hour pass, so that the claim is stale. The ousted agent may not have noticed.
func (w *world) takeOver(wp *work) {
	ousted := wp.card.Holder
	successor := pick(w, slices.DeleteFunc(slices.Clone(agents), func(agent string) bool { return agent == ousted })...)
	w.hoursAhead++
	w.repo = w.repo.With(fmt.Sprintf("KITTY_CLOCK_SKEW=%dh", w.hoursAhead))
	w.overcome(w.kitty(successor, "implement", wp.code, "--take-over"))
	if w.oneIn(2) {
		w.overcome(w.kitty(ousted, "move", wp.code, "--to", "for_review"))
	}
}

func (w *world) swapUnderReview(wp *work) {
	shown := w.kitty(reviewer, "review", wp.code)
	w.commitWork(wp)
	w.kitty(wp.card.Holder, "move", wp.code, "--to", "for_review")
	if shown.ok {
		w.overcome(w.kitty(reviewer, "review", wp.code, "--approve"))
	}
}

func (w *world) reject(wp *work) {
	w.overcome(w.kitty(reviewer, "review", wp.code, "--reject", "--note", "Again."))
}
