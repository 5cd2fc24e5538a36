// Package feedback decides what a forge's reviews and checks mean for a work package.
package feedback

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-kitty/git-kitty/pkg/internal/forge"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
)

// Work is what the log and the lane say of it.
type Work struct {
	// Head is the tip of its request.
	Head string
	// Commits is those that an approval can be of: what was handed in, and what has been pushed on top and is in the lane.
	Commits []string
	// IsSuperseded is set if a newer commit has been handed in, and is not on the request yet.
	IsSuperseded bool
	// ReturnedAt is when it was sent back, if it has not been handed in since.
	ReturnedAt time.Time
	// Heard names what has been acted on.
	Heard []string
}

// Outcome has an objection, or an approval, or neither.
type Outcome struct {
	// Objection is the note with which the work goes back. Objector is empty if only checks have failed.
	Objection, Objector string
	Approval            *forge.Review
	// Ignored is the reviews of people who have no say.
	Ignored []forge.Review
	// Heard is to be added to the work's.
	Heard []string
}

// Weigh acts on each review and each failure once. An objection outranks an approval.
func Weigh(said forge.Feedback, work Work) Outcome {
	var o Outcome
	var objections []string
	for _, review := range said.Reviews {
		switch {
		case slices.Contains(work.Heard, nameOf(review)):
		case review.FromOutsider:
			o.Ignored = append(o.Ignored, review)
			o.Heard = append(o.Heard, nameOf(review))
		case !review.Approves:
			objections = append(objections, describe(review.By+" asks for changes.", review.Body, review.Comments))
			o.Objector = review.By
			o.Heard = append(o.Heard, nameOf(review))
		}
	}
	for _, failure := range said.Failures {
		name := "check " + work.Head + " " + failure.Name
		if !work.IsSuperseded && !slices.Contains(work.Heard, name) {
			heading := strings.TrimSpace(fmt.Sprintf("The check %q has failed. %s", failure.Name, failure.URL))
			objections = append(objections, describe(heading, failure.Summary, failure.Comments))
			o.Heard = append(o.Heard, name)
		}
	}
	if len(objections) > 0 {
		o.Objection = shorten(strings.Join(objections, "\n\n"))
		return o
	}
	for _, review := range said.Reviews {
		if work.isApprovedBy(review, said) {
			o.Approval = &review
			o.Heard = append(o.Heard, nameOf(review))
		}
	}
	return o
}

// Approvals leaves out all that could send work back, for a request that has been merged.
func Approvals(said forge.Feedback) forge.Feedback {
	objects := func(review forge.Review) bool { return !review.Approves }
	return forge.Feedback{Reviews: slices.DeleteFunc(slices.Clone(said.Reviews), objects)}
}

func nameOf(review forge.Review) string { return "review " + review.ID }

func (w Work) isApprovedBy(review forge.Review, said forge.Feedback) bool {
	counts := review.Approves && !review.FromOutsider && slices.Contains(w.Commits, review.Commit)
	if !counts || slices.Contains(w.Heard, nameOf(review)) {
		return false
	}
	objectsToSameWork := func(other forge.Review) bool {
		return !other.Approves && !other.FromOutsider && slices.Contains(w.Commits, other.Commit)
	}
	if slices.ContainsFunc(said.Reviews, objectsToSameWork) {
		return false
	}
	if w.ReturnedAt.IsZero() {
		return true
	}
	cameLater := !review.At.Before(w.ReturnedAt.Truncate(time.Second)) // forges give whole seconds
	return cameLater && len(said.Failures) == 0
}

func describe(heading, body string, comments []forge.Comment) string {
	parts := []string{heading}
	if body = strings.TrimSpace(body); body != "" {
		parts = append(parts, body)
	}
	for _, comment := range comments {
		place := comment.Path
		if comment.Line > 0 {
			place += fmt.Sprintf(":%d", comment.Line)
		}
		parts = append(parts, place+": "+strings.TrimSpace(comment.Body))
	}
	return text.Safe(strings.Join(parts, "\n\n"))
}

// shorten keeps a note fit for the log and for a prompt.
func shorten(note string) string {
	const most = 32 << 10
	if len(note) <= most {
		return note
	}
	return strings.ToValidUTF8(note[:most], "") + "\n\nThe rest is on the pull request."
}
