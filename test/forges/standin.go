package forges

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// largestPage is small, so that lists have several pages.
const largestPage = 2

// StandIn is a Forge that plays GitHub or GitLab, and can be made to misbehave.
// What is set on it holds for all of its repositories.
type StandIn struct {
	dialect dialect
	server  *httptest.Server
	routes  *http.ServeMux
	dir     string

	// mu is held for the whole of each call, and guards the repositories too.
	mu     sync.Mutex
	repos  []*standInRepo
	lastID int
	clock  time.Time

	expired      map[string]bool
	limitedCalls int
	limitLasts   time.Duration
	losesCreate  bool
	hidesChecks  bool
	redirect     string
	calls        []string
}

// dialect is what differs between the two.
type dialect struct {
	kind string
	// api is the path below which the API is.
	api string
	// home is the owner of new repositories.
	home string
	// requestRefs is where the requests' heads are kept.
	requestRefs  string
	unauthorized func(expired bool) reply
	rateLimited  func(header http.Header, lasts time.Duration) reply
	forbidden    reply
	notFound     reply
}

// reply is an answer in JSON.
type reply struct {
	status int
	body   any
}

func ok(body any) reply { return reply{status: http.StatusOK, body: body} }

func message(status int, words any) reply {
	return reply{status: status, body: object{"message": words}}
}

// call is a call of the API that concerns a repository.
type call struct {
	*http.Request
	// answerHeader goes with the reply.
	answerHeader http.Header
	user         string
	repo         *standInRepo
	// request is set if the path has a {number}.
	request *standInRequest
}

func startStandIn(t testing.TB, d dialect) *StandIn {
	s := &StandIn{dialect: d, routes: http.NewServeMux(), dir: t.TempDir(), expired: map[string]bool{}}
	s.routes.HandleFunc("/", s.serveGit)
	s.routes.HandleFunc(d.api+"/", func(w http.ResponseWriter, _ *http.Request) { write(w, d.notFound) })
	s.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer s.lock()()
		s.routes.ServeHTTP(w, r)
	}))
	t.Cleanup(s.server.Close)
	return s
}

func (s *StandIn) lock() (unlock func()) {
	s.mu.Lock()
	return s.mu.Unlock
}

// Kind is Forge.Kind.
func (s *StandIn) Kind() string { return s.dialect.kind }

// Site is Forge.Site.
func (s *StandIn) Site() string { return s.server.URL }

// RateLimit answers the next calls of the API with a rate limit that lasts so long.
func (s *StandIn) RateLimit(calls int, lasts time.Duration) {
	defer s.lock()()
	s.limitedCalls = calls
	s.limitLasts = lasts
}

// ExpireToken has the API refuse a user's token. Git still takes it, as it would a key for ssh.
func (s *StandIn) ExpireToken(user string) {
	defer s.lock()()
	s.expired[user] = true
}

// LoseNextCreate opens the next request that is asked for, and then hangs up without an answer.
func (s *StandIn) LoseNextCreate() {
	defer s.lock()()
	s.losesCreate = true
}

// HideChecks forbids every token to read checks and pipelines.
func (s *StandIn) HideChecks() {
	defer s.lock()()
	s.hidesChecks = true
}

// RedirectTo answers every call of the API with a redirect to the same path on another site.
func (s *StandIn) RedirectTo(site string) {
	defer s.lock()()
	s.redirect = site
}

// Calls returns the calls of the API so far, such as "POST /api/v3/repos/dev/app/pulls".
func (s *StandIn) Calls() []string {
	defer s.lock()()
	return append([]string(nil), s.calls...)
}

func (s *StandIn) nextID() int {
	s.lastID++
	return s.lastID
}

// now never gives one millisecond twice, so that events keep their order.
func (s *StandIn) now() time.Time {
	now := time.Now().UTC().Truncate(time.Millisecond)
	if !now.After(s.clock) {
		now = s.clock.Add(time.Millisecond)
	}
	s.clock = now
	return now
}

func tokenOf(user string) string { return "secret-of-" + user }

// userWith returns the owner of a token, or "".
func userWith(token string) string {
	for _, user := range users {
		if token == tokenOf(user) {
			return user
		}
	}
	return ""
}

// route adds an endpoint. Its pattern names a repository by {owner}/{name} or by {project}.
func (s *StandIn) route(method, pattern string, handle func(call) reply) {
	defer s.lock()()
	s.routes.HandleFunc(method+" "+s.dialect.api+pattern, func(w http.ResponseWriter, r *http.Request) {
		s.calls = append(s.calls, r.Method+" "+r.URL.RequestURI())
		if s.redirect != "" {
			http.Redirect(w, r, s.redirect+r.URL.RequestURI(), http.StatusTemporaryRedirect)
			return
		}
		answer := s.answer(call{Request: r, answerHeader: w.Header()}, handle)
		if answer.status == http.StatusCreated && s.losesCreate {
			s.losesCreate = false
			panic(http.ErrAbortHandler)
		}
		write(w, answer)
	})
}

func (s *StandIn) answer(c call, handle func(call) reply) reply {
	c.user = userWith(strings.TrimPrefix(c.Header.Get("Authorization"), "Bearer "))
	if c.user == "" || s.expired[c.user] {
		return s.dialect.unauthorized(s.expired[c.user])
	}
	if s.limitedCalls > 0 {
		s.limitedCalls--
		return s.dialect.rateLimited(c.answerHeader, s.limitLasts)
	}
	name := c.PathValue("project")
	if name == "" {
		name = c.PathValue("owner") + "/" + c.PathValue("name")
	}
	c.repo = s.repoNamed(name)
	if c.repo == nil {
		return s.dialect.notFound
	}
	if c.PathValue("number") != "" {
		number, _ := strconv.Atoi(c.PathValue("number"))
		if number < 1 || number > len(c.repo.requests) {
			return s.dialect.notFound
		}
		c.request = c.repo.requests[number-1]
	}
	return handle(c)
}

// aboutChecks marks an endpoint that HideChecks forbids.
func (s *StandIn) aboutChecks(handle func(call) reply) func(call) reply {
	return func(c call) reply {
		if s.hidesChecks {
			return s.dialect.forbidden
		}
		return handle(c)
	}
}

// repoNamed finds a repository by its path or its id, or returns nil.
func (s *StandIn) repoNamed(name string) *standInRepo {
	for _, repo := range s.repos {
		if strings.EqualFold(repo.Path(), name) || strconv.Itoa(repo.id) == name {
			return repo
		}
	}
	return nil
}

func write(w http.ResponseWriter, answer reply) {
	plain, isPlain := answer.body.(string)
	if isPlain {
		http.Error(w, plain, answer.status)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(answer.status)
	_ = json.NewEncoder(w).Encode(answer.body) // the caller may have gone
}

func (c call) query(name string) string { return c.URL.Query().Get(name) }

// page returns the page of a list that the call asks for, and sets the headers that lead to the next.
func (c call) page(list []object) []object {
	number, _ := strconv.Atoi(c.query("page"))
	number = max(number, 1)
	start := min((number-1)*largestPage, len(list))
	end := min(start+largestPage, len(list))
	if end < len(list) {
		query := c.URL.Query()
		query.Set("page", strconv.Itoa(number+1))
		c.answerHeader.Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, c.Host, c.URL.EscapedPath(), query.Encode()))
		if c.repo.server.Kind() == "gitlab" {
			c.answerHeader.Set("X-Next-Page", strconv.Itoa(number+1))
		}
	}
	return append([]object{}, list[start:end]...)
}

// orNull makes JSON's null of an empty text.
func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}
