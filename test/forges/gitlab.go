package forges

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
)

const gitLabDraft = "Draft: "

// StartGitLab starts a stand-in for GitLab. Each check is a job, in one pipeline for each commit.
// A job whose name ends in a question mark is allowed to fail.
func StartGitLab(t testing.TB) *StandIn {
	s := startStandIn(t, dialect{
		kind:         "gitlab",
		api:          "/api/v4",
		home:         "acme/tools",
		requestRefs:  "refs/merge-requests",
		unauthorized: gitLabUnauthorized,
		rateLimited:  gitLabRateLimit,
		forbidden:    message(http.StatusForbidden, "403 Forbidden"),
		notFound:     message(http.StatusNotFound, "404 Not found"),
	})
	const project = "/projects/{project}"
	const request = project + "/merge_requests/{number}"
	s.route(http.MethodGet, project, func(c call) reply { return ok(object{"id": c.repo.id, "path_with_namespace": c.repo.Path()}) })
	s.route(http.MethodGet, project+"/merge_requests", gitLabList)
	s.route(http.MethodPost, project+"/merge_requests", gitLabCreate)
	s.route(http.MethodGet, request, func(c call) reply { return ok(gitLabRequest(c.repo, c.request)) })
	s.route(http.MethodPut, request, gitLabUpdate)
	s.route(http.MethodGet, request+"/approvals", gitLabApprovals)
	s.route(http.MethodGet, request+"/reviewers", gitLabReviewers)
	s.route(http.MethodGet, request+"/notes", gitLabNotes)
	s.route(http.MethodGet, request+"/versions", gitLabVersions)
	s.route(http.MethodGet, request+"/pipelines", s.aboutChecks(gitLabPipelines))
	s.route(http.MethodGet, project+"/pipelines/{pipeline}/jobs", s.aboutChecks(gitLabJobs))
	return s
}

func gitLabUnauthorized(expired bool) reply {
	if expired {
		body := object{"error": "invalid_token", "error_description": "Token is expired. You can either do re-authorization or token refresh."}
		return reply{status: http.StatusUnauthorized, body: body}
	}
	return message(http.StatusUnauthorized, "401 Unauthorized")
}

func gitLabRateLimit(header http.Header, lasts time.Duration) reply {
	header.Set("RateLimit-Limit", "60")
	header.Set("RateLimit-Remaining", "0")
	header.Set("RateLimit-Reset", fmt.Sprint(time.Now().Add(lasts).Unix()))
	header.Set("Retry-After", fmt.Sprint(int(lasts.Seconds())))
	return reply{status: http.StatusTooManyRequests, body: "Retry later"}
}

func gitLabUser(name string) object {
	return object{"id": slices.Index(users, name) + 1, "username": name}
}

func gitLabRequest(r *standInRepo, request *standInRequest) object {
	found := object{
		"id":                1000*r.id + request.number,
		"iid":               request.number,
		"web_url":           fmt.Sprintf("%s/-/merge_requests/%d", r.webURL(), request.number),
		"state":             request.state,
		"title":             request.title,
		"description":       orNull(request.body),
		"draft":             request.draft,
		"author":            gitLabUser(request.author),
		"source_branch":     request.branch,
		"target_branch":     request.base,
		"source_project_id": request.source.id,
		"target_project_id": r.id,
		"sha":               request.head(),
		"merge_commit_sha":  nil,
		"squash_commit_sha": nil,
		"merge_user":        nil,
	}
	if request.draft {
		found["title"] = gitLabDraft + request.title
	}
	switch request.state {
	case open:
		found["state"] = "opened"
	case merged:
		found["merge_user"] = gitLabUser(Ann)
	}
	switch request.mergeStyle {
	case MergeCommit:
		found["merge_commit_sha"] = request.mergedAs
	case Squash:
		found["squash_commit_sha"] = request.mergedAs
	}
	return found
}

func gitLabList(c call) reply {
	state := cmp.Or(c.query("state"), "all")
	var list []object
	for _, request := range slices.Backward(c.repo.requests) {
		found := gitLabRequest(c.repo, request)
		hasState := state == "all" || found["state"] == state
		hasBranch := c.query("source_branch") == "" || c.query("source_branch") == request.branch
		if hasState && hasBranch {
			list = append(list, found)
		}
	}
	return ok(c.page(list))
}

// gitLabForm is the body of a call that opens or changes a request.
type gitLabForm struct {
	Title         string  `json:"title"`
	Description   *string `json:"description"`
	SourceBranch  string  `json:"source_branch"`
	TargetBranch  string  `json:"target_branch"`
	TargetProject int     `json:"target_project_id"`
	StateEvent    string  `json:"state_event"`
}

func gitLabTwin(twin *standInRequest) reply {
	return message(http.StatusConflict, []string{fmt.Sprintf("Another open merge request already exists for this source branch: !%d", twin.number)})
}

// gitLabCreate is called on the project that has the branch.
func gitLabCreate(c call) reply {
	var form gitLabForm
	err := json.NewDecoder(c.Body).Decode(&form)
	if err != nil || form.Title == "" {
		return reply{status: http.StatusBadRequest, body: object{"error": "title is missing"}}
	}
	target := c.repo.server.repoNamed(fmt.Sprint(cmp.Or(form.TargetProject, c.repo.id)))
	if target == nil {
		return c.repo.server.dialect.notFound
	}
	request := &standInRequest{author: c.user, source: c.repo, branch: form.SourceBranch, base: form.TargetBranch}
	request.title, request.draft = strings.CutPrefix(form.Title, gitLabDraft)
	if form.Description != nil {
		request.body = *form.Description
	}
	twin := target.twinOf(request)
	switch {
	case !c.repo.isWriter(c.user):
		return c.repo.server.dialect.forbidden
	case c.repo.tip(request.branch) == "":
		return message(http.StatusBadRequest, object{"source_branch": []string{"does not exist"}})
	case target.tip(request.base) == "":
		return message(http.StatusBadRequest, object{"target_branch": []string{"does not exist"}})
	case twin != nil:
		return gitLabTwin(twin)
	}
	target.addRequest(request)
	return reply{status: http.StatusCreated, body: gitLabRequest(target, request)}
}

func gitLabUpdate(c call) reply {
	var form gitLabForm
	err := json.NewDecoder(c.Body).Decode(&form)
	if err != nil || form == (gitLabForm{}) {
		return reply{status: http.StatusBadRequest, body: object{"error": "at least one parameter must be provided"}}
	}
	request := c.request
	reopens := form.StateEvent == "reopen" && request.state == closed
	twin := c.repo.twinOf(request)
	switch {
	case c.user != request.author && !c.repo.isWriter(c.user):
		return c.repo.server.dialect.forbidden
	case reopens && twin != nil:
		return gitLabTwin(twin)
	case reopens && !c.repo.hasBranchesOf(request):
		return message(http.StatusBadRequest, object{"source_branch": []string{"does not exist"}})
	}
	if reopens {
		c.repo.reopen(request)
	}
	request.base = cmp.Or(form.TargetBranch, request.base)
	if form.Description != nil {
		request.body = *form.Description
	}
	return ok(gitLabRequest(c.repo, request))
}
