package hosts

import (
	"cmp"
	"slices"
	"strconv"

	"code.gitea.io/sdk/gitea"

	"github.com/git-kitty/git-kitty/pkg/internal/forge"
)

func (g *giteaForge) reviews(number int) ([]forge.Review, error) {
	all, err := collect(giteaPages(func(page gitea.ListOptions) ([]*gitea.PullReview, *gitea.Response, error) {
		return g.client.ListPullReviews(g.base.owner, g.base.name, int64(number), gitea.ListPullReviewsOptions{ListOptions: page})
	}))
	if err != nil {
		return nil, err
	}
	slices.SortFunc(all, func(a, b *gitea.PullReview) int { return cmp.Compare(a.ID, b.ID) })

	latest := map[string]*gitea.PullReview{}
	// Asking a person to review again moves the mark "official" from their verdict to that invitation.
	hasSay := map[string]bool{}
	for _, review := range all {
		if review.Reviewer == nil {
			continue // an invitation to a team
		}
		by := review.Reviewer.UserName
		switch review.State {
		case gitea.ReviewStateApproved, gitea.ReviewStateRequestChanges:
			latest[by] = review
			hasSay[by] = review.Official
		case gitea.ReviewStateRequestReview:
			hasSay[by] = hasSay[by] || review.Official
		}
	}

	var reviews []forge.Review
	for by, verdict := range latest {
		if verdict.Dismissed {
			continue
		}
		review := forge.Review{
			ID:           strconv.FormatInt(verdict.ID, 10),
			By:           by,
			At:           verdict.Submitted,
			Commit:       verdict.CommitID,
			Approves:     verdict.State == gitea.ReviewStateApproved,
			FromOutsider: !hasSay[by],
			Body:         verdict.Body,
		}
		if !review.Approves {
			review.Comments, err = g.comments(number, verdict.ID)
			if err != nil {
				return nil, err
			}
		}
		reviews = append(reviews, review)
	}
	return reviews, nil
}

// comments has no pages.
func (g *giteaForge) comments(number int, reviewID int64) ([]forge.Comment, error) {
	all, _, err := g.client.ListPullReviewComments(g.base.owner, g.base.name, int64(number), reviewID)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(all, func(a, b *gitea.PullReviewComment) int { return cmp.Compare(a.ID, b.ID) })
	var comments []forge.Comment
	for _, comment := range all {
		line := cmp.Or(comment.LineNum, comment.OldLineNum)
		comments = append(comments, forge.Comment{Path: comment.Path, Line: int(line), Body: comment.Body})
	}
	return comments, nil
}

// failures reads every status that the commit has had, since the client cannot page the combined one.
func (g *giteaForge) failures(_ int, commit string) ([]forge.Failure, error) {
	statuses, err := collect(giteaPages(func(page gitea.ListOptions) ([]*gitea.Status, *gitea.Response, error) {
		return g.client.ListStatuses(g.base.owner, g.base.name, commit, gitea.ListStatusesOption{ListOptions: page})
	}))
	if err != nil && !isForbidden(err) {
		return nil, err
	}
	slices.SortFunc(statuses, func(a, b *gitea.Status) int { return cmp.Compare(a.ID, b.ID) })
	latest := map[string]*gitea.Status{}
	for _, status := range statuses {
		latest[status.Context] = status
	}
	var failures []forge.Failure
	for name, status := range latest {
		if status.State == gitea.StatusFailure || status.State == gitea.StatusError {
			failures = append(failures, forge.Failure{Name: name, URL: status.TargetURL, Summary: status.Description})
		}
	}
	return failures, nil
}
