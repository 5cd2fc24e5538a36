package workflow

import (
	"cmp"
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

// withQuotes checks the comments, and fills in their lines. Those are of
// the commit that is on record now, so the verdict is held to that.
func (req CommentedReview) withQuotes(s *store.Store) (CommentedReview, error) {
	if len(req.Comments) == 0 {
		return req, nil
	}
	if !req.Approve && !req.Reject {
		return req, fault.New(fault.Usage, "comments go with a verdict, so they need --approve or --reject").Try("git kitty review --help")
	}
	m, wp, err := req.FindWP(s)
	if err != nil {
		return req, err
	}
	st := m.Of(wp)
	req.Commit = cmp.Or(req.Commit, st.Reviewed().Commit)
	tip, err := s.Repo.Resolve(req.Commit)
	if err != nil {
		return req.withoutLines(wp, st)
	}
	req.Comments = slices.Clone(req.Comments)
	var places []string
	for i, c := range req.Comments {
		in := tip
		if c.Removed {
			in = git.OID(st.Reviewed().Base)
		}
		req.Comments[i], err = quoted(s.Repo, in, c)
		if err != nil {
			return req, err
		}
		places = append(places, c.Place())
	}
	if req.Reject && strings.TrimSpace(req.Note) == "" {
		req.Note = "See the comments on " + text.List(places) + "."
	}
	return req, nil
}

// withoutLines is withQuotes for a commit that cannot be read.
func (req CommentedReview) withoutLines(wp *plan.WP, st *status.Standing) (CommentedReview, error) {
	mayGetVerdict := st.State.UnderReview() || st.State.Satisfies()
	switch {
	case !mayGetVerdict: // the rules say best what is wrong
		req.Comments = nil
		return req, nil
	case req.Commit == "":
		return req, refuse(fault.CommitMissing, wp, "%s was handed in without a commit, so it has no lines to comment on; say it with --note", wp.Code).
			Try("git kitty review --help")
	}
	return req, refuse(fault.CommitMissing, wp, "this clone lacks the commit %.10q, whose lines the comments are on", req.Commit).Try("git kitty sync")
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
