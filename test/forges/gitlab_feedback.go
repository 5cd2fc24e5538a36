package forges

import (
	"fmt"
	"slices"
	"strings"
)

// standingVerdict returns noVerdict if a user has given none, or it has been taken back.
func (request *standInRequest) standingVerdict(user string) verdict {
	given := request.lastVerdict(user)
	if given == nil || given.dismissed {
		return noVerdict
	}
	return given.verdict
}

// gitLabApprovals gives Ann's approval a time, as a recent GitLab does, and Bob's none, as an older one.
func gitLabApprovals(c call) reply {
	approvers := []object{}
	for _, user := range users {
		if c.request.standingVerdict(user) != approved {
			continue
		}
		approver := object{"user": gitLabUser(user)}
		if user != Bob {
			approver["approved_at"] = c.request.lastVerdict(user).at
		}
		approvers = append(approvers, approver)
	}
	return ok(object{"iid": c.request.number, "approved_by": approvers})
}

// gitLabReviewers has Ann and Bob as reviewers from the start. Its time is that of the invitation.
func gitLabReviewers(c call) reply {
	states := map[verdict]string{approved: "approved", changesRequested: "requested_changes", noVerdict: "unreviewed"}
	var list []object
	for _, user := range users {
		isInvited := user == Ann || user == Bob
		if isInvited || c.request.lastVerdict(user) != nil {
			list = append(list, object{
				"user":       gitLabUser(user),
				"state":      states[c.request.standingVerdict(user)],
				"created_at": c.request.versions[0].at,
			})
		}
	}
	return ok(c.page(list))
}

// gitLabNotes takes a person's comments on lines for resolved once they have given another verdict.
func gitLabNotes(c call) reply {
	var list []object
	for _, given := range c.request.reviews {
		add := func(note object) {
			note["id"] = len(list) + 1
			note["author"] = gitLabUser(given.by)
			note["created_at"] = given.at
			list = append(list, note)
		}
		for _, comment := range given.comments {
			add(object{
				"type":       "DiffNote",
				"body":       comment.Body,
				"resolvable": true,
				"resolved":   given != c.request.lastVerdict(given.by),
				"position": object{
					"position_type": "text",
					"head_sha":      given.commit,
					"old_path":      comment.Path,
					"new_path":      comment.Path,
					"new_line":      comment.Line,
				},
			})
		}
		if given.body != "" {
			add(object{"body": given.body})
		}
		switch given.verdict {
		case approved:
			add(object{"system": true, "body": "approved this merge request"})
		case changesRequested:
			add(object{"system": true, "body": "requested changes"})
		}
	}
	if c.query("sort") != "asc" {
		slices.Reverse(list)
	}
	return ok(c.page(list))
}

func gitLabVersions(c call) reply {
	var list []object
	for _, pushed := range slices.Backward(c.request.versions) {
		list = append(list, object{"id": pushed.id, "head_commit_sha": pushed.commit, "created_at": pushed.at, "state": "collected"})
	}
	return ok(c.page(list))
}

func (run check) mayFail() bool { return strings.HasSuffix(run.name, "?") }

// gitLabPipelines gives a pipeline the id of one of its jobs.
func gitLabPipelines(c call) reply {
	var list []object
	for _, pushed := range slices.Backward(c.request.versions) {
		jobs := c.repo.latestChecks(pushed.commit)
		if len(jobs) == 0 {
			continue
		}
		status := "success"
		if slices.ContainsFunc(jobs, func(job check) bool { return !job.passed && !job.mayFail() }) {
			status = "failed"
		}
		list = append(list, object{
			"id":         jobs[0].id,
			"project_id": c.repo.id,
			"sha":        pushed.commit,
			"ref":        c.request.branch,
			"status":     status,
			"web_url":    fmt.Sprintf("%s/-/pipelines/%d", c.repo.webURL(), jobs[0].id),
		})
	}
	return ok(c.page(list))
}

func gitLabJobs(c call) reply {
	index := slices.IndexFunc(c.repo.checks, func(run check) bool { return fmt.Sprint(run.id) == c.PathValue("pipeline") })
	if index < 0 {
		return c.repo.server.dialect.notFound
	}
	scopes := c.URL.Query()["scope[]"]
	var list []object
	for _, run := range c.repo.latestChecks(c.repo.checks[index].commit) {
		job := object{
			"id":            run.id,
			"name":          run.name,
			"allow_failure": run.mayFail(),
			"web_url":       fmt.Sprintf("%s/-/jobs/%d", c.repo.webURL(), run.id),
		}
		status := "success"
		if !run.passed {
			status = "failed"
			job["failure_reason"] = run.summary
		}
		job["status"] = status
		if len(scopes) == 0 || slices.Contains(scopes, status) {
			list = append(list, job)
		}
	}
	return ok(c.page(list))
}
