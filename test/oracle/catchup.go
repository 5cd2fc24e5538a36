package oracle

import (
	"regexp"
	"slices"
	"strings"
)

// catchUp brings a lane up to date. Often the target has just moved, on lines that the lane has changed too.
func (w *world) catchUp(wp *work) {
	switch w.random.IntN(4) {
	case 0:
		w.commitOnTarget(wp)
	case 1:
		w.editSameLines(wp)
	}
	w.catchUpAndResolve(wp)
}

func (w *world) dieCatchingUp(wp *work) {
	w.commitAsPerson(pick(w, sharedFile, unionFile))
	w.killAt = 1 + w.random.IntN(6)
	r := w.runCatchUp(wp)
	w.killAt = 0
	w.readBoard()
	if !r.died || !w.oneIn(3) {
		w.catchUpAndResolve(wp)
	}
}

// catchUpAndResolve runs catch-up until it meets no more conflicts, unless the agent gives one up or walks away.
func (w *world) catchUpAndResolve(wp *work) {
	const mostConflicts = 4
	wasApproved := w.standsApproved(wp)
	var resolved []string
	for range mostConflicts {
		r := w.runCatchUp(wp)
		if r.ok && wasApproved && len(resolved) > 0 {
			w.reviewResolution(wp, resolved)
		}
		if r.Code != "MERGE_CONFLICT" {
			w.overcome(r)
			return
		}
		lane := w.repo.In(r.Workspace)
		switch roll := w.random.IntN(6); {
		case w.careful:
		case roll == 0:
			w.git(lane, "merge", "--abort")
			return
		case roll == 1:
			w.tell("  leaves the conflict as it is")
			return
		}
		if !w.resolveInLane(lane) {
			return
		}
		resolved = append(resolved, r.Paths...)
	}
}

// runCatchUp runs the command once, and judges it if it has succeeded.
func (w *world) runCatchUp(wp *work) reply {
	wasApproved := w.standsApproved(wp)
	before := w.lookAtLane(wp)
	r := w.kitty(w.holder(wp), "catch-up", wp.code)
	w.readBoard()
	w.lookAtLane(wp)
	if !r.ok {
		return r
	}
	if wasApproved && (!r.ApprovalKept || wp.card.State != "approved") {
		w.violate(approvalLost, "%s was approved, and is not after a catch-up without conflicts", wp.code)
	}
	if !w.isAncestor(target, r.Commit) {
		w.violate(stillBehind, "%s has caught up, and lacks the target", wp.code)
	}
	// What the target once had, it may have reverted.
	lost := before.among(wp.own).without(w.marksIn(r.Commit)).without(w.everLanded).without(w.overruled)
	if len(lost) > 0 {
		w.violate(laneLostWork, "the catch-up took %s out of %s", w.describe(lost), wp.code)
	}
	return r
}

// standsApproved reports whether a work package is approved, and its lane is still at that commit.
func (w *world) standsApproved(wp *work) bool {
	tip := w.repo.Run("git", "rev-parse", "--verify", "-q", wp.card.Branch).Stdout
	return wp.card.State == "approved" && strings.TrimSpace(tip) == wp.approvedCommit
}

var diffHeader = regexp.MustCompile(`(?m)^diff --git a/(\S+)`)

// reviewResolution has approved work reviewed again, after conflicts in some paths were resolved in its lane.
func (w *world) reviewResolution(wp *work, paths []string) {
	shown := w.kitty(reviewer, "review", wp.code)
	if !shown.ok {
		w.overcome(shown)
		return
	}
	if !shown.IsResolution {
		w.violate(resolutionBuried, "only %s of %s was resolved, and its review does not say so", paths, wp.code)
	}
	for _, header := range diffHeader.FindAllStringSubmatch(shown.Diff, -1) {
		if !slices.Contains(paths, header[1]) {
			w.violate(resolutionBuried, "only %s of %s was resolved, and its review shows %s", paths, wp.code, header[1])
		}
	}
	w.approve(wp, shown)
}

// reviseDependency has approved work rejected, changed and approved again, after other work was built on it.
func (w *world) reviseDependency(wp *work) {
	dependent := pick(w, w.openDependents(wp)...)
	if dependent.card.State == "planned" {
		w.start(dependent)
		w.readBoard()
	}
	if w.oneIn(2) {
		w.getApproved(dependent)
	}
	w.reject(wp)
	w.readBoard()
	if wp.card.State != "in_progress" || !w.implement(wp) {
		return
	}
	w.readBoard() // it may have been given another lane
	if w.oneIn(3) {
		w.revertInLane(wp)
	}
	w.commitWork(wp)
	w.getApproved(wp)
	if mayCatchUp(w, dependent) && w.oneIn(2) {
		w.catchUpAndResolve(dependent)
	}
}

// openDependents returns the work that needs a work package, and has begun or may begin.
func (w *world) openDependents(wp *work) []*work {
	return slices.DeleteFunc(slices.Clone(w.works), func(other *work) bool {
		needsIt := slices.Contains(other.card.Needs, wp.code)
		return !needsIt || other.card.State == "done" || !canCarryOn(w, other)
	})
}

func (w *world) forecastConflicts(*work) {
	args := pick(w, []string{"conflicts", "--all"}, []string{"conflicts", "--mission", w.mission})
	before := w.everything()
	r := w.projectCommand(person, args...)
	if !r.ok {
		w.violate(commandBroke, "conflicts: %s", r)
	}
	if w.everything() != before {
		w.violate(forecastWrote, "conflicts has changed a ref, an index or a file")
	}
}

// everything describes every ref, the main checkout and the lanes.
func (w *world) everything() string {
	state := w.repo.Everything()
	for _, wp := range w.works {
		if hasLane(w, wp) {
			state += w.lane(wp).Checkout()
		}
	}
	return state
}
