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

// trialMerge stands for the commit that GitHub names as merge_commit_sha before any merge.
const trialMerge = "7e577e577e577e577e577e577e577e577e577e57"

// StartGitHub starts a stand-in for a GitHub Enterprise Server. A check whose name has a slash,
// such as ci/build, is a commit status there. Any other is a check run, which has one annotation if it fails.
func StartGitHub(t testing.TB) *StandIn {
	s := startStandIn(t, dialect{
		kind:         "github",
		api:          "/api/v3",
		home:         Dev,
		requestRefs:  "refs/pull",
		unauthorized: func(bool) reply { return message(http.StatusUnauthorized, "Bad credentials") },
		rateLimited:  gitHubRateLimit,
		forbidden:    message(http.StatusForbidden, "Resource not accessible by personal access token"),
		notFound:     message(http.StatusNotFound, "Not Found"),
	})
	const repo = "/repos/{owner}/{name}"
	s.route(http.MethodGet, repo, func(c call) reply { return ok(gitHubRepo(c.repo)) })
	s.route(http.MethodGet, repo+"/pulls", gitHubList)
	s.route(http.MethodPost, repo+"/pulls", gitHubCreate)
	s.route(http.MethodGet, repo+"/pulls/{number}", func(c call) reply { return ok(gitHubPull(c.repo, c.request)) })
	s.route(http.MethodPatch, repo+"/pulls/{number}", gitHubUpdate)
	s.route(http.MethodGet, repo+"/pulls/{number}/reviews", gitHubReviews)
	s.route(http.MethodGet, repo+"/pulls/{number}/comments", gitHubComments)
	s.route(http.MethodGet, repo+"/collaborators/{user}/permission", gitHubPermission)
	s.route(http.MethodGet, repo+"/commits/{commit}/status", s.aboutChecks(gitHubStatuses))
	s.route(http.MethodGet, repo+"/commits/{commit}/check-runs", s.aboutChecks(gitHubCheckRuns))
	s.route(http.MethodGet, repo+"/check-runs/{run}/annotations", s.aboutChecks(gitHubAnnotations))
	return s
}

func gitHubRateLimit(header http.Header, lasts time.Duration) reply {
	header.Set("X-RateLimit-Limit", "5000")
	header.Set("X-RateLimit-Remaining", "0")
	header.Set("X-RateLimit-Reset", fmt.Sprint(time.Now().Add(lasts).Unix()))
	return message(http.StatusForbidden, "API rate limit exceeded for user ID 1.")
}

func gitHubInvalid(problem object) reply {
	problem["resource"] = "PullRequest"
	return reply{status: http.StatusUnprocessableEntity, body: object{"message": "Validation Failed", "errors": []object{problem}}}
}

func gitHubRefusal(format string, args ...any) reply {
	return gitHubInvalid(object{"code": "custom", "message": fmt.Sprintf(format, args...)})
}

func gitHubRepo(r *standInRepo) object {
	return object{"id": r.id, "name": r.name, "full_name": r.Path(), "owner": object{"login": r.owner}}
}

// gitHubListed is a request as a list has it.
func gitHubListed(r *standInRepo, request *standInRequest) object {
	pull := object{
		"number":           request.number,
		"html_url":         fmt.Sprintf("%s/pull/%d", r.webURL(), request.number),
		"state":            request.state,
		"draft":            request.draft,
		"title":            request.title,
		"body":             orNull(request.body),
		"user":             object{"login": request.author},
		"head":             object{"ref": request.branch, "sha": request.head(), "repo": gitHubRepo(request.source)},
		"base":             object{"ref": request.base, "repo": gitHubRepo(r)},
		"merge_commit_sha": cmp.Or(request.mergedAs, trialMerge),
		"merged_at":        nil,
	}
	if request.state == merged {
		pull["state"] = closed
		pull["merged_at"] = request.mergedAt.Format(time.RFC3339)
	}
	return pull
}

func gitHubPull(r *standInRepo, request *standInRequest) object {
	pull := gitHubListed(r, request)
	pull["merged"] = request.state == merged
	if request.state == merged {
		pull["merged_by"] = object{"login": Ann}
	}
	return pull
}

func gitHubList(c call) reply {
	state := cmp.Or(c.query("state"), open)
	var list []object
	for _, request := range slices.Backward(c.repo.requests) {
		pull := gitHubListed(c.repo, request)
		hasState := state == "all" || pull["state"] == state
		// A head without its owner filters nothing.
		hasHead := !strings.Contains(c.query("head"), ":") || c.query("head") == request.source.owner+":"+request.branch
		if hasState && hasHead {
			list = append(list, pull)
		}
	}
	return ok(c.page(list))
}

func gitHubCreate(c call) reply {
	var form struct {
		Title, Body, Head, Base string
		Draft                   bool
	}
	err := json.NewDecoder(c.Body).Decode(&form)
	if err != nil {
		return message(http.StatusBadRequest, "Problems parsing JSON")
	}
	owner, branch, namesOwner := strings.Cut(form.Head, ":")
	if !namesOwner {
		owner, branch = c.repo.owner, form.Head
	}
	source := c.repo.server.repoNamed(owner + "/" + c.repo.name)
	request := &standInRequest{author: c.user, source: source, branch: branch, base: form.Base, title: form.Title, body: form.Body, draft: form.Draft}
	switch {
	case form.Title == "":
		return gitHubInvalid(object{"field": "title", "code": "missing_field"})
	case source == nil || source.tip(branch) == "":
		return gitHubInvalid(object{"field": "head", "code": "invalid"})
	case c.repo.tip(form.Base) == "":
		return gitHubInvalid(object{"field": "base", "code": "invalid"})
	case !source.isWriter(c.user):
		return gitHubRefusal("must be a collaborator")
	case c.repo.twinOf(request) != nil:
		return gitHubRefusal("A pull request already exists for %s:%s.", owner, branch)
	case c.repo.hasAllOf(form.Base, source.tip(branch)):
		return gitHubRefusal("No commits between %s and %s", form.Base, branch)
	}
	c.repo.addRequest(request)
	return reply{status: http.StatusCreated, body: gitHubPull(c.repo, request)}
}

func gitHubUpdate(c call) reply {
	var form struct {
		State, Base string
		Body        *string
	}
	err := json.NewDecoder(c.Body).Decode(&form)
	if err != nil {
		return message(http.StatusBadRequest, "Problems parsing JSON")
	}
	request := c.request
	reopens := form.State == open && request.state != open
	canReopen := request.state == closed && c.repo.hasBranchesOf(request) && c.repo.twinOf(request) == nil
	switch {
	case c.user != request.author && !c.repo.isWriter(c.user):
		return c.repo.server.dialect.forbidden
	case form.Base != "" && request.state != open:
		return gitHubRefusal("Cannot change the base branch of a closed pull request.")
	case form.Base != "" && c.repo.tip(form.Base) == "":
		return gitHubRefusal("Proposed base branch '%s' was not found", form.Base)
	case reopens && !canReopen:
		return gitHubRefusal("state cannot be changed.")
	}
	if reopens {
		c.repo.reopen(request)
	}
	request.base = cmp.Or(form.Base, request.base)
	if form.Body != nil {
		request.body = *form.Body
	}
	return ok(gitHubPull(c.repo, request))
}
