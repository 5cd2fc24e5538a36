package oracle

import (
	"fmt"
	"slices"
	"strings"
)

func (w *world) commitOnTarget(wp *work) {
	w.commitAsPerson(pick(w, w.newFile("people", ".txt"), sharedFile, unionFile, wp.folders[0]+"/base.txt"))
}

func (w *world) editSameLines(wp *work) {
	if changed := wp.latest.sorted(); len(changed) > 0 {
		w.commitAsPerson(w.written[pick(w, changed...)])
	}
}

func (w *world) editLanded(wp *work) {
	if landed := w.landed().among(wp.own).sorted(); len(landed) > 0 {
		w.commitAsPerson(w.written[pick(w, landed...)])
	}
}

func (w *world) commitAsPerson(file string) {
	if w.repo.Git("status", "--porcelain", "--", file) != "" {
		return // the edit is that of an agent who died
	}
	if w.commit(w.repo, nil, file) {
		w.peoplesCommits = append(w.peoplesCommits, w.observe().target)
	}
}

// revertLanding reverts the commits that brought a work package's marks to the target.
func (w *world) revertLanding(wp *work) {
	before := w.landed()
	wanted := before.among(wp.own)
	commits := append(w.history(), w.planCommit)
	var landing []string
	for i, commit := range commits[:len(commits)-1] {
		brought := wanted.without(w.marksIn(commits[i+1]))
		if len(brought) > 0 {
			landing = append(landing, commit)
			wanted = wanted.without(brought)
		}
	}
	if landing == nil || !w.gitOrAbort(w.repo, "revert", append([]string{"--no-edit", "-m", "1"}, landing...)...) {
		return
	}
	for mark := range before.without(w.landed()).among(wp.own) {
		w.revertedBy[mark] = w.observe().target
	}
}

func (w *world) resetTarget(*work) {
	commits := append(w.history(), w.planCommit)
	if len(commits) > 1 {
		back := min(1+w.random.IntN(3), len(commits)-1)
		w.git(w.repo, "reset", "-q", "--keep", fmt.Sprint("HEAD~", back))
		w.forcePush()
	}
}

// cutFromTarget removes one of the people's commits, as for a leaked secret, and so rewrites all that follow it.
func (w *world) cutFromTarget(*work) {
	commits := slices.DeleteFunc(w.history(), func(commit string) bool { return !slices.Contains(w.peoplesCommits, commit) })
	if len(commits) > 0 {
		commit := pick(w, commits...)
		w.gitOrAbort(w.repo, "rebase", "-q", "--onto", commit+"~1", commit)
		w.forcePush()
	}
}

func (w *world) forcePush() {
	w.git(w.repo, "push", "-q", "--force", "origin", target)
	reachable := strings.Fields(w.repo.Git("rev-list", target))
	w.dropped = slices.DeleteFunc(slices.Clone(w.peoplesCommits), func(commit string) bool { return slices.Contains(reachable, commit) })
}

// cherryPick copies a lane's commits to the target, and may think better of it at once.
func (w *world) cherryPick(wp *work) {
	commits := strings.Fields(w.repo.Git("rev-list", "--reverse", "--no-merges", target+".."+wp.card.Branch))
	if len(commits) == 0 {
		return
	}
	if w.oneIn(3) {
		commits = commits[:1]
	}
	before := w.observe().target
	// With -x, the copy is never the very same commit.
	if w.gitOrAbort(w.repo, "cherry-pick", append([]string{"-x"}, commits...)...) && w.oneIn(2) {
		w.observe()
		w.gitOrAbort(w.repo, "revert", "--no-edit", before+"..HEAD")
	}
}

func (w *world) mergeByHand(wp *work) {
	before := w.landed()
	w.gitOrAbort(w.repo, "merge", "-q", "--no-ff", "--no-edit", wp.card.Branch)
	w.overruled.add(before.without(w.landed()))
}

func (w *world) pull(*work) {
	teammate := w.repo.In("../" + teammateFolder)
	if !exists(teammate.Dir) {
		w.repo.Git("clone", "-q", "--template=", "../"+remoteFolder, teammate.Dir)
	}
	teammate.Git("fetch", "-q")
	teammate.Git("reset", "-q", "--hard", "origin/"+target)
	w.commit(teammate, nil, w.newFile("people", ".txt"))
	teammate.Git("push", "-q")

	how := pick(w, "merge", "rebase")
	if !w.git(w.repo, "pull", "-q", fmt.Sprint("--rebase=", how == "rebase")) {
		w.git(w.repo, how, "--abort")
	}
	w.forcePush()
}

func (w *world) tryInOwnWorktree(wp *work) {
	own := w.repo.In(fmt.Sprint("../own", len(w.written)))
	if !w.git(w.repo, "worktree", "add", "-q", "--force", own.Dir, wp.card.Branch) {
		return
	}
	file := w.newFile(".", pick(w, ".txt", ".log"))
	w.write(own, nil, file)
	w.private = append(w.private, own.Path(file))
}

func (w *world) cancel(wp *work) {
	args := []string{"move", wp.code, "--to", "canceled", "--note", "Not needed."}
	r := w.kitty(person, args...)
	if r.Code == "ALREADY_CLAIMED" && w.careful { // the refusal names this way to end an agent's claim
		r = w.kitty(person, append(args, "--force")...)
	}
	w.overcome(r)
}

func (w *world) tidy(*work) {
	if w.oneIn(2) {
		w.kitty(person, "reconcile")
	} else {
		w.judgeDoctor(w.projectCommand(person, "doctor", "--fix"))
	}
}
