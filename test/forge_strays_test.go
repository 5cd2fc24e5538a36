package test

import (
	"testing"

	"github.com/git-kitty/git-kitty/test/forges"
)

func TestARequestMergedIntoALandedBranchIsOpenedAgain(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, forges.StartGitHub(t), "")
	m := tm.dev.Mission("m", "WP01", "WP02 <WP01", "WP03 <WP02")
	for _, wp := range []string{"WP01", "WP02", "WP03"} {
		m.Approve(wp)
	}
	m.Must("submit")
	tm.repo.Merge(tm.request("WP01").Number, forges.Squash, false)
	tm.repo.Merge(tm.request("WP03").Number, forges.Squash, false)
	tm.repo.Merge(tm.request("WP02").Number, forges.Squash, false)
	contains(t, "the warnings", tm.dev.Must("sync").Get("warnings"), "has landed without it")
	contains(t, "the next command", m.Must("status").Get("next_command"), "git kitty submit")

	m.Must("submit")
	again := tm.request("WP02")
	equal(t, "the new request", again.State+" on "+again.Base, "open on main")
	equal(t, "it shows", tm.shows("WP02"), "src/wp02/f.txt src/wp03/f.txt in 2")
	tm.repo.Merge(again.Number, forges.Squash, true)
	tm.dev.Must("sync")
	equal(t, "the board", m.Board(), "done done done")
}

func TestAnApprovalDoesNotCoverAColleaguesAmendment(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, forges.StartGitHub(t), "")
	m := tm.dev.Mission("m", "WP01")
	m.Approve("WP01", "src/wp01/f.txt", "reviewed\n")
	m.Must("submit")

	bob, request := tm.clone(forges.Bob), tm.request("WP01")
	bob.Git("switch", "-q", request.Branch)
	bob.Write("src/wp01/f.txt", "not reviewed\n")
	bob.Git("commit", "-q", "-a", "--amend", "--no-edit", "--no-verify")
	bob.Git("push", "-q", "--force")
	contains(t, "the warnings", tm.dev.Must("sync").Get("warnings.*.code"), "FOLLOW_UP")

	tm.repo.Merge(request.Number, forges.Squash, true)
	tm.dev.Must("sync")
	tm.dev.Git("pull", "-q", "--ff-only")
	origin := tm.dev.Must("why", "src/wp01/f.txt:1")
	equal(t, "it is a follow-up", origin.Get("follow_up"), "true")
	equal(t, "who has approved it", origin.Get("approved_by"), "")
}
