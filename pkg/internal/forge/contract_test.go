package forge_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
	"github.com/git-kitty/git-kitty/test/forges"
)

func TestEveryForgeKeepsTheContract(t *testing.T) {
	t.Parallel()
	starts := map[string]func(testing.TB) forges.Forge{
		"gitea":  forges.StartGitea,
		"github": func(t testing.TB) forges.Forge { return forges.StartGitHub(t) },
		"gitlab": func(t testing.TB) forges.Forge { return forges.StartGitLab(t) },
	}
	stories := map[string]func(*testing.T, forges.Forge){
		"life":    requestIsOpenedEditedClosedAndReopened,
		"merges":  eachMergeNamesItsLastCommit,
		"forks":   forkHasRequestsOfItsOwn,
		"reviews": onlyStandingVerdictsCount,
		"checks":  onlyLatestFailuresCount,
	}
	for kind, start := range starts {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			f := start(t)
			for name, play := range stories {
				t.Run(name, func(t *testing.T) {
					t.Parallel()
					play(t, f)
				})
			}
		})
	}
}

func requestIsOpenedEditedClosedAndReopened(t *testing.T, f forges.Forge) {
	const branch = "kitty/login"
	s := newStory(t, f, branch, "other", "third")
	equal(t, "before any request", s.must(s.session.Find(branch)), nil)

	draft := proposal(branch)
	draft.Draft = true
	created := s.must(s.session.Create(draft))
	want := forge.Request{Number: 1, URL: created.URL, State: forge.Open, Draft: true, Body: draft.Body, Base: "main", Head: s.tip(branch)}
	equal(t, "the new request", *created, want)
	equal(t, "its page is the repository's", strings.HasPrefix(created.URL, f.Site()+"/"+s.repo.Path()+"/"), true)
	equal(t, "its title", s.repo.Requests()[0].Title, draft.Title)

	draft.Base = "other"
	equal(t, "a second one for another base", *s.must(s.session.Create(draft)), want)

	s.repo.EditBody(1, "Ann's words")
	want.Body = "Ann's words"
	want.Base = "third"
	equal(t, "with a new base", *s.must(s.session.Update(1, forge.Edit{Base: new("third")})), want)

	s.repo.Close(1)
	want.State = forge.Closed
	equal(t, "once closed", *s.must(s.session.Find(branch)), want)

	want.State = forge.Open
	want.Base = "other"
	want.Body = ""
	equal(t, "reopened", *s.must(s.session.Update(1, forge.Edit{Reopen: true, Base: new("other"), Body: new("")})), want)

	s.repo.UpdateBranch(1)
	updated := s.must(s.session.Get(1)).Head
	equal(t, "an update moves the head", updated != want.Head, true)
	equal(t, "the head after an update", updated, s.remoteTip("refs/heads/"+branch))

	s.repo.Close(1)
	equal(t, "the request after a closed one", s.open(branch).Number, 2)
	s.repo.Close(2)
	s.repo.EditBody(1, "Changed last")
	equal(t, "the latest that has ended", s.must(s.session.Find(branch)).Number, 2)

	_, err := s.session.Get(99)
	failsWith(t, err, fault.ForgeRefused, "404")

	withPassword := func(password string) *forge.Session {
		remote := strings.Replace(s.repo.URL(forges.Dev), s.repo.Token(forges.Dev), password, 1)
		return s.connect(remote, remote)
	}
	_, err = withPassword("wrong-secret").Get(1)
	failsWith(t, err, fault.ForgeTokenRefused)
	if f.Kind() == "gitea" {
		equal(t, "with the account's password", s.must(withPassword(forges.GiteaPassword).Get(1)).Number, 1)
	}
}

func eachMergeNamesItsLastCommit(t *testing.T, f forges.Forge) {
	s := newStory(t, f, "merge", "squash", "rebase", "waiting")
	s.pushMore("rebase") // with two commits, the first and the last differ
	s.repo.Protect("main")
	equal(t, "a push to a protected branch fails", s.clone.Run("git", "push", "origin", "waiting:main").Exit, 1)
	styles := []forges.MergeStyle{forges.MergeCommit, forges.Squash, forges.Rebase}
	for _, style := range styles {
		equal(t, "the merge commit of an open request", s.open(string(style)).MergeCommit, "")
	}
	s.open("waiting")
	equal(t, "the oldest of several", s.must(s.session.Find("merge")).Number, 1)

	place := s.place(s.repo.URL(""), s.repo.URL(""))
	for i, style := range styles {
		keepsBranch := style == forges.Squash
		s.repo.Merge(i+1, style, !keepsBranch)
		if keepsBranch {
			s.pushMore(string(style))
		}
		found := s.must(s.session.Find(string(style)))
		if found == nil {
			t.Fatalf("the request from %s is not found", style)
		}
		equal(t, "its state", found.State, forge.Merged)
		equal(t, "who merged it", found.MergedBy, forges.Ann)
		equal(t, "the last commit of a "+string(style), found.MergeCommit, s.remoteTip("refs/heads/main"))
		equal(t, "the head that was merged by "+string(style), found.Head, s.remoteTip(place.HeadRef(found.Number)))
	}
}

func forkHasRequestsOfItsOwn(t *testing.T, f forges.Forge) {
	s := newStory(t, f, "fix")
	s.open("fix")
	fork := s.repo.Fork(forges.Eve)
	s.clone.Commit("eve.txt", "Eve's\n")
	s.clone.Git("push", "-q", fork.URL(forges.Eve), "fix")
	eve := s.connect(s.repo.URL(""), fork.URL(forges.Eve))

	equal(t, "the fork's request before it has one", s.must(eve.Find("fix")), nil)
	created := s.must(eve.Create(proposal("fix")))
	equal(t, "its number", created.Number, 2)
	equal(t, "its head", created.Head, s.tip("fix"))
	equal(t, "Eve's request", s.must(eve.Find("fix")).Number, 2)
	equal(t, "Dev's request", s.must(s.session.Find("fix")).Number, 1)

	s.repo.Approve(2, forges.Ann)
	feedback, err := eve.Feedback(2, created.Head)
	s.ok(err)
	equal(t, "the verdicts that Eve sees", verdicts(feedback), []string{"ann approves " + created.Head})

	_, err = eve.Update(1, forge.Edit{Body: new("Eve's words")})
	failsWith(t, err, fault.ForgeRefused, "403")
}

func verdicts(feedback *forge.Feedback) []string {
	var all []string
	for _, review := range feedback.Reviews {
		verb := "rejects"
		if review.Approves {
			verb = "approves"
		}
		if review.FromOutsider {
			verb = "from outside " + verb
		}
		all = append(all, fmt.Sprint(review.By, " ", verb, " ", review.Commit))
	}
	return all
}

func onlyStandingVerdictsCount(t *testing.T, f forges.Forge) {
	s := newStory(t, f, "work")
	first := s.open("work").Head
	s.repo.Remark(1, forges.Bob, "Looking")
	equal(t, "a remark", verdicts(s.feedback(first)), nil)

	s.repo.RequestChanges(1, forges.Ann, "Not yet", forges.Comment{Path: "work.txt", Line: 1, Body: "Old"})
	s.repo.Approve(1, forges.Bob)
	before := s.feedback(first)
	equal(t, "the first verdicts", verdicts(before), []string{"ann rejects " + first, "bob approves " + first})

	second := s.pushMore("work")
	s.repo.RequestChanges(1, forges.Ann, "Still not",
		forges.Comment{Path: "work.txt", Line: 2, Body: "Why two?"},
		forges.Comment{Path: "work.txt", Line: 3, Body: "Why three?"})
	s.repo.Remark(1, forges.Bob, "Ann has a point")
	third := s.pushMore("work")
	after := s.feedback(third)
	equal(t, "the verdicts after two pushes", verdicts(after), []string{"bob approves " + first, "ann rejects " + second})
	if t.Failed() {
		return
	}
	equal(t, "Bob's review", after.Reviews[0], before.Reviews[1])
	equal(t, "Ann's review is a new one", after.Reviews[1].ID != before.Reviews[0].ID, true)
	equal(t, "its words", after.Reviews[1].Body, "Still not")
	equal(t, "its comments", after.Reviews[1].Comments, []forge.Comment{
		{Path: "work.txt", Line: 2, Body: "Why two?"},
		{Path: "work.txt", Line: 3, Body: "Why three?"},
	})

	s.repo.Approve(1, forges.Ann)
	s.repo.Dismiss(1, forges.Bob)
	s.repo.Approve(1, forges.Eve)
	want := []string{"ann approves " + third, "eve from outside approves " + third}
	if f.Kind() == "gitlab" {
		want = want[:1]
	}
	equal(t, "the last verdicts", verdicts(s.feedback(third)), want)

	s.repo.Dismiss(1, forges.Ann)
	equal(t, "dismissing brings back no earlier verdict", verdicts(s.feedback(third)), append([]string(nil), want[1:]...))
}

func onlyLatestFailuresCount(t *testing.T, f forges.Forge) {
	s := newStory(t, f, "work")
	first := s.open("work").Head
	s.repo.SetCheck(first, "old", false, "old broke")
	second := s.pushMore("work")
	equal(t, "before any check of this commit", s.feedback(second).Failures, nil)

	for _, name := range []string{"ci/a", "ci/b", "ci/c", "ci/flaky", "flaky", "lint", "unit"} {
		s.repo.SetCheck(second, name, false, name+" broke")
	}
	for _, name := range []string{"ci/flaky", "flaky", "docs"} {
		s.repo.SetCheck(second, name, true, "")
	}
	var summaries []string
	for _, failure := range s.feedback(second).Failures {
		summaries = append(summaries, failure.Summary)
		equal(t, "the name", failure.Name+" broke", failure.Summary)
		equal(t, failure.Name+" has a page", strings.HasPrefix(failure.URL, f.Site()), true)
	}
	equal(t, "the failures", summaries, []string{"ci/a broke", "ci/b broke", "ci/c broke", "lint broke", "unit broke"})
}
