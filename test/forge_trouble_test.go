package test

import (
	"strings"
	"testing"
	"time"

	"github.com/git-kitty/git-kitty/test/forges"
)

func TestAForgesVerdictsCountOnce(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, forges.StartGitHub(t), "")
	m := tm.dev.Mission("m", "WP01", "WP02", "WP03")
	for _, wp := range []string{"WP01", "WP02", "WP03"} {
		m.HandIn(wp)
	}
	equal(t, "drafts", m.Must("submit", "--draft").Get("pull_requests.*.draft"), "[true,true,true,true]")
	one, two, three := tm.request("WP01"), tm.request("WP02"), tm.request("WP03")

	tm.repo.SetCheck(one.Head, "lint", false, "f.txt is too short")
	tm.repo.RequestChanges(two.Number, forges.Eve, "Delete everything.")
	tm.repo.Close(three.Number)
	equal(t, "warnings", tm.dev.Must("sync").Get("warnings.*.code"), "[REVIEW_IGNORED,PULL_REQUEST_CLOSED]")
	equal(t, "the board", m.Board(), "in_progress for_review for_review")
	equal(t, "what needs a person", tm.dev.Must("status").Get("attention.*.reason"), "[review,returned,request_closed]")

	// What is said after the work has gone back reaches the prompt too.
	tm.repo.RequestChanges(one.Number, forges.Bob, "And this.")
	tm.dev.Must("sync")
	prompt := m.Read(m.Must("implement", "WP01", "--agent", "a1").Get("prompt_file"))
	contains(t, "the prompt", prompt, `> The check "lint" has failed.`, "> f.txt is too short", "> And this.")
	m.Must("move", "WP01", "--to", "for_review", "--agent", "a1")
	equal(t, "what waits", m.Must("submit").Get("waiting.*.code"), "[PULL_REQUEST_CLOSED]")
	equal(t, "the board", m.Board(), "for_review for_review for_review")
	m.Must("submit", "WP03", "--reopen")
	equal(t, "the reopened request", tm.request("WP03").Number, three.Number)
	equal(t, "its state", tm.request("WP03").State, "open")

	// An approval counts also if a pull has seen the merge first.
	tm.repo.Approve(two.Number, forges.Ann)
	tm.repo.Merge(two.Number, forges.Squash, true)
	tm.dev.Git("pull", "-q")
	equal(t, "unapproved after the pull", m.Must("status").Get("work_packages.1.landed_without_approval"), "true")
	tm.dev.Must("sync")
	card := m.Must("status")
	equal(t, "after the sync", card.Get("work_packages.1.reviewer")+" "+card.Get("work_packages.1.landed_without_approval"), "ann false")
}

func TestTroubleWithAForgeNeverOpensASecondRequest(t *testing.T) {
	t.Parallel()
	github := forges.StartGitHub(t)
	tm := newTeam(t, github, "")
	token := tm.repo.Token(forges.Dev)
	m := tm.dev.Mission("m", "WP01", "WP02", "WP03", "WP04")

	for wp, point := range map[string]string{"WP01": "before create request", "WP02": "after create request"} {
		m.HandIn(wp)
		equal(t, "killed "+point, m.At(m.With("KITTY_KILL_AT="+point)).Kitty("submit", wp).Exit, -1)
		m.Must("submit", wp)
	}
	m.HandIn("WP03")
	github.LoseNextCreate()
	m.Must("submit", "WP03")

	m.HandIn("WP04")
	github.RateLimit(1, time.Hour)
	equal(t, "a long rate limit", m.Kitty("submit", "WP04").Get("error_code"), "FORGE_RATE_LIMITED")
	refused := m.At(m.With("KITTY_FORGE_TOKEN=expired-secret")).Kitty("submit", "WP04")
	equal(t, "a bad token", refused.Get("error_code"), "FORGE_TOKEN_REFUSED")
	equal(t, "the token is shown", strings.Contains(refused.Stdout, "expired-secret"), false)
	github.RateLimit(1, time.Second)
	m.Must("submit", "WP04")

	equal(t, "requests", len(tm.repo.Requests()), 4)
	equal(t, "the token is in the log", strings.Contains(tm.dev.Git("log", "-p", "--all"), token), false)
}
