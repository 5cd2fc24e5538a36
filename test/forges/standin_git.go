package forges

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// protectionHook refuses pushes to the branches that the repository's configuration lists.
const protectionHook = `#!/bin/sh
if git config --get-all forge.protected | grep -qxF "$1"; then
	echo "$1 is a protected branch: changes must be made through a pull request" >&2
	exit 1
fi
`

func (s *StandIn) gitEnvironment() []string {
	return []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + s.dir, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=" + Ann, "GIT_AUTHOR_EMAIL=ann@example.com",
		"GIT_COMMITTER_NAME=forge", "GIT_COMMITTER_EMAIL=forge@example.com",
	}
}

// tryGit runs git in a folder, and returns its trimmed output.
func (s *StandIn) tryGit(dir string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("git", args...)
	cmd.Dir = dir
	cmd.Env = s.gitEnvironment()
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %q: %w\n%s%s", args, err, output, &stderr)
	}
	return strings.TrimSpace(string(output)), nil
}

// serveGit lets anybody fetch, and those with write access push.
func (s *StandIn) serveGit(w http.ResponseWriter, r *http.Request) {
	path, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), ".git/")
	repo := s.repoNamed(path)
	if repo == nil {
		http.NotFound(w, r)
		return
	}
	_, password, _ := r.BasicAuth()
	user := userWith(password)
	isPush := strings.HasSuffix(r.URL.RequestURI(), "git-receive-pack")
	if isPush && user == "" {
		w.Header().Set("WWW-Authenticate", `Basic realm="forge"`)
		http.Error(w, "Authentication failed", http.StatusUnauthorized)
		return
	}
	if isPush && !repo.isWriter(user) {
		http.Error(w, "You are not allowed to push code to this project", http.StatusForbidden)
		return
	}

	// The answer is held back until the requests have followed a push.
	answer, err := s.runBackend(r, user)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	if isPush && r.Method == http.MethodPost {
		s.followBranches(repo)
	}
	maps.Copy(w.Header(), answer.Header())
	w.WriteHeader(answer.Code)
	_, _ = answer.Body.WriteTo(w) // the caller may have gone
}

func (s *StandIn) runBackend(r *http.Request, user string) (*httptest.ResponseRecorder, error) {
	program, err := exec.LookPath("git")
	if err != nil {
		return nil, err
	}
	// CGI takes no body in chunks, which is how git sends a large one.
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	whole := r.Clone(r.Context())
	whole.Body = io.NopCloser(bytes.NewReader(body))
	whole.ContentLength = int64(len(body))
	whole.TransferEncoding = nil

	backend := cgi.Handler{
		Path: program,
		Args: []string{"http-backend"},
		Dir:  s.dir,
		Env:  append(s.gitEnvironment(), "GIT_PROJECT_ROOT="+s.dir, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER="+user),
	}
	answer := httptest.NewRecorder()
	backend.ServeHTTP(answer, whole)
	return answer, nil
}

// followBranches brings the open requests up to date with a repository that has changed.
// One whose branch or base has gone is closed.
func (s *StandIn) followBranches(changed *standInRepo) {
	for _, repo := range s.repos {
		for _, request := range repo.requests {
			isConcerned := request.source == changed || repo == changed
			if request.state != open || !isConcerned {
				continue
			}
			if repo.hasBranchesOf(request) {
				repo.follow(request)
			} else {
				request.state = closed
			}
		}
	}
}

func (r *standInRepo) dir() string { return filepath.Join(r.server.dir, r.Path()+".git") }

func (r *standInRepo) git(args ...string) {
	r.t.Helper()
	r.gitIn(r.dir(), args...)
}

func (r *standInRepo) gitIn(dir string, args ...string) string {
	r.t.Helper()
	output, err := r.server.tryGit(dir, args...)
	must(r.t, err)
	return output
}

// tip returns "" for a branch that is not there.
func (r *standInRepo) tip(branch string) string {
	commit, _ := r.server.tryGit(r.dir(), "rev-parse", "--verify", "--quiet", "refs/heads/"+branch)
	return commit
}

func (r *standInRepo) hasBranchesOf(request *standInRequest) bool {
	return request.source.tip(request.branch) != "" && r.tip(request.base) != ""
}

// hasAllOf reports whether a branch of this repository contains a commit.
func (r *standInRepo) hasAllOf(branch, commit string) bool {
	_, err := r.server.tryGit(r.dir(), "merge-base", "--is-ancestor", commit, "refs/heads/"+branch)
	return err == nil
}

// follow makes the tip of a request's branch its head.
func (r *standInRepo) follow(request *standInRequest) {
	tip := request.source.tip(request.branch)
	if len(request.versions) > 0 && request.head() == tip {
		return
	}
	ref := fmt.Sprintf("%s/%d/head", r.server.dialect.requestRefs, request.number)
	_, err := r.server.tryGit(r.dir(), "fetch", "--quiet", request.source.dir(), "+refs/heads/"+request.branch+":"+ref)
	if err != nil {
		r.t.Error(err) // this may be the server's goroutine, which cannot stop the test
	}
	request.versions = append(request.versions, version{id: r.server.nextID(), commit: tip, at: r.server.now()})
}

// checkOut returns a new clone that is at a commit.
func (r *standInRepo) checkOut(commit string) string {
	r.t.Helper()
	dir := filepath.Join(r.server.dir, fmt.Sprint("work-", r.server.nextID()))
	r.git("clone", "--quiet", "--shared", "--no-checkout", ".", dir)
	r.gitIn(dir, "checkout", "--quiet", "--detach", commit)
	return dir
}

// takeHead moves a branch to a clone's HEAD, protected or not.
func (r *standInRepo) takeHead(clone, branch string) {
	r.t.Helper()
	r.git("fetch", "--quiet", clone, "+HEAD:refs/heads/"+branch)
	r.server.followBranches(r)
}

func (r *standInRepo) UpdateBranch(number int) {
	r.t.Helper()
	defer r.server.lock()()
	request := r.openRequest(number)
	clone := r.checkOut(request.head())
	r.gitIn(clone, "merge", "--quiet", "--no-ff", "-m", fmt.Sprintf("Merge branch '%s' into %s", request.base, request.branch), r.tip(request.base))
	request.source.takeHead(clone, request.branch)
}

// Merge plays a GitLab project that fast-forwards, unless the style is MergeCommit.
func (r *standInRepo) Merge(number int, style MergeStyle, deleteBranch bool) {
	r.t.Helper()
	defer r.server.lock()()
	request := r.openRequest(number)
	base := r.tip(request.base)
	clone := r.checkOut(base)
	switch {
	case style == MergeCommit:
		r.gitIn(clone, "merge", "--quiet", "--no-ff", "-m", fmt.Sprintf("Merge pull request #%d from %s", number, request.branch), request.head())
	case style == Squash:
		r.gitIn(clone, "merge", "--quiet", "--squash", request.head())
		r.gitIn(clone, "commit", "--quiet", "--allow-empty", "-m", fmt.Sprintf("%s (#%d)", request.title, number))
	case style == Rebase && r.server.Kind() == "github":
		// GitHub makes new commits even where it could fast-forward.
		r.gitIn(clone, "rebase", "--quiet", "--force-rebase", base, request.head())
	case style == Rebase:
		// GitLab rebases the branch itself.
		r.gitIn(clone, "rebase", "--quiet", base, request.head())
		request.source.takeHead(clone, request.branch)
	default:
		r.t.Fatalf("%q is no way to merge", style)
	}
	request.state = merged
	request.mergeStyle = style
	request.mergedAs = r.gitIn(clone, "rev-parse", "HEAD")
	request.mergedAt = r.server.now()
	r.takeHead(clone, request.base)
	if deleteBranch {
		r.deleteMergedBranch(request)
	}
}

func (r *standInRepo) deleteMergedBranch(request *standInRequest) {
	r.t.Helper()
	for _, other := range r.requests {
		isStackedOnIt := request.source == r && other.base == request.branch
		if other.state == open && isStackedOnIt {
			other.base = request.base
		}
	}
	request.source.git("update-ref", "-d", "refs/heads/"+request.branch)
	r.server.followBranches(request.source)
}
