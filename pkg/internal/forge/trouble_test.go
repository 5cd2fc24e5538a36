package forge_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
	"github.com/git-kitty/git-kitty/test/forges"
)

// onEachStandIn plays a story on a server of its own, whose repository has the branch "work".
func onEachStandIn(t *testing.T, play func(*story, *forges.StandIn)) {
	t.Parallel()
	starts := map[string]func(testing.TB) *forges.StandIn{"github": forges.StartGitHub, "gitlab": forges.StartGitLab}
	for kind, start := range starts {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			server := start(t)
			play(newStory(t, server, "work"), server)
		})
	}
}

func countCalls(server *forges.StandIn, part string) int {
	count := 0
	for _, call := range server.Calls() {
		if strings.Contains(call, part) {
			count++
		}
	}
	return count
}

func TestConnectingCallsNobody(t *testing.T) {
	onEachStandIn(t, func(s *story, server *forges.StandIn) {
		equal(s, "the calls", server.Calls(), nil)
	})
}

func TestRequestOnALaterPageIsFound(t *testing.T) {
	onEachStandIn(t, func(s *story, server *forges.StandIn) {
		s.open("work")
		s.repo.Close(1)
		for number := 2; number <= 3; number++ {
			s.open("work")
			s.repo.Close(number)
		}
		s.must(s.session.Update(1, forge.Edit{Reopen: true}))
		equal(s, "the open one", s.open("work").Number, 1)

		for range 4 {
			s.repo.Remark(1, forges.Bob, "Hm")
		}
		s.repo.Approve(1, forges.Bob)
		equal(s, "the verdict after many remarks", verdicts(s.feedback("")), []string{"bob approves " + s.tip("work")})
		equal(s, "calls for a third page", countCalls(server, "page=3"), 1)
	})
}

func TestShortRateLimitIsWaitedOut(t *testing.T) {
	onEachStandIn(t, func(s *story, server *forges.StandIn) {
		server.RateLimit(2, time.Second)
		start := time.Now()
		equal(s, "the request", s.open("work").Number, 1)
		equal(s, "it waited", time.Since(start) >= 2*time.Second, true)
	})
}

func TestLongRateLimitSaysHowLong(t *testing.T) {
	onEachStandIn(t, func(s *story, server *forges.StandIn) {
		server.RateLimit(1, 30*time.Minute+30*time.Second)
		_, err := s.session.Create(proposal("work"))
		failsWith(s, err, fault.ForgeRateLimited, "for 30m", "until ")
		equal(s, "the calls", len(server.Calls()), 1)
		equal(s, "the request once the limit is over", s.open("work").Number, 1)
	})
}

func TestExpiredTokenIsNamed(t *testing.T) {
	onEachStandIn(t, func(s *story, server *forges.StandIn) {
		server.ExpireToken(forges.Dev)
		_, err := s.session.Create(proposal("work"))
		failsWith(s, err, fault.ForgeTokenRefused, "the remote's URL", "401")
		equal(s, "the calls", len(server.Calls()), 1)
	})
}

func TestLostAnswerOpensNoSecondRequest(t *testing.T) {
	onEachStandIn(t, func(s *story, server *forges.StandIn) {
		server.LoseNextCreate()
		equal(s, "the request", s.open("work").Number, 1)
		equal(s, "the writes", countCalls(server, "POST"), 1)
		calls := server.Calls()
		equal(s, "it looked again", strings.HasPrefix(calls[len(calls)-1], "GET"), true)
	})
}

func TestTwoAtOnceOpenOneRequest(t *testing.T) {
	onEachStandIn(t, func(s *story, _ *forges.StandIn) {
		other := s.connect(s.repo.URL(forges.Ann), s.repo.URL(forges.Ann))
		failed := make(chan error, 1)
		go func() {
			_, err := other.Create(proposal("work"))
			failed <- err
		}()
		s.open("work")
		s.ok(<-failed)
		equal(s, "the requests", len(s.repo.Requests()), 1)
	})
}

func TestRefusalHasTheForgesWords(t *testing.T) {
	onEachStandIn(t, func(s *story, server *forges.StandIn) {
		words := map[string]string{"github": "Validation Failed: code invalid, field head", "gitlab": "source_branch does not exist"}
		_, err := s.session.Create(proposal("unpushed"))
		failsWith(s, err, fault.ForgeRefused, words[server.Kind()])
	})
}

func TestRedirectTakesNothingToAnotherServer(t *testing.T) {
	onEachStandIn(t, func(s *story, server *forges.StandIn) {
		var arrived atomic.Int32
		other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { arrived.Add(1) }))
		defer other.Close()
		server.RedirectTo(other.URL)
		_, err := s.session.Find("work")
		failsWith(s, err, fault.ForgeRefused, other.URL)
		equal(s, "calls that arrived", arrived.Load(), 0)
	})
}

func TestHiddenChecksLoseNoReviews(t *testing.T) {
	onEachStandIn(t, func(s *story, server *forges.StandIn) {
		head := s.open("work").Head
		s.repo.Approve(1, forges.Ann)
		s.repo.SetCheck(head, "unit", false, "broke")
		server.HideChecks()
		feedback := s.feedback(head)
		equal(s, "the verdicts", verdicts(feedback), []string{"ann approves " + head})
		equal(s, "the failures", feedback.Failures, nil)
	})
}

func TestGitHubsAnnotationsAreComments(t *testing.T) {
	t.Parallel()
	s := newStory(t, forges.StartGitHub(t), "work")
	head := s.open("work").Head
	s.repo.SetCheck(head, "lint", false, "Too long")
	equal(t, "the comments", s.feedback(head).Failures[0].Comments, []forge.Comment{{Path: "README.md", Line: 1, Body: "Too long"}})
}

func TestGitLabsJobMayBeAllowedToFail(t *testing.T) {
	t.Parallel()
	s := newStory(t, forges.StartGitLab(t), "work")
	head := s.open("work").Head
	s.repo.SetCheck(head, "optional?", false, "script_failure")
	equal(t, "the failures", s.feedback(head).Failures, nil)
}
