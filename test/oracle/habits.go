package oracle

import "slices"

// habit is something that somebody does, about one work package.
type habit struct {
	name string
	// weight is how often it is drawn, beside the others.
	weight int
	// everyStory keeps it from being left out of a story.
	everyStory bool
	// when says whether it can be done to that work package now.
	when func(*world, *work) bool
	do   func(*world, *work)
}

var habits = []habit{
	{name: "the team carries on", weight: 22, everyStory: true, when: canCarryOn, do: (*world).carryOn},
	{name: "the team sees work through", weight: 8, everyStory: true, when: canCarryOn, do: (*world).seeThrough},
	{name: "the team gets work approved", weight: 5, everyStory: true, when: awaitsApproval, do: (*world).getApproved},
	{name: "somebody dies while carrying on", weight: 7, when: canCarryOn, do: (*world).dieCarryingOn},
	{name: "somebody acts out of turn, and follows the hint", weight: 3, when: always, do: (*world).actOutOfTurn},
	{name: "an agent does what the board says is next", weight: 2, when: always, do: (*world).followBoard},

	{name: "the agent commits more", weight: 3, when: hasLane, do: (*world).commitWork},
	{name: "the agent commits outside its files", weight: 1, when: isBeingWritten, do: (*world).commitAstray},
	{name: "the agent resets its lane", weight: 3, when: hasLane, do: (*world).resetLane},
	{name: "the agent rebases its lane", weight: 3, when: hasLane, do: (*world).rebaseLane},
	{name: "the agent merges the target", weight: 3, when: isBeingWritten, do: (*world).mergeTarget},
	{name: "the agent merges a sibling's lane", weight: 3, when: isBeingWritten, do: (*world).mergeSibling},
	{name: "the agent reverts its last commit", weight: 1, when: isBeingWritten, do: (*world).revertInLane},
	{name: "the agent leaves work uncommitted", weight: 2, when: hasLane, do: (*world).leaveUncommitted},
	{name: "the agent leaves an ignored file", weight: 2, when: hasLane, do: (*world).leaveIgnored},
	{name: "the agent syncs, drops a commit and syncs", weight: 1, when: isBeingWritten, do: (*world).dropBetweenSyncs},
	{name: "another agent takes over", weight: 2, when: in("claimed", "in_progress"), do: (*world).takeOver},
	{name: "the agent hands in again under the reviewer's eyes", weight: 2, when: isUnderReview, do: (*world).swapUnderReview},
	{name: "the reviewer rejects", weight: 2, when: in("for_review", "in_review", "approved"), do: (*world).reject},

	{name: "the agent catches up", weight: 5, everyStory: true, when: mayCatchUp, do: (*world).catchUp},
	{name: "the agent catches approved work up", weight: 5, when: mayCatchUpApproved, do: (*world).catchUp},
	{name: "the agent dies while catching up", weight: 3, when: mayCatchUp, do: (*world).dieCatchingUp},
	{name: "work is revised under its dependent", weight: 5, when: isBuiltOn, do: (*world).reviseDependency},
	{name: "a person asks what conflicts", weight: 2, when: always, do: (*world).forecastConflicts},

	{name: "an agent breaks the tests", weight: 4, everyStory: true, when: mayBreakTests, do: (*world).commitPoison},
	{name: "a person breaks the tests", weight: 1, when: hasTests, do: (*world).poisonTarget},
	{name: "a person runs the queue", weight: 5, everyStory: true, when: always, do: (*world).runQueue},
	{name: "a person takes work back", weight: 4, everyStory: true, when: isLandedCode, do: (*world).revertWork},
	{name: "a person previews work", weight: 2, when: always, do: (*world).preview},

	{name: "a person commits on the target", weight: 4, everyStory: true, when: always, do: (*world).commitOnTarget},
	{name: "a person edits the lines that a lane has changed", weight: 3, when: hasLane, do: (*world).editSameLines},
	{name: "a person edits landed lines", weight: 2, when: isLanded, do: (*world).editLanded},
	{name: "a person reverts a landing", weight: 3, when: isLanded, do: (*world).revertLanding},
	{name: "a person resets the target and force-pushes", weight: 3, when: always, do: (*world).resetTarget},
	{name: "a person cuts a commit out of the target and force-pushes", weight: 1, when: always, do: (*world).cutFromTarget},
	{name: "a person cherry-picks a lane", weight: 2, when: hasLane, do: (*world).cherryPick},
	{name: "a person merges a lane by hand", weight: 1, when: hasLane, do: (*world).mergeByHand},
	{name: "a person pulls a teammate's commit", weight: 2, when: always, do: (*world).pull},
	{name: "a person tries a lane in a worktree of their own", weight: 1, when: hasLane, do: (*world).tryInOwnWorktree},
	{name: "a person cancels work", weight: 1, when: mayBeCanceled, do: (*world).cancel},
	{name: "a person runs reconcile or doctor", weight: 2, when: always, do: (*world).tidy},
	{name: "a person gives up a merge half resolved", weight: 2, when: isMergeStopped, do: (*world).abortMerge},
}

func always(*world, *work) bool { return true }

func in(states ...string) func(*world, *work) bool {
	return func(_ *world, wp *work) bool { return slices.Contains(states, wp.card.State) }
}

func mayCatchUp(w *world, wp *work) bool {
	return in("in_progress", "for_review", "in_review", "approved")(w, wp) && !wp.planning
}

func mayCatchUpApproved(w *world, wp *work) bool {
	return wp.card.State == "approved" && mayCatchUp(w, wp)
}

func isBuiltOn(w *world, wp *work) bool {
	return mayCatchUpApproved(w, wp) && len(w.openDependents(wp)) > 0
}

func awaitsApproval(w *world, wp *work) bool {
	return canCarryOn(w, wp) && !in("approved", "done")(w, wp)
}

func hasLane(w *world, wp *work) bool {
	return mayCatchUp(w, wp) && exists(wp.card.Workspace+"/.git") && !w.hasSuccessor(wp)
}

// hasSuccessor reports whether a later work package has started in the same lane.
func (w *world) hasSuccessor(wp *work) bool {
	return slices.ContainsFunc(w.works, func(other *work) bool {
		return other.code > wp.code && other.card.Branch == wp.card.Branch && other.card.State != "planned"
	})
}

func isBeingWritten(w *world, wp *work) bool { return wp.card.State == "in_progress" && hasLane(w, wp) }

func isUnderReview(w *world, wp *work) bool {
	return in("for_review", "in_review")(w, wp) && hasLane(w, wp)
}

// mayBeCanceled spares the work that other work needs, or little would be left of the story.
func mayBeCanceled(w *world, wp *work) bool {
	isNeeded := slices.ContainsFunc(w.works, func(other *work) bool { return slices.Contains(other.card.Needs, wp.code) })
	return hasLane(w, wp) && !isNeeded
}

func isLanded(_ *world, wp *work) bool { return wp.card.State == "done" && !wp.card.flagged() }

func isLandedCode(w *world, wp *work) bool { return isLanded(w, wp) && !wp.planning }

func hasTests(w *world, _ *work) bool { return w.hasTests }

func mayBreakTests(w *world, wp *work) bool {
	return w.hasTests && in("planned", "in_progress")(w, wp) && canCarryOn(w, wp)
}

func isMergeStopped(w *world, _ *work) bool { return w.conflict != nil }

func isFinished(w *world, wp *work) bool { return wp.card.State == "canceled" || isLanded(w, wp) }

func canCarryOn(w *world, wp *work) bool {
	isWaiting := wp.card.State == "planned" && !wp.card.Ready
	return !isWaiting && !isFinished(w, wp)
}
