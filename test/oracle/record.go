package oracle

import (
	"fmt"
	"slices"
	"strings"
)

// record is what the oracle knows because it did it, or saw it in git.
type record struct {
	// written says where each mark was first written.
	written map[string]string
	// everLanded is what the target has had at any time.
	everLanded marks
	// overruled is what somebody dropped or brought back on purpose, as by
	// taking one side of a conflict. The board need not account for it.
	overruled marks
	// revertedBy gives the commit that reverted a done mark, until it is approved again.
	revertedBy map[string]string
	// dropped is the people's own commits that they have since dropped from the target.
	dropped []string
	// resolutions is those of the merge that is under way.
	resolutions []*resolution
	// reverts is all that were asked for.
	reverts []*revert
	// private is the files that people keep in their own checkouts, which must stay where they are.
	private []string
}

// work is a work package, and what was done to it.
type work struct {
	code     string
	folders  []string
	planning bool
	// card is what the board last said of it.
	card card
	// own is every mark that was written for it.
	own marks
	// latest is those that its lane had when it was last looked at.
	latest marks
	// handedIn is those of its last hand-in. After a hand-in that died, either of two may hold.
	handedIn []marks
	// changes is what each commit that was handed in had to offer, when that first happened.
	changes map[string]marks
	// shown is the commit that each reviewer has looked at since that reviewer's last verdict.
	shown map[string]string
	// diffs is what the diff of each commit added, when it was shown.
	diffs map[string]marks
	// approved is what its standing approval covers.
	approved marks
	// approvedCommit is the commit that its last approval is for, and lastApproved what that covered.
	approvedCommit string
	lastApproved   marks
	// resolutionsShown is all that the reviewer has seen of each commit of which only a resolution was shown.
	resolutionsShown map[string]marks
	// resolved is what has landed with it by a person's resolution.
	resolved marks
	// returnedFor is why the queue has sent it back, until its agent has seen to that.
	returnedFor string
	// owedToLane is what a revert took out of the target, until its lane has been looked at.
	owedToLane marks
}

// reopen forgets the hand-in and the approval.
func (wp *work) reopen() {
	wp.handedIn = nil
	wp.approved = nil
}

// all returns every mark that may have landed as part of it.
func (wp *work) all() marks {
	all := marks{}
	all.add(wp.own)
	all.add(wp.lastApproved)
	all.add(wp.resolved)
	return all
}

// resolution is how a person settled a conflict.
type resolution struct {
	wp    string
	paths []string
	// commit is the approved one that conflicted. The resolution lapses with that approval.
	commit string
	// kept is the marks in the resolved files. Of them, added is those that the person wrote.
	kept, added, dropped marks
	// announced is whether a command has warned that it took one side, or died before it could.
	announced bool
}

// newMark returns a mark that is about to be written in a file, for a work package or for none.
func (w *world) newMark(wp *work, file string) string {
	mark := fmt.Sprint("mark", len(w.written)+1)
	w.written[mark] = file
	if wp != nil {
		wp.own[mark] = true
	}
	return mark
}

// describe lists marks with their files.
func (w *world) describe(m marks) string {
	var list []string
	for _, mark := range m.sorted() {
		list = append(list, mark+" in "+w.written[mark])
	}
	return strings.Join(list, ", ")
}

// note records what a command has acknowledged.
func (w *world) note(actor string, r reply) {
	if r.warned("RESOLUTION_ONE_SIDED") {
		w.announceResolutions()
	}
	if r.Aborted {
		w.resolutions = nil
	}
	wp := w.work(r.WP)
	if wp == nil || r.Code != "" {
		return
	}
	if r.ApprovalKept {
		wp.approvedCommit = r.Commit
	}
	switch r.To {
	case "for_review":
		wp.handedIn = []marks{w.changeIn(wp, r.Commit)}
		wp.approved = nil
	case "in_review":
		wp.handedIn = []marks{w.changeIn(wp, r.Commit)}
		wp.approved = nil
		wp.shown[actor] = r.Commit
		wp.diffs[r.Commit] = marksAddedBy(r.Diff)
		delete(wp.resolutionsShown, r.Commit)
		if r.IsResolution {
			seen := marksInText(r.Diff)
			seen.add(wp.lastApproved)
			wp.resolutionsShown[r.Commit] = seen
		}
	case "approved":
		wp.handedIn = []marks{w.changeIn(wp, r.Commit)}
		w.noteApproval(wp, actor, r.Commit)
		delete(wp.shown, actor)
	case "planned", "in_progress", "canceled":
		wp.reopen()
		delete(wp.shown, actor)
	}
}

// changeIn returns a work package's marks in a commit, without those that a
// person had merged before it was handed in: no reviewer is shown those.
func (w *world) changeIn(wp *work, commit string) marks {
	if known, ok := wp.changes[commit]; ok {
		return known
	}
	change := w.marksIn(commit).among(wp.own)
	if !wp.planning {
		unmerged := change.without(w.marksIn(w.repo.Git("merge-base", target, commit)))
		if len(unmerged) > 0 {
			change = unmerged
		}
	}
	wp.changes[commit] = change
	return change
}

// isAbandoned reports whether a mark is no work package's, and was dropped from the target by a person.
func (w *world) isAbandoned(mark string) bool {
	isOwned := slices.ContainsFunc(w.works, func(wp *work) bool { return wp.own[mark] })
	return w.everLanded[mark] && !isOwned
}

// noteApproval records a verdict. It covers the commit that the reviewer looked
// at, if there is one, whichever commit the product took it for.
func (w *world) noteApproval(wp *work, reviewer, commit string) {
	wp.approvedCommit = commit
	if seen := wp.shown[reviewer]; seen != "" {
		commit = seen
	}
	wp.approved = w.marksIn(commit).among(wp.own)
	diff, wasShown := wp.diffs[commit]
	if !wasShown {
		diff = w.marksIn(commit).where(func(mark string) bool { return wp.mayChange(w.written[mark]) })
	}
	wp.approved.add(diff)
	if seen, isResolution := wp.resolutionsShown[commit]; isResolution {
		wp.approved = w.marksIn(commit).among(seen)
	}
	wp.lastApproved = wp.approved
	for mark := range wp.approved {
		if wp.own[mark] || wasShown {
			delete(w.revertedBy, mark)
		}
	}
}

// standingResolutions returns those of work that is still approved as it was when it conflicted.
func (w *world) standingResolutions() []*resolution {
	return slices.DeleteFunc(slices.Clone(w.resolutions), func(r *resolution) bool {
		wp := w.work(r.wp)
		return wp.approved == nil || wp.approvedCommit != r.commit
	})
}

// keptBy returns the marks in the files that were resolved.
func keptBy(resolutions []*resolution) marks {
	kept := marks{}
	for _, r := range resolutions {
		kept.add(r.kept)
	}
	return kept
}

func (w *world) forgetStoppedMerge() {
	w.resolutions = nil
	w.conflict = nil
}

func (w *world) announceResolutions() {
	for _, r := range w.resolutions {
		r.announced = true
	}
}

func (wp *work) mayChange(file string) bool {
	for _, folder := range wp.folders {
		if strings.HasPrefix(file, folder+"/") {
			return true
		}
	}
	isShared := file == sharedFile || file == unionFile
	return isShared && !wp.planning
}
