package forges

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
)

type giteaRepo struct {
	t           testing.TB
	server      *gitea
	owner, name string
}

type giteaPull struct {
	Number      int
	Title, Body string
	State       string
	Draft       bool
	Merged      bool
	Base, Head  struct{ Label, SHA string }
}

func (r *giteaRepo) try(user, method, path string, body object, result any) error {
	return r.server.call(user, method, "/repos/"+r.Path()+path, body, result)
}

func (r *giteaRepo) do(user, method, path string, body object, result any) {
	r.t.Helper()
	must(r.t, r.try(user, method, path, body, result))
}

// giteaList reads all pages of a list, whose path ends in ? or &.
func giteaList[T any](r *giteaRepo, path string) []T {
	r.t.Helper()
	var all []T
	for page := 1; ; page++ {
		var entries []T
		r.do(Dev, http.MethodGet, fmt.Sprintf("%spage=%d", path, page), nil, &entries)
		if len(entries) == 0 {
			return all
		}
		all = append(all, entries...)
	}
}

func pullPath(number int) string { return fmt.Sprintf("/pulls/%d", number) }

func (r *giteaRepo) Path() string { return r.owner + "/" + r.name }

func (r *giteaRepo) URL(user string) string {
	return cloneURL(r.server.site, r.Path(), user, r.Token(user))
}

func (r *giteaRepo) Token(user string) string { return r.server.tokens[user] }

func (r *giteaRepo) Protect(branch string) {
	r.t.Helper()
	r.do(r.owner, http.MethodPost, "/branch_protections", object{"rule_name": branch, "enable_push": false}, nil)
}

func (r *giteaRepo) Fork(user string) Repo {
	r.t.Helper()
	r.awaitFirstPush()
	r.do(user, http.MethodPost, "/forks", object{}, nil)
	return &giteaRepo{t: r.t, server: r.server, owner: user, name: r.name}
}

// awaitFirstPush waits until Gitea no longer takes the repository for empty.
func (r *giteaRepo) awaitFirstPush() {
	r.t.Helper()
	must(r.t, eventually(func() error { return r.try(Dev, http.MethodGet, "/pulls", nil, nil) }))
}

// settledHead waits until the request's own ref has caught up with its branch, and returns that commit.
func (r *giteaRepo) settledHead(number int) string {
	r.t.Helper()
	var pull giteaPull
	must(r.t, eventually(func() error {
		r.do(Dev, http.MethodGet, pullPath(number), nil, &pull)
		var refs []struct{ Object struct{ SHA string } }
		err := r.try(Dev, http.MethodGet, fmt.Sprintf("/git/refs/pull/%d/head", number), nil, &refs)
		if err != nil {
			return err
		}
		if refs[0].Object.SHA != pull.Head.SHA {
			return fmt.Errorf("request %d has not caught up with %s", number, pull.Head.SHA)
		}
		return nil
	}))
	return pull.Head.SHA
}

func (r *giteaRepo) review(number int, user, event, body string, comments []Comment) {
	r.t.Helper()
	var lines []object
	for _, comment := range comments {
		lines = append(lines, object{"path": comment.Path, "new_position": comment.Line, "body": comment.Body})
	}
	review := object{"event": event, "body": body, "comments": lines, "commit_id": r.settledHead(number)}
	r.do(user, http.MethodPost, pullPath(number)+"/reviews", review, nil)
}

func (r *giteaRepo) Approve(number int, user string) {
	r.t.Helper()
	r.review(number, user, "APPROVED", "", nil)
}

func (r *giteaRepo) RequestChanges(number int, user, body string, comments ...Comment) {
	r.t.Helper()
	r.review(number, user, "REQUEST_CHANGES", body, comments)
}

func (r *giteaRepo) Remark(number int, user, body string) {
	r.t.Helper()
	r.review(number, user, "COMMENT", body, nil)
}

func (r *giteaRepo) Dismiss(number int, user string) {
	r.t.Helper()
	type review struct {
		ID    int
		State string
		User  struct{ Login string }
	}
	latest := 0
	for _, found := range giteaList[review](r, pullPath(number)+"/reviews?") {
		if found.User.Login == user && found.State != "COMMENT" {
			latest = max(latest, found.ID)
		}
	}
	r.do(r.owner, http.MethodPost, fmt.Sprintf("%s/reviews/%d/dismissals", pullPath(number), latest), object{"message": "No longer applies"}, nil)
}

func (r *giteaRepo) SetCheck(commit, name string, passed bool, summary string) {
	r.t.Helper()
	status := object{"context": name, "state": "failure", "description": summary, "target_url": r.server.site + "/checks/" + name}
	if passed {
		status["state"] = "success"
	}
	r.do(r.owner, http.MethodPost, "/statuses/"+commit, status, nil)
}

func (r *giteaRepo) UpdateBranch(number int) {
	r.t.Helper()
	r.settledHead(number)
	r.do(Ann, http.MethodPost, pullPath(number)+"/update?style=merge", nil, nil)
	r.settledHead(number)
}

// Merge tries until Gitea has found out that the request can be merged.
func (r *giteaRepo) Merge(number int, style MergeStyle, deleteBranch bool) {
	r.t.Helper()
	r.settledHead(number)
	options := object{"Do": style, "delete_branch_after_merge": deleteBranch}
	must(r.t, eventually(func() error { return r.try(Ann, http.MethodPost, pullPath(number)+"/merge", options, nil) }))
}

func (r *giteaRepo) Close(number int) {
	r.t.Helper()
	r.settledHead(number)
	r.do(Ann, http.MethodPatch, pullPath(number), object{"state": closed}, nil)
}

func (r *giteaRepo) EditBody(number int, body string) {
	r.t.Helper()
	r.do(Ann, http.MethodPatch, pullPath(number), object{"body": body}, nil)
}

func (r *giteaRepo) Requests() []Request {
	r.t.Helper()
	r.awaitFirstPush()
	var requests []Request
	for _, pull := range giteaList[giteaPull](r, "/pulls?state=all&") {
		request := Request{
			Number: pull.Number,
			Branch: pull.Head.Label,
			Base:   pull.Base.Label,
			Title:  strings.TrimPrefix(pull.Title, "WIP: "),
			Body:   pull.Body,
			State:  pull.State,
			Draft:  pull.Draft,
			Head:   pull.Head.SHA,
		}
		if pull.Merged {
			request.State = merged
		}
		if request.State == open {
			request.Head = r.settledHead(pull.Number)
		}
		requests = append(requests, request)
	}
	slices.SortFunc(requests, func(a, b Request) int { return a.Number - b.Number })
	return requests
}
