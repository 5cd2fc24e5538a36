package hosts

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/forge"
)

func TestRateLimitsAreReadAsDocumented(t *testing.T) {
	now := time.Unix(1000, 0)
	rows := []struct {
		status  int
		headers []string
		body    string
		// want is 0 for an answer that is no rate limit.
		want time.Duration
	}{
		{status: 403, headers: []string{"X-RateLimit-Remaining=0", "X-RateLimit-Reset=1030"}, want: 30 * time.Second},
		{status: 403, headers: []string{"X-RateLimit-Remaining=0", "X-RateLimit-Reset=30", "Date=Thu, 01 Jan 1970 00:00:10 GMT"}, want: 20 * time.Second},
		{status: 403, headers: []string{"X-RateLimit-Remaining=0", "X-RateLimit-Reset=900"}, want: time.Second},
		{status: 403, headers: []string{"Retry-After=7", "X-RateLimit-Remaining=9", "X-RateLimit-Reset=4000"}, want: 7 * time.Second},
		{status: 403, headers: []string{"X-RateLimit-Remaining=9", "X-RateLimit-Reset=4000"}, body: `{"message": "a secondary rate limit"}`, want: time.Minute},
		{status: 403, headers: []string{"X-RateLimit-Remaining=9"}, body: `{"message": "Forbidden"}`},
		{status: 429, headers: []string{"RateLimit-Remaining=0", "RateLimit-Reset=1005"}, want: 5 * time.Second},
		{status: 429, headers: []string{"Retry-After=Thu, 01 Jan 1970 00:17:00 GMT"}, want: 20 * time.Second},
		{status: 503, headers: []string{"Retry-After=1"}},
	}
	for _, row := range rows {
		response := &http.Response{StatusCode: row.status, Header: http.Header{}}
		for _, header := range row.headers {
			name, value, _ := strings.Cut(header, "=")
			response.Header.Set(name, value)
		}
		got, isLimited := rateLimit(response, []byte(row.body), now)
		if got != row.want || isLimited != (row.want != 0) {
			t.Errorf("%d %v: got %s, want %s", row.status, row.headers, got, row.want)
		}
	}
}

func TestGitHubsOwnHostsHaveTheirOwnAPIAndVariables(t *testing.T) {
	apis := map[string]string{"github.com": "https://api.github.com/", "acme.ghe.com": "https://api.acme.ghe.com/"}
	for host, want := range apis {
		got := gitHubAPI("https://" + host)
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		variables := usualVariables(forge.GitHub, host)
		if !slices.Equal(variables, []string{"GH_TOKEN", "GITHUB_TOKEN"}) {
			t.Errorf("%s takes %v", host, variables)
		}
	}
}

// testClient returns a client for a server, and that server's address.
func testClient(t *testing.T, handle http.HandlerFunc) (*http.Client, string) {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	client, err := newHTTPClient(t.Context(), server.URL, server.URL, token{secret: "secret"})
	if err != nil {
		t.Fatal(err)
	}
	return client, server.URL
}

func TestAnswerThatStallsTimesOut(t *testing.T) {
	client, site := testClient(t, func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	client.Transport.(*transport).timeout = 50 * time.Millisecond
	_, err := client.Get(site)
	if !fault.Is(err, fault.ForgeUnreachable) {
		t.Errorf("got %v", err)
	}
}

func TestRedirectsStayOnTheOriginAndKeepTheirMethod(t *testing.T) {
	client, site := testClient(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/here", http.StatusMovedPermanently)
		case "/other-scheme":
			http.Redirect(w, r, "https://"+r.Host+"/here", http.StatusMovedPermanently)
		}
	})
	_, err := client.Get(site + "/moved")
	if err != nil {
		t.Errorf("a read: %v", err)
	}
	_, err = client.Post(site+"/moved", "application/json", strings.NewReader("{}"))
	if !fault.Is(err, fault.ForgeRefused) {
		t.Errorf("a write: %v", err)
	}
	_, err = client.Get(site + "/other-scheme")
	if !fault.Is(err, fault.ForgeRefused) {
		t.Errorf("another scheme: %v", err)
	}
}

func TestGitLabsMergeCommitComesBeforeItsSquashedOne(t *testing.T) {
	found := &gitlab.BasicMergeRequest{State: "merged", SHA: "head", SquashCommitSHA: "squashed", MergeCommitSHA: "merge"}
	got := gitLabRequest(found).MergeCommit
	if got != "merge" {
		t.Errorf("got %s", got)
	}
}

func TestGitLabsPipelineOfATrialMergeCountsForItsCommit(t *testing.T) {
	answers := map[string]string{
		"/api/v4/projects/o/r/merge_requests/1/pipelines": `[
			{"id": 9, "project_id": 5, "sha": "later", "ref": "work", "status": "success"},
			{"id": 8, "project_id": 5, "sha": "trial", "ref": "refs/merge-requests/1/merge", "status": "failed", "web_url": "page"},
			{"id": 7, "project_id": 5, "sha": "head", "ref": "work", "status": "success"}]`,
		"/api/v4/projects/5/repository/commits/trial": `{"parent_ids": ["base", "head"]}`,
		"/api/v4/projects/5/pipelines/8/jobs":         `[]`,
	}
	_, site := testClient(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, answers[r.URL.Path]) })
	lab, err := newGitLab(t.Context(), forge.Place{Site: site, Repo: "o/r"}, token{secret: "secret"})
	if err != nil {
		t.Fatal(err)
	}
	failures, err := lab.failures(1, "head")
	if err != nil || len(failures) != 1 || failures[0].URL != "page" {
		t.Errorf("got %v, %v", failures, err)
	}
}
