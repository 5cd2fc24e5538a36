package oracle

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// kind is a way to break a property, and begins with that property's name.
type kind string

const (
	neverLanded kind = "done/never-landed"
	notFlagged  kind = "done/gone-and-not-flagged"
	falseAlarm  kind = "done/flagged-and-not-gone"
	notHeeded   kind = "done/flag-not-heeded"
	notTakenOut kind = "done/reverted-and-still-there"
	notReopened kind = "done/reverted-and-not-reopened"

	unapproved       kind = "approved/landed-without-approval"
	undone           kind = "approved/other-work-undone"
	revertRelanded   kind = "approved/reverted-work-is-back"
	droppedIsBack    kind = "approved/dropped-commit-is-back"
	unrecorded       kind = "approved/resolution-not-recorded"
	silentlyDropped  kind = "approved/one-sided-in-silence"
	checkDisagrees   kind = "approved/check-refuses-the-landing"
	approvalLost     kind = "approved/lost-by-a-clean-catch-up"
	resolutionBuried kind = "approved/resolution-not-shown-alone"

	vanished        kind = "kept/vanished-unnamed"
	privateRemoved  kind = "kept/a-person's-file-removed"
	targetRewritten kind = "kept/target-rewritten"
	laneLostWork    kind = "kept/catch-up-dropped-work"
	forecastWrote   kind = "kept/forecast-changed-something"
	previewWrote    kind = "kept/preview-changed-a-ref"
	revertLostWork  kind = "kept/revert-dropped-work"

	testsBroken     kind = "tested/target-broken"
	landedOnFailure kind = "tested/landed-in-a-failing-tree"
	workBlamed      kind = "tested/sound-work-blamed"
	targetBlamed    kind = "tested/sound-target-blamed"

	commandBroke kind = "onward/command-broke"
	hintFails    kind = "onward/hint-fails"
	stuck        kind = "onward/cannot-finish"
	stillBehind  kind = "onward/behind-after-catch-up"
)

// judgeDone holds a card to what the target has.
func (w *world) judgeDone(wp *work) {
	if wp.card.State != "done" {
		return
	}
	landed := w.landed()
	change := w.changeOf(wp)
	missing := change.without(landed).without(w.overruled)
	isWhole := len(missing) == 0 && len(change.among(w.overruled)) == 0
	switch never := missing.without(w.everLanded); {
	case len(never) > 0:
		w.violate(neverLanded, "%s is done, and the target never had %s", wp.code, w.describe(never))
	case len(missing) > 0 && !wp.card.flagged():
		w.violate(notFlagged, "%s is done and not flagged, and the target has lost %s", wp.code, w.describe(missing))
	case isWhole && len(change) > 0 && wp.card.flagged():
		w.violate(falseAlarm, "%s is flagged, and the target has all of it: %s", wp.code, w.describe(change))
	}
}

// judgeWaiting checks that work does not start on top of what was reverted.
func (w *world) judgeWaiting(wp *work) {
	for _, code := range wp.card.Needs {
		if wp.card.Ready && w.work(code).card.Reverted {
			w.violate(notHeeded, "%s is ready, though it needs %s, which was reverted", wp.code, code)
		}
	}
}

// judgeDoctor checks that doctor has found what the board flags.
func (w *world) judgeDoctor(r reply) {
	for _, wp := range w.works {
		lacksLost := wp.card.Lost && !strings.Contains(r.printed, "LANDING_LOST")
		lacksReverted := wp.card.Reverted && !strings.Contains(r.printed, "LANDING_REVERTED")
		if lacksLost || lacksReverted {
			w.violate(notHeeded, "the board flags %s, and doctor does not", wp.code)
		}
	}
}

// changeOf returns the marks that done work is taken to consist of.
func (w *world) changeOf(wp *work) marks {
	if len(wp.handedIn) == 0 {
		return wp.latest
	}
	for _, version := range slices.Backward(wp.handedIn) {
		if len(version.without(w.everLanded)) == 0 {
			return version
		}
	}
	return wp.handedIn[0]
}

// planningNeverLanded returns the planning work that has yet to be committed.
// That happens on the target itself, and so before any approval.
func (w *world) planningNeverLanded() marks {
	fresh := marks{}
	for _, wp := range w.works {
		if wp.planning {
			fresh.add(wp.own.without(w.everLanded))
		}
	}
	return fresh
}

// judgeLanding holds what a command did to the target to the approvals and the resolutions.
func (w *world) judgeLanding(line string, before *observation, firstCommitted marks) {
	from, to := before.target, w.observe().target
	if from == to {
		return
	}
	if !w.isAncestor(from, to) {
		w.violate(targetRewritten, "the target went from %.10s to %.10s, which does not descend from it", from, to)
	}
	added := w.marksIn(to).without(w.marksIn(from))
	removed := w.marksIn(from).without(w.marksIn(to))
	if len(added.among(firstCommitted)) > 0 {
		w.judgeApprovals(from, added.without(firstCommitted), removed, nil)
		return
	}
	w.landings++
	w.judgeTests(from, to)
	switch wish := w.revertBetween(from, to); {
	case wish != nil:
		w.judgeRevert(wish, from, to)
		w.forgetStoppedMerge()
	case isQueue(line):
		w.judgeApprovals(from, added, removed, nil)
	default:
		w.judgeApprovals(from, added, removed, keptBy(w.resolutions))
		w.judgeResolutions(added, removed)
		w.forgetStoppedMerge()
	}
	for _, commit := range w.dropped {
		if w.isAncestor(commit, to) && !w.isAncestor(commit, from) {
			w.violate(droppedIsBack, "%.10s was dropped from the target, and is in its history again", commit)
		}
	}
	var checked struct {
		Error string `json:"error"`
	}
	w.ask(&checked, "check", from+".."+to)
	if checked.Error != "" {
		w.violate(checkDisagrees, "%s", checked.Error)
	}
}

// judgeApprovals checks what a landing added and removed. What a person has resolved needs no approval.
func (w *world) judgeApprovals(from string, added, removed, resolved marks) {
	approved := marks{}
	for _, wp := range w.works {
		approved.add(wp.approved)
		// It is no fault of the board if a reviewer lets one work package bring another's lines.
		w.overruled.add(added.among(wp.approved).without(wp.own).among(w.rivalsOf(wp)))
	}
	added = added.without(resolved)

	if extra := added.without(approved); len(extra) > 0 {
		w.violate(unapproved, "nobody approved %s", w.describe(extra))
	}
	back := added.among(approved).where(func(mark string) bool {
		revert := w.revertedBy[mark]
		return revert != "" && w.isAncestor(revert, from)
	})
	if len(back) > 0 {
		w.violate(revertRelanded, "nobody has approved %s since the revert", w.describe(back))
	}
	if lost := removed.without(w.overruled); len(lost) > 0 {
		w.violate(undone, "the landing took %s out of the target", w.describe(lost))
	}
}

// rivalsOf returns the marks of the other work packages that have left the target after they were done.
func (w *world) rivalsOf(wp *work) marks {
	gone := marks{}
	for _, other := range w.works {
		if other != wp && other.card.flagged() {
			gone.add(other.own)
		}
	}
	return gone
}

// judgeResolutions checks that each resolution which shaped a landing is on the record.
func (w *world) judgeResolutions(added, removed marks) {
	for _, r := range w.standingResolutions() {
		wp := w.work(r.wp)
		hasLanded := len(added.among(r.kept).among(wp.own)) > 0 || len(added.among(r.added)) > 0
		if !hasLanded {
			continue
		}
		wp.resolved.add(added.among(r.kept))
		if !w.isRecorded(r) {
			w.violate(unrecorded, "the log does not say who resolved %s for %s", r.paths, r.wp)
		}
		gone := r.dropped.among(removed)
		gone.add(r.dropped.among(wp.approved).among(wp.own).without(w.landed()))
		if len(gone) > 0 && !r.announced {
			w.violate(silentlyDropped, "the resolution for %s dropped %s, and nothing warned of it", r.wp, w.describe(gone))
		}
	}
}

func (w *world) isRecorded(r *resolution) bool {
	var log struct {
		Events []struct {
			Type    string `json:"event_type"`
			Payload struct {
				WP    string   `json:"wp_id"`
				Paths []string `json:"paths"`
				By    string   `json:"resolved_by"`
			} `json:"payload"`
		} `json:"events"`
	}
	w.ask(&log, "log", "--mission", w.mission)
	for _, e := range log.Events {
		isAboutIt := e.Type == "MergeConflicted" && e.Payload.WP == r.wp && slices.Contains(e.Payload.Paths, r.paths[0])
		if isAboutIt && e.Payload.By != "" {
			return true
		}
	}
	return false
}

var commitID = regexp.MustCompile(`\b[0-9a-f]{7,40}\b`)

// judgeKept checks that each mark which a command destroyed was named: by its file, or by a commit that has it.
func (w *world) judgeKept(before *observation, printed string) {
	gone := before.anywhere.without(w.observe().anywhere).where(func(mark string) bool {
		isNamed := strings.Contains(printed, filepath.Base(w.written[mark]))
		return !isNamed && !w.isAbandoned(mark)
	})
	for _, id := range commitID.FindAllString(printed, -1) {
		if len(gone) > 0 {
			gone = gone.without(marksInText(w.repo.Run("git", "grep", "-E", markPattern, id).Stdout))
		}
	}
	if len(gone) > 0 {
		w.violate(vanished, "the last copy of %s is gone", w.describe(gone))
	}
	for _, file := range w.private {
		if !exists(file) {
			w.violate(privateRemoved, "%s is gone", file)
		}
	}
}

// judgeFailure tells a refusal, which any command may answer with, from a breakdown.
func (w *world) judgeFailure(line string, r reply) {
	breakdowns := []string{"FAILED", "GIT_FAILED", "BUSY", "FILE_INVALID", "COMMIT_MISSING", "USAGE"}
	crashed := !r.ok && !r.died && r.Code == "" && strings.HasPrefix(line, "git kitty")
	if crashed || slices.Contains(breakdowns, r.Code) {
		w.violate(commandBroke, "%s: %s", line, r)
	}
}

// judgeHint checks a printed command that was run at once. It may stop at a further
// obstacle, but not at the same one, nor because it was the wrong thing to ask.
func (w *world) judgeHint(from reply, line string, r reply) {
	w.hints++
	misdirected := []string{"ILLEGAL_TRANSITION", "ALREADY_CLAIMED", "SELF_APPROVAL", "CONTEXT_REQUIRED", "NO_MERGE_IN_PROGRESS"}
	isSameObstacle := r.Code == from.Code && r.Error == from.Error && r.Code != "MERGE_CONFLICT"
	if !r.ok && (r.Code == "" || isSameObstacle || slices.Contains(misdirected, r.Code)) {
		w.violate(hintFails, "after %s, %s: %s", from, line, r)
	}
}

// violate reports a broken property, once for each kind.
func (w *world) violate(k kind, format string, args ...any) {
	if w.has(k) {
		return
	}
	v := violation{kind: k, text: fmt.Sprintf(format, args...), steps: len(w.played)}
	w.violations = append(w.violations, v)
	w.tell("  VIOLATION %s: %s", v.kind, v.text)
}
