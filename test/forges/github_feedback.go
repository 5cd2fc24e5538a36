package forges

import (
	"fmt"
	"strings"
	"time"
)

// associations has Bob as a private member of the organization, who looks like a stranger.
var associations = map[string]string{Dev: "OWNER", Ann: "COLLABORATOR", Bob: "CONTRIBUTOR", Eve: "NONE"}

func gitHubReviews(c call) reply {
	var list []object
	for _, given := range c.request.reviews {
		state := string(given.verdict)
		if given.dismissed {
			state = "DISMISSED"
		}
		list = append(list, object{
			"id":                 given.id,
			"user":               object{"login": given.by},
			"body":               given.body,
			"state":              state,
			"commit_id":          given.commit,
			"submitted_at":       given.at.Format(time.RFC3339),
			"author_association": associations[given.by],
		})
	}
	return ok(c.page(list))
}

// gitHubComments takes every comment on an earlier commit for outdated, which leaves it only its original line.
func gitHubComments(c call) reply {
	var list []object
	for _, given := range c.request.reviews {
		for _, comment := range given.comments {
			entry := object{
				"pull_request_review_id": given.id,
				"user":                   object{"login": given.by},
				"path":                   comment.Path,
				"body":                   comment.Body,
				"line":                   nil,
				"original_line":          comment.Line,
				"subject_type":           "line",
			}
			if given.commit == c.request.head() {
				entry["line"] = comment.Line
			}
			list = append(list, entry)
		}
	}
	return ok(c.page(list))
}

// gitHubPermission answers only those who have write access themselves.
func gitHubPermission(c call) reply {
	switch {
	case !c.repo.isWriter(c.user):
		return c.repo.server.dialect.forbidden
	case c.repo.isWriter(c.PathValue("user")):
		return ok(object{"permission": "write", "role_name": "write"})
	}
	return ok(object{"permission": "read", "role_name": "read"})
}

func (run check) isStatus() bool { return strings.Contains(run.name, "/") }

func (run check) gitHubOutcome() string {
	if run.passed {
		return "success"
	}
	return "failure"
}

func gitHubStatuses(c call) reply {
	var list []object
	for _, run := range c.repo.latestChecks(c.PathValue("commit")) {
		if run.isStatus() {
			list = append(list, object{
				"id":          run.id,
				"context":     run.name,
				"state":       run.gitHubOutcome(),
				"description": run.summary,
				"target_url":  fmt.Sprintf("%s/builds/%d", c.repo.webURL(), run.id),
			})
		}
	}
	return ok(object{"sha": c.PathValue("commit"), "total_count": len(list), "statuses": c.page(list)})
}

// gitHubCheckRuns has each run in a suite of its own, so that the filter "latest" leaves them all.
func gitHubCheckRuns(c call) reply {
	var list []object
	for _, run := range c.repo.checks {
		if run.isStatus() || run.commit != c.PathValue("commit") {
			continue
		}
		output := object{"title": nil, "summary": run.summary, "annotations_count": 0}
		if !run.passed {
			output["annotations_count"] = 1
		}
		list = append(list, object{
			"id":          run.id,
			"name":        run.name,
			"head_sha":    run.commit,
			"status":      "completed",
			"conclusion":  run.gitHubOutcome(),
			"html_url":    fmt.Sprintf("%s/runs/%d", c.repo.webURL(), run.id),
			"app":         object{"id": 1},
			"check_suite": object{"id": run.id},
			"output":      output,
		})
	}
	return ok(object{"total_count": len(list), "check_runs": c.page(list)})
}

func gitHubAnnotations(c call) reply {
	var list []object
	for _, run := range c.repo.checks {
		if fmt.Sprint(run.id) == c.PathValue("run") && !run.passed {
			list = append(list, object{"path": "README.md", "start_line": 1, "end_line": 1, "annotation_level": "failure", "message": run.summary})
		}
	}
	return ok(c.page(list))
}
