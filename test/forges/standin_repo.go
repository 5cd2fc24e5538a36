package forges

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// standInRepo is a bare repository, and what a forge knows besides.
type standInRepo struct {
	t           testing.TB
	server      *StandIn
	id          int
	owner, name string
	writers     []string
	requests    []*standInRequest
	// checks has every run, oldest first.
	checks []check
}

type standInRequest struct {
	number       int
	author       string
	source       *standInRepo
	branch, base string
	title, body  string
	draft        bool
	state        string
	// versions and reviews are oldest first.
	versions []version
	reviews  []*review

	mergeStyle MergeStyle
	mergedAs   string
	mergedAt   time.Time
}

// version is a head that a request has had.
type version struct {
	id     int
	commit string
	at     time.Time
}

// verdict is spelled as on GitHub.
type verdict string

const (
	approved         verdict = "APPROVED"
	changesRequested verdict = "CHANGES_REQUESTED"
	noVerdict        verdict = "COMMENTED"
)

type review struct {
	id        int
	by        string
	at        time.Time
	commit    string
	verdict   verdict
	dismissed bool
	body      string
	comments  []Comment
}

type check struct {
	id            int
	commit        string
	name, summary string
	passed        bool
}

func (request *standInRequest) head() string {
	return request.versions[len(request.versions)-1].commit
}

// lastVerdict returns nil if a user has given none.
func (request *standInRequest) lastVerdict(user string) *review {
	for _, given := range slices.Backward(request.reviews) {
		if given.by == user && given.verdict != noVerdict {
			return given
		}
	}
	return nil
}

// NewRepo is Forge.NewRepo.
func (s *StandIn) NewRepo(t testing.TB, name string) Repo {
	t.Helper()
	defer s.lock()()
	return s.addRepo(t, s.dialect.home, name, Dev, Ann, Bob)
}

func (s *StandIn) addRepo(t testing.TB, owner, name string, writers ...string) *standInRepo {
	t.Helper()
	r := &standInRepo{t: t, server: s, id: s.nextID(), owner: owner, name: name, writers: writers}
	if s.repoNamed(r.Path()) != nil {
		t.Fatalf("%s exists already", r.Path())
	}
	must(t, os.MkdirAll(filepath.Join(r.dir(), "hooks"), 0o777))
	r.git("init", "--quiet", "--bare", "--template=", "--initial-branch=main")
	r.git("config", "receive.hideRefs", s.dialect.requestRefs)
	s.repos = append(s.repos, r)
	return r
}

func (r *standInRepo) isWriter(user string) bool { return slices.Contains(r.writers, user) }

func (r *standInRepo) Path() string { return r.owner + "/" + r.name }

func (r *standInRepo) webURL() string { return r.server.Site() + "/" + r.Path() }

func (r *standInRepo) URL(user string) string {
	return cloneURL(r.server.Site(), r.Path(), user, tokenOf(user))
}

func (r *standInRepo) Token(user string) string { return tokenOf(user) }

func (r *standInRepo) Protect(branch string) {
	r.t.Helper()
	defer r.server.lock()()
	r.git("config", "--add", "forge.protected", "refs/heads/"+branch)
	must(r.t, os.WriteFile(filepath.Join(r.dir(), "hooks", "update"), []byte(protectionHook), 0o777))
}

func (r *standInRepo) Fork(user string) Repo {
	r.t.Helper()
	defer r.server.lock()()
	fork := r.server.addRepo(r.t, user, r.name, user)
	fork.git("fetch", "--quiet", r.dir(), "refs/heads/*:refs/heads/*")
	return fork
}

func (r *standInRepo) request(number int) *standInRequest {
	r.t.Helper()
	if number < 1 || number > len(r.requests) {
		r.t.Fatalf("%s has no request %d", r.Path(), number)
	}
	return r.requests[number-1]
}

func (r *standInRepo) openRequest(number int) *standInRequest {
	r.t.Helper()
	request := r.request(number)
	if request.state != open {
		r.t.Fatalf("request %d is %s", number, request.state)
	}
	return request
}

// twinOf returns another open request between the same two branches, or nil. A different base makes no twin.
func (r *standInRepo) twinOf(request *standInRequest) *standInRequest {
	for _, other := range r.requests {
		hasSameBranches := other.source == request.source && other.branch == request.branch && other.base == request.base
		if other != request && other.state == open && hasSameBranches {
			return other
		}
	}
	return nil
}

func (r *standInRepo) addRequest(request *standInRequest) {
	request.number = len(r.requests) + 1
	r.requests = append(r.requests, request)
	r.reopen(request)
}

func (r *standInRepo) reopen(request *standInRequest) {
	request.state = open
	r.follow(request)
}

func (r *standInRepo) addReview(number int, given *review) {
	r.t.Helper()
	defer r.server.lock()()
	request := r.openRequest(number)
	isRefused := r.server.Kind() == "gitlab" && given.verdict != noVerdict && !r.isWriter(given.by)
	if isRefused {
		return
	}
	given.id = r.server.nextID()
	given.at = r.server.now()
	given.commit = request.head()
	request.reviews = append(request.reviews, given)
}

func (r *standInRepo) Approve(number int, user string) {
	r.t.Helper()
	r.addReview(number, &review{by: user, verdict: approved})
}

func (r *standInRepo) RequestChanges(number int, user, body string, comments ...Comment) {
	r.t.Helper()
	r.addReview(number, &review{by: user, verdict: changesRequested, body: body, comments: comments})
}

func (r *standInRepo) Remark(number int, user, body string) {
	r.t.Helper()
	r.addReview(number, &review{by: user, verdict: noVerdict, body: body})
}

func (r *standInRepo) Dismiss(number int, user string) {
	r.t.Helper()
	defer r.server.lock()()
	given := r.request(number).lastVerdict(user)
	if given == nil {
		r.t.Fatalf("%s has given no verdict on request %d", user, number)
		return
	}
	given.dismissed = true
}

func (r *standInRepo) SetCheck(commit, name string, passed bool, summary string) {
	defer r.server.lock()()
	r.checks = append(r.checks, check{id: r.server.nextID(), commit: commit, name: name, summary: summary, passed: passed})
}

// latestChecks returns the last run of each check on a commit.
func (r *standInRepo) latestChecks(commit string) []check {
	var latest []check
	for _, run := range r.checks {
		if run.commit == commit {
			latest = slices.DeleteFunc(latest, func(earlier check) bool { return earlier.name == run.name })
			latest = append(latest, run)
		}
	}
	return latest
}

func (r *standInRepo) Close(number int) {
	r.t.Helper()
	defer r.server.lock()()
	r.openRequest(number).state = closed
}

func (r *standInRepo) EditBody(number int, body string) {
	r.t.Helper()
	defer r.server.lock()()
	r.request(number).body = body
}

func (r *standInRepo) Requests() []Request {
	defer r.server.lock()()
	var requests []Request
	for _, request := range r.requests {
		requests = append(requests, Request{
			Number: request.number,
			Branch: request.branch,
			Base:   request.base,
			Title:  request.title,
			Body:   request.body,
			State:  request.state,
			Draft:  request.draft,
			Head:   request.head(),
		})
	}
	return requests
}
