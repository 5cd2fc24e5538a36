package workflow

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/git"
	"github.com/git-kitty/git-kitty/pkg/internal/text"
	"github.com/git-kitty/git-kitty/pkg/plan"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
)

// CommentedReview is a ReviewRequest whose verdict may have comments on lines.
type CommentedReview struct {
	ReviewRequest
	Comments []status.Comment `json:"comments,omitempty" jsonschema:"on lines of the commit; with these a rejection needs no note"`
}

// ReviewWithComments carries out a CommentedReview.
func ReviewWithComments(ctx context.Context, s *store.Store, req CommentedReview) (*Reviewed, error) {
	if len(req.Comments) == 0 {
		return review(ctx, s, req)
	}
	if !req.Approve && !req.Reject {
		return nil, fault.New(fault.Usage, "comments go with a verdict, so they need --approve or --reject").Try("git kitty review --help")
	}
	m, wp, err := req.FindWP(s)
	if err != nil {
		return nil, err
	}
	// The lines are those of the commit that is on record now, so the verdict is held to that.
	reviewed := m.Of(wp).Reviewed()
	req.Commit = cmp.Or(req.Commit, reviewed.Commit)
	tip, err := s.Repo.Resolve(req.Commit)
	if err != nil { // the rules say best what is wrong with it
		return review(ctx, s, req)
	}
	req.Comments = slices.Clone(req.Comments)
	var places []string
	for i, c := range req.Comments {
		in := tip
		if c.Removed {
			in = git.OID(reviewed.Base)
		}
		if req.Comments[i], err = quoted(s.Repo, in, c); err != nil {
			return nil, err
		}
		places = append(places, c.Place())
	}
	if req.Reject && strings.TrimSpace(req.Note) == "" {
		req.Note = "See the comments on " + text.List(places) + "."
	}
	return review(ctx, s, req)
}

// quoted checks a comment, and fills in its line.
func quoted(repo *git.Repo, commit git.OID, c status.Comment) (status.Comment, error) {
	const longestQuote = 200
	refuse := func(why string) error {
		return fault.New(fault.Usage, "the comment on %s %s", text.Line(c.Place()), why).Try("git kitty review --help")
	}
	c.Text = strings.TrimSpace(string(text.Normalize([]byte(c.Text))))
	if c.Text == "" {
		return c, refuse("says nothing")
	}
	content, err := repo.ReadFile(commit, c.Path)
	if err != nil {
		return c, err
	}
	if content == nil {
		return c, refuse("names no file of " + commit.Short() + "; give its path from the top of the repository")
	}
	lines := slices.Collect(strings.Lines(string(text.Decode(content))))
	if c.Line < 1 || c.Line > len(lines) {
		return c, refuse("is outside the file, which has " + text.Count(len(lines), "line"))
	}
	code := []rune(strings.TrimSpace(lines[c.Line-1]))
	c.Code = string(code[:min(len(code), longestQuote)])
	return c, nil
}

// rejectionOf returns all that a work package's standing rejection says.
func rejectionOf(m *store.Mission, wp *plan.WP) (string, error) {
	rejection := m.Of(wp).Rejection
	events, err := m.Events()
	for _, e := range events {
		if e.WP == wp.ID && e.At == rejection.At && len(e.Comments) > 0 {
			return e.Said(), nil
		}
	}
	return rejection.Note, err
}
