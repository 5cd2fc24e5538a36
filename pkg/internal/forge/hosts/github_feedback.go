package hosts

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/git-kitty/git-kitty/pkg/internal/forge"
)

func (g *gitHub) reviews(number int) ([]forge.Review, error) {
	all, err := collect(g.client.PullRequests.ListReviewsIter(g.ctx, g.base.owner, g.base.name, number, gitHubPages()))
	if err != nil {
		return nil, err
	}
	var reviews []forge.Review
	for login, verdict := range standingOnGitHub(all) {
		review := forge.Review{
			ID:       strconv.FormatInt(verdict.GetID(), 10),
			By:       login,
			At:       verdict.GetSubmittedAt().Time,
			Commit:   verdict.GetCommitID(),
			Approves: verdict.GetState() == "APPROVED",
			Body:     verdict.GetBody(),
		}
		review.FromOutsider, err = g.isOutsider(login, verdict.GetAuthorAssociation())
		if err != nil {
			return nil, err
		}
		if !review.Approves {
			review.Comments, err = g.comments(number, verdict.GetID())
			if err != nil {
				return nil, err
			}
		}
		reviews = append(reviews, review)
	}
	return reviews, nil
}

// standingOnGitHub picks each person's last verdict from reviews in the order of time.
// Dismissing a verdict does not bring back the one before it.
func standingOnGitHub(all []*github.PullRequestReview) map[string]*github.PullRequestReview {
	standing := map[string]*github.PullRequestReview{}
	for _, review := range all {
		login := review.GetUser().GetLogin()
		switch review.GetState() {
		case "APPROVED", "CHANGES_REQUESTED":
			standing[login] = review
		case "DISMISSED":
			delete(standing, login)
		}
	}
	delete(standing, "") // accounts that have been deleted
	return standing
}

// isOutsider reports whether a person lacks write access. Only for the owner does the association
// settle that: a member may have read access alone, and a private member passes for a stranger.
func (g *gitHub) isOutsider(login, association string) (bool, error) {
	if association == "OWNER" {
		return false, nil
	}
	level, _, err := g.client.Repositories.GetPermissionLevel(g.ctx, g.base.owner, g.base.name, login)
	if isForbidden(err) {
		return association != "MEMBER" && association != "COLLABORATOR", nil
	}
	if err != nil {
		return false, err
	}
	return level.GetPermission() != "admin" && level.GetPermission() != "write", nil
}

// comments reads the request's list, because a review's own list may give places in the diff and no lines.
func (g *gitHub) comments(number int, reviewID int64) ([]forge.Comment, error) {
	options := &github.PullRequestListCommentsOptions{ListOptions: *gitHubPages()}
	all, err := collect(g.client.PullRequests.ListCommentsIter(g.ctx, g.base.owner, g.base.name, number, options))
	if err != nil {
		return nil, err
	}
	var comments []forge.Comment
	for _, comment := range all {
		if comment.GetPullRequestReviewID() != reviewID {
			continue
		}
		// A comment on a line that has changed since has only its original line.
		line := cmp.Or(comment.GetLine(), comment.GetOriginalLine())
		if comment.GetSubjectType() == "file" {
			line = 0
		}
		comments = append(comments, forge.Comment{Path: comment.GetPath(), Line: line, Body: comment.GetBody()})
	}
	return comments, nil
}

// failures asks for both kinds of check. A token may be allowed to read either without the other.
func (g *gitHub) failures(_ int, commit string) ([]forge.Failure, error) {
	statuses, err := g.failedStatuses(commit)
	if err != nil && !isForbidden(err) {
		return nil, err
	}
	runs, err := g.failedRuns(commit)
	if err != nil && !isForbidden(err) {
		return nil, err
	}
	return append(statuses, runs...), nil
}

// failedStatuses reads the combined status, which has the latest one of each name.
func (g *gitHub) failedStatuses(commit string) ([]forge.Failure, error) {
	statuses, err := collect(g.client.Repositories.ListCombinedStatusIter(g.ctx, g.base.owner, g.base.name, commit, gitHubPages()))
	if err != nil {
		return nil, err
	}
	var failures []forge.Failure
	for _, status := range statuses {
		if status.GetState() == "failure" || status.GetState() == "error" {
			failures = append(failures, forge.Failure{Name: status.GetContext(), URL: status.GetTargetURL(), Summary: status.GetDescription()})
		}
	}
	return failures, nil
}

func (g *gitHub) failedRuns(commit string) ([]forge.Failure, error) {
	options := &github.ListCheckRunsOptions{Filter: new("latest"), ListOptions: *gitHubPages()}
	runs, err := collect(g.client.Checks.ListCheckRunsForRefIter(g.ctx, g.base.owner, g.base.name, commit, options))
	if err != nil {
		return nil, err
	}
	var failures []forge.Failure
	for _, run := range latestRuns(runs) {
		if !slices.Contains([]string{"failure", "timed_out", "startup_failure"}, run.GetConclusion()) {
			continue
		}
		annotations, err := g.annotations(run)
		if err != nil {
			return nil, err
		}
		failures = append(failures, forge.Failure{
			Name:     run.GetName(),
			URL:      run.GetHTMLURL(),
			Summary:  strings.TrimSpace(run.GetOutput().GetTitle() + "\n" + run.GetOutput().GetSummary()),
			Comments: annotations,
		})
	}
	return failures, nil
}

// latestRuns keeps the newest run of each app's check. GitHub's own filter does that only within
// a suite, and a workflow that is started again for the same commit makes a new suite.
func latestRuns(runs []*github.CheckRun) []*github.CheckRun {
	var latest []*github.CheckRun
	for _, run := range runs {
		replacesIt := func(other *github.CheckRun) bool {
			isSameCheck := other.GetName() == run.GetName() && other.GetApp().GetID() == run.GetApp().GetID()
			return isSameCheck && other.GetID() > run.GetID()
		}
		if !slices.ContainsFunc(runs, replacesIt) {
			latest = append(latest, run)
		}
	}
	return latest
}

func (g *gitHub) annotations(run *github.CheckRun) ([]forge.Comment, error) {
	if run.GetOutput().GetAnnotationsCount() == 0 {
		return nil, nil
	}
	annotations, err := collect(g.client.Checks.ListCheckRunAnnotationsIter(g.ctx, g.base.owner, g.base.name, run.GetID(), gitHubPages()))
	if err != nil {
		return nil, err
	}
	var comments []forge.Comment
	for _, annotation := range annotations {
		comments = append(comments, forge.Comment{Path: annotation.GetPath(), Line: annotation.GetStartLine(), Body: annotation.GetMessage()})
	}
	return comments, nil
}
