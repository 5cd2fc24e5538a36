package hosts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/git-kitty/git-kitty/pkg/internal/forge"
)

// The notes that GitLab itself leaves on a request, in the name of whoever gave the verdict.
const (
	approvalNote = "approved this merge request"
	changesNote  = "requested changes"
)

// gitLabHistory dates verdicts and finds their commits, which GitLab does not record with them.
type gitLabHistory struct {
	// notes are oldest first.
	notes    []*gitlab.Note
	versions []*gitlab.MergeRequestDiffVersion
}

// reviews has no outsiders, since GitLab takes no verdict from them.
func (g *gitLab) reviews(number int) ([]forge.Review, error) {
	iid := int64(number)
	approvals, _, err := g.client.MergeRequestApprovals.GetConfiguration(g.base, iid)
	if err != nil {
		return nil, err
	}
	reviewers, err := collect(gitLabPages(func(page gitlab.RequestOptionFunc) ([]*gitlab.MergeRequestReviewer, *gitlab.Response, error) {
		return g.client.MergeRequests.GetMergeRequestReviewers(g.base, iid, page)
	}))
	if err != nil {
		return nil, err
	}
	objectors := slices.DeleteFunc(reviewers, func(r *gitlab.MergeRequestReviewer) bool { return r.State != "requested_changes" })
	if len(approvals.ApprovedBy) == 0 && len(objectors) == 0 {
		return nil, nil
	}
	history, err := g.history(iid)
	if err != nil {
		return nil, err
	}
	return history.standing(approvals.ApprovedBy, objectors), nil
}

func (g *gitLab) history(iid int64) (gitLabHistory, error) {
	notes, err := collect(gitLabPages(func(page gitlab.RequestOptionFunc) ([]*gitlab.Note, *gitlab.Response, error) {
		options := &gitlab.ListMergeRequestNotesOptions{
			ListOptions: gitlab.ListOptions{PerPage: pageSize},
			OrderBy:     new("created_at"),
			Sort:        new("asc"),
		}
		return g.client.Notes.ListMergeRequestNotes(g.base, iid, options, page)
	}))
	if err != nil {
		return gitLabHistory{}, err
	}
	versions, err := collect(gitLabPages(func(page gitlab.RequestOptionFunc) ([]*gitlab.MergeRequestDiffVersion, *gitlab.Response, error) {
		options := &gitlab.GetMergeRequestDiffVersionsOptions{ListOptions: gitlab.ListOptions{PerPage: pageSize}}
		return g.client.MergeRequests.GetMergeRequestDiffVersions(g.base, iid, options, page)
	}))
	if err != nil {
		return gitLabHistory{}, err
	}
	return gitLabHistory{notes: notes, versions: versions}, nil
}

// standing returns the later verdict of each person who approves or asks for changes.
func (h gitLabHistory) standing(approvers []*gitlab.MergeRequestApproverUser, objectors []*gitlab.MergeRequestReviewer) []forge.Review {
	var reviews []forge.Review
	for _, approver := range approvers {
		at := cmp.Or(approver.ApprovedAt, h.lastNoted(approver.User, approvalNote))
		// An older GitLab has only the note, and writes that a moment later. Until then the commit cannot be known.
		if at != nil {
			review := h.verdict(approver.User, *at)
			review.Approves = true
			reviews = append(reviews, review)
		}
	}
	for _, objector := range objectors {
		at := cmp.Or(h.lastNoted(objector.User, changesNote), objector.CreatedAt)
		if at != nil {
			review := h.verdict(objector.User, *at)
			review.Body, review.Comments = h.remarks(objector.User, *at)
			reviews = append(reviews, review)
		}
	}

	slices.SortFunc(reviews, oldestFirst)
	var latest []forge.Review
	for _, review := range reviews {
		latest = slices.DeleteFunc(latest, func(earlier forge.Review) bool { return earlier.By == review.By })
		latest = append(latest, review)
	}
	return latest
}

func (h gitLabHistory) verdict(by *gitlab.BasicUser, at time.Time) forge.Review {
	review := forge.Review{ID: fmt.Sprintf("%d-%d", at.UnixMilli(), by.ID), By: by.Username, At: at}
	version := h.versionAt(at)
	if version != nil {
		review.Commit = version.HeadCommitSHA
	}
	return review
}

// lastNoted returns the time of GitLab's last note of a kind about a person, or nil.
func (h gitLabHistory) lastNoted(by *gitlab.BasicUser, body string) *time.Time {
	for _, note := range slices.Backward(h.notes) {
		if note.System && note.Author.ID == by.ID && note.Body == body {
			return note.CreatedAt
		}
	}
	return nil
}

// versionAt returns the version that was the newest at a time, or nil. Each push makes one.
func (h gitLabHistory) versionAt(at time.Time) *gitlab.MergeRequestDiffVersion {
	var newest *gitlab.MergeRequestDiffVersion
	for _, version := range h.versions {
		existed := version.CreatedAt != nil && !version.CreatedAt.After(at)
		isNewer := newest == nil || version.ID > newest.ID
		if existed && isNewer {
			newest = version
		}
	}
	return newest
}

// remarks returns what a person has said and nobody has resolved: about the whole version
// that they judged at a time, and about any line. Internal notes stay on the forge.
func (h gitLabHistory) remarks(by *gitlab.BasicUser, at time.Time) (string, []forge.Comment) {
	var paragraphs []string
	var comments []forge.Comment
	for _, note := range h.notes {
		isTheirs := note.Author.ID == by.ID && !note.System
		if !isTheirs || note.Resolved || note.Internal {
			continue
		}
		isAboutFile := note.Position != nil && note.Position.NewPath != ""
		isAboutThatVersion := note.CreatedAt != nil && h.versionAt(*note.CreatedAt) == h.versionAt(at)
		switch {
		case isAboutFile:
			line := cmp.Or(note.Position.NewLine, note.Position.OldLine)
			comments = append(comments, forge.Comment{Path: note.Position.NewPath, Line: int(line), Body: note.Body})
		case isAboutThatVersion:
			paragraphs = append(paragraphs, note.Body)
		}
	}
	return strings.Join(paragraphs, "\n\n"), comments
}
