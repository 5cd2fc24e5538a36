package oracle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/test/sandbox"
)

// poison is the word that makes the project's tests fail, in the stories that have tests.
const poison = "POISON"

// testedFolders leaves out the config and the mission's log, which quote the test command.
var testedFolders = []string{"src", "docs", "people"}

// testCommand prints nothing, because its output goes into the log, where a mark would pass for work.
func testCommand() string {
	return fmt.Sprintf("! git grep -q %s -- %s", poison, strings.Join(testedFolders, " "))
}

// poisonedFiles returns the files of a commit that make the tests fail.
func (w *world) poisonedFiles(commit string) []string {
	found := w.repo.Run("git", slices.Concat([]string{"grep", "-l", poison, commit, "--"}, testedFolders)...)
	if found.Exit > 1 {
		w.repo.Fatalf("search %q for poison: %s", commit, found.Stderr)
	}
	return strings.Fields(strings.ReplaceAll(found.Stdout, commit+":", ""))
}

func (w *world) failsTests(commit string) bool {
	return w.hasTests && len(w.poisonedFiles(commit)) > 0
}

// newPoisonedFile writes a file with the poison, for the caller to add a mark to and commit.
func (w *world) newPoisonedFile(in sandbox.Repo, folder string) string {
	file := w.newFile(folder, ".txt")
	in.Write(file, poison+" in "+file+"\n")
	w.tell("  poisons %s", file)
	return file
}

// commitPoison has an agent break the tests. Often its work then goes on to its approval, and to the queue.
func (w *world) commitPoison(wp *work) {
	if wp.card.State == "planned" {
		w.start(wp)
		w.readBoard()
	}
	switch {
	case wp.card.State != "in_progress":
		return
	case wp.planning:
		w.commitFile(wp, w.newPoisonedFile(w.repo, wp.folders[0]))
	case hasLane(w, wp):
		w.commitFile(wp, w.newPoisonedFile(w.lane(wp), wp.folders[0]))
	}
	if w.careful || w.oneIn(3) {
		return
	}
	w.getApproved(wp)
	if w.oneIn(2) {
		w.runQueue(wp)
	}
}

func (w *world) poisonTarget(wp *work) {
	file := w.newPoisonedFile(w.repo, pick(w, "people", wp.folders[0]))
	if w.commit(w.repo, nil, file) {
		w.peoplesCommits = append(w.peoplesCommits, w.observe().target)
	}
}

// removePoison takes the word out of some files, leaves their marks, and reports whether it has committed that.
func (w *world) removePoison(in sandbox.Repo, files []string) bool {
	files = slices.DeleteFunc(files, func(file string) bool { return !exists(in.Path(file)) })
	if len(files) == 0 {
		return false
	}
	for _, file := range files {
		in.Write(file, strings.ReplaceAll(in.Read(file), poison, "mended"))
	}
	return w.git(in, append([]string{"commit", "-q", "--no-verify", "-m", "Mend the tests", "--"}, files...)...)
}

// mendLane removes the poison from the files that a work package may change.
func (w *world) mendLane(wp *work) {
	if w.hasTests && hasLane(w, wp) {
		w.removePoison(w.lane(wp), w.poisonWithinReach(wp, wp.card.Branch))
	}
}

// mendRevertedNotes writes anew the poisoned files of planning work that a revert has taken out of the checkout.
func (w *world) mendRevertedNotes(wp *work) {
	if !w.hasTests || wp.approvedCommit == "" {
		return
	}
	for _, file := range w.poisonWithinReach(wp, wp.approvedCommit) {
		if !exists(w.repo.Path(file)) {
			w.commitFile(wp, file)
		}
	}
}

func (w *world) poisonWithinReach(wp *work, commit string) []string {
	return slices.DeleteFunc(w.poisonedFiles(commit), func(file string) bool { return !wp.mayChange(file) })
}

// mendTarget reports whether the target had poison, which a person has now removed.
func (w *world) mendTarget() bool {
	isMended := w.removePoison(w.repo, w.poisonedFiles(target))
	if isMended {
		w.peoplesCommits = append(w.peoplesCommits, w.observe().target)
	}
	return isMended
}

// answerFailingTests does what a merge or a revert advises when its tests have stopped it.
// Its hint only runs them again, which is no use until something is mended.
func (w *world) answerFailingTests(stopped reply) {
	isRevert := strings.Contains(stopped.Error, "Drop the revert")
	switch {
	case w.mendTarget():
		w.overcome(w.kitty(person, "merge", "--resume"))
	case isRevert:
		w.overcome(w.kitty(person, "merge", "--abort"))
	default:
		w.overcome(w.kitty(person, "merge", "--keep-going"))
	}
}

// judgeTests checks a command that has moved the target, other than by a first commit of planning work.
func (w *world) judgeTests(from, to string) {
	if !w.failsTests(to) {
		return
	}
	if !w.failsTests(from) {
		w.violate(testsBroken, "the target passed its tests, and now has poison in %s", w.poisonedFiles(to))
		return
	}
	code := w.repo.Git("diff", "--name-only", from, to, "--", ":!kitty-specs")
	if code != "" {
		w.violate(landedOnFailure, "%s has landed, with poison in %s", strings.Fields(code), w.poisonedFiles(to))
	}
}

// judgeBlame checks that whoever a command blames for the tests has the poison.
func (w *world) judgeBlame(before *observation, r reply) {
	if r.Code == "TARGET_TESTS_FAIL" && !w.failsTests(before.target) {
		w.violate(targetBlamed, "the target is said to fail its tests, and has no poison")
	}
	for _, returned := range r.Returned {
		if returned.Reason != forTests {
			continue
		}
		wp := w.work(returned.WP)
		inTarget := w.poisonedFiles(before.target)
		brought := slices.DeleteFunc(w.poisonWithinReach(wp, wp.approvedCommit), func(file string) bool { return slices.Contains(inTarget, file) })
		if len(brought) == 0 {
			w.violate(workBlamed, "%s is sent back for the tests, and brings no poison", wp.code)
		}
	}
}
