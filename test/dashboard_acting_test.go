package test

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"
)

// send makes a request as a form does, from a page of the given origin, and returns the last status.
func send(t *testing.T, method, address, origin string, form url.Values) int {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, address+"?"+form.Encode(), strings.NewReader(form.Encode()))
	equal(t, "the error in "+address, err, nil)
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if origin != "" {
		req.Header.Set("Origin", origin)
	}
	response, err := http.DefaultClient.Do(req)
	equal(t, "the error from "+address, err, nil)
	defer response.Body.Close()
	return response.StatusCode
}

var htmlTag = regexp.MustCompile(`<[^>]*>`)

func wordsOf(page string) string {
	return html.UnescapeString(strings.Join(strings.Fields(htmlTag.ReplaceAllString(page, " ")), " "))
}

func TestActingNeedsTheSecretAPostAndOurOrigin(t *testing.T) {
	t.Parallel()
	m := newSandbox(t).Project().Mission("m", "WP01")
	commit := m.HandIn("WP01").Git("rev-parse", "HEAD")
	site, earlier, readOnly := startDashboard(t, m.Repo), startDashboard(t, m.Repo), startDashboard(t, m.Repo, "--read-only")
	secret := strings.TrimPrefix(site.ActionURL, site.URL)
	approval := url.Values{"mission": {m.Slug}, "wp": {"WP01"}, "commit": {commit}}
	approve := site.ActionURL + "do/approve"

	equal(t, "the read-only one's second address", readOnly.ActionURL, "")
	for name, c := range map[string]struct{ method, address, origin string }{
		"no secret":              {http.MethodPost, site.URL + "/do/approve", site.URL},
		"a wrong secret":         {http.MethodPost, site.URL + "/act/x/do/approve", site.URL},
		"another start's secret": {http.MethodPost, earlier.URL + secret + "do/approve", earlier.URL},
		"read-only":              {http.MethodPost, readOnly.URL + secret + "do/approve", readOnly.URL},
		"a GET":                  {http.MethodGet, approve, site.URL},
		"a PUT":                  {http.MethodPut, approve, site.URL},
		"no origin":              {http.MethodPost, approve, ""},
		"a frame's origin":       {http.MethodPost, approve, "null"},
		"another port's origin":  {http.MethodPost, approve, earlier.URL},
	} {
		status := send(t, c.method, c.address, c.origin, approval)
		equal(t, "with "+name+", the kind of status", status/100, 4)
		equal(t, "with "+name+", the board", m.Board(), "for_review")
	}
	_, plain := fetch(t, http.MethodGet, site.URL+"/missions/"+m.Slug+"/work/WP01/diff")
	equal(t, "a form or the secret at the plain address", strings.Contains(plain, "/act/") || strings.Contains(plain, `method="post"`), false)

	send(t, http.MethodPost, approve, site.URL, approval)
	equal(t, "with all three, the board", m.Board(), "approved")
}

func TestActionsKeepTheCommandsRules(t *testing.T) {
	t.Parallel()
	r := newSandbox(t).Project()
	r.Commit(".kittify/config.yaml", "merge: {test_command: 'echo it is broken; test ! -e src/wp01/f'}\n")
	m := r.Mission("m", "WP01")
	lane := m.HandIn("WP01", "src/wp01/f", "one\n")
	lane.Commit("src/wp01/f", "two\n")
	lane.Must("move", "--to", "for_review", "--agent", "a1")
	first, second := lane.Git("rev-parse", "HEAD^"), lane.Git("rev-parse", "HEAD")
	site := startDashboard(t, r)
	for _, c := range []struct{ action, commit, said, board string }{
		{"approve", first, "APPROVAL_STALE", "for_review"},
		{"approve", "", "needs the commit", "for_review"},
		{"reject", second, "needs --note", "for_review"},
		{"approve", second, "done", "approved"},
		{"merge", "", "it is broken", "approved"},
	} {
		send(t, http.MethodPost, site.ActionURL+"do/"+c.action, site.URL, url.Values{"mission": {m.Slug}, "wp": {"WP01"}, "commit": {c.commit}})
		job := awaitJob(t, site)
		if !strings.Contains(job, c.said) {
			t.Errorf("%s of %.7s should say %q: %s", c.action, c.commit, c.said, job)
		}
		equal(t, "the board after "+c.action, m.Board(), c.board)
	}
}

// awaitJob returns what the first page says of an action, once that has ended.
func awaitJob(t *testing.T, site served) string {
	t.Helper()
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(50 * time.Millisecond) {
		_, page := fetch(t, http.MethodGet, site.ActionURL)
		if job, _, hasEnded := strings.Cut(wordsOf(page), "Dismiss"); hasEnded {
			return job
		}
	}
	t.Fatal("the action has not ended")
	return ""
}

func TestAStoppedMergeCanBeAbortedFromThePage(t *testing.T) {
	t.Parallel()
	m := newSandbox(t).Project().Mission("m", "WP01")
	m.Approve("WP01", "src/wp01/f", "lane\n")
	m.Commit("src/wp01/f", "target\n")
	site := startDashboard(t, m.Repo)
	for _, c := range []struct{ action, said, offered string }{
		{"merge", "MERGE_CONFLICT", "Resume the merge Abort the merge"},
		{"resume", "MERGE_CONFLICT", "Resume the merge Abort the merge"},
		{"abort", ": done", "!Resume the merge"},
	} {
		send(t, http.MethodPost, site.ActionURL+"do/"+c.action, site.URL, url.Values{"mission": {m.Slug}})
		awaitJob(t, site)
		requireWords(t, site.ActionURL, c.said, c.offered)
	}
}
