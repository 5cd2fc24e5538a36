package oracle

import "strings"

// The reasons for which the queue sends work back.
const (
	forConflict = "conflict"
	forTests    = "tests_failed"
)

// mostMergeWrites is about as many as a merge of a few work packages makes.
const mostMergeWrites = 30

// mayDie runs a command that, one time in three, dies at one of its writes.
func (w *world) mayDie(writes int, command func() reply) reply {
	if !w.careful && w.oneIn(3) {
		w.killAt = 1 + w.random.IntN(writes)
	}
	r := command()
	w.killAt = 0
	return r
}

// runQueue lands what can land. Often more work has just been approved, so that there is a batch.
func (w *world) runQueue(*work) {
	for _, wp := range w.works {
		if !w.careful && awaitsApproval(w, wp) && w.oneIn(3) {
			w.getApproved(wp)
		}
	}
	args := pick(w,
		[]string{"merge", "--keep-going", "--mission", w.mission},
		[]string{"merge", "--all"},
	)
	args = append(args, "--agent", person)
	if w.oneIn(4) {
		args = append(args, "--strategy", pick(w, strategies...))
	}
	w.overcome(w.mayDie(mostMergeWrites, func() reply { return w.projectCommand(person, args...) }))
}

// isQueue reports whether a command line lands work beside a merge that has stopped, and without its resolutions.
func isQueue(line string) bool {
	return strings.Contains(line, " --keep-going") || strings.Contains(line, "merge --all")
}

// noteReturns records the work that the queue has sent back.
func (w *world) noteReturns(r reply) {
	for _, returned := range r.Returned {
		wp := w.work(returned.WP)
		w.returns++
		wp.reopen()
		wp.returnedFor = returned.Reason
	}
	hasDroppedStoppedMerge := len(r.Returned) > 0 && r.warned("MERGE_IN_PROGRESS")
	if hasDroppedStoppedMerge {
		w.forgetStoppedMerge()
	}
}

// heedQueue does what the queue's note asks of an agent.
func (w *world) heedQueue(wp *work) {
	reason := wp.returnedFor
	wp.returnedFor = ""
	if reason == forConflict && mayCatchUp(w, wp) {
		w.catchUpAndResolve(wp)
	}
	if reason == forTests {
		w.mendLane(wp)
	}
}

func (w *world) preview(wp *work) {
	const writes = 10
	args := pick(w,
		[]string{"preview"},
		[]string{"preview", "--mission", w.mission},
		[]string{"preview", wp.code, "--mission", w.mission},
		[]string{"preview", "--remove"},
	)
	refs := w.repo.Git("for-each-ref")
	w.mayDie(writes, func() reply { return w.projectCommand(person, args...) })
	if w.repo.Git("for-each-ref") != refs {
		w.violate(previewWrote, "preview has changed a ref")
	}
}
