package workflow

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	"github.com/git-kitty/git-kitty/pkg/binding"
	"github.com/git-kitty/git-kitty/pkg/fault"
	"github.com/git-kitty/git-kitty/pkg/internal/facts/situation"
	"github.com/git-kitty/git-kitty/pkg/internal/rules/moves"
	"github.com/git-kitty/git-kitty/pkg/internal/spell"
	"github.com/git-kitty/git-kitty/pkg/status"
	"github.com/git-kitty/git-kitty/pkg/store"
	"github.com/git-kitty/git-kitty/pkg/workspace"
)

// ReviewRequest gives a verdict on handed-in work, or without one, takes it into review.
type ReviewRequest struct {
	Subject
	Approve bool   `json:"approve,omitempty"`
	Reject  bool   `json:"reject,omitempty"`
	Note    string `json:"note,omitempty" jsonschema:"for a rejection, what must change; the implementer's next prompt carries it"`
	Commit  string `json:"commit,omitempty" jsonschema:"the commit that the verdict is for; it is refused if another has been handed in"`
}

// Reviewed is a move, and for a review that has begun, what the reviewer needs.
type Reviewed struct {
	Moved
	Token     string `json:"token"`
	Workspace string `json:"workspace_path"`
	Branch    string `json:"branch"`
	Prompt    string `json:"prompt_file,omitempty"`
	Diff      string `json:"diff,omitempty"`
	// Resolution is set if Diff is only how conflicts were resolved since the work was approved.
	Resolution bool `json:"diff_is_resolution,omitempty"`
	// SelfApproved is set if one of the work's own authors approved it.
	SelfApproved bool `json:"self_approved"`
}

// Review carries out a ReviewRequest.
func Review(ctx context.Context, s *store.Store, req ReviewRequest) (*Reviewed, error) {
	return ReviewWithComments(ctx, s, CommentedReview{ReviewRequest: req})
}

// ReviewWithComments carries out a CommentedReview.
func ReviewWithComments(ctx context.Context, s *store.Store, req CommentedReview) (*Reviewed, error) {
	req, err := req.withQuotes(s)
	if err != nil {
		return nil, err
	}
	verb, err := req.verb()
	if err != nil {
		return nil, err
	}
	done, err := req.settle(s, moves.Request{Verb: verb, Note: req.Note, Commit: meantCommit(s, req.Commit), Comments: req.Comments})
	if err != nil {
		return nil, err
	}
	m, wp := done.m, done.wp
	token, err := binding.Issue(s, m, wp)
	if err != nil {
		return nil, err
	}
	ws, err := workspace.Resolve(s, m, wp)
	if err != nil {
		return nil, err
	}
	r := &Reviewed{Moved: *done.Moved, Token: token.Token, Workspace: ws.Path, Branch: ws.Branch, SelfApproved: m.Of(wp).SelfApproved()}
	if verb != moves.Reject {
		s.Note(cautions(m, wp)...)
	}
	if verb != moves.Review {
		return r, nil
	}
	// Work may have come from another clone, and the reviewer has to run it.
	needsWorkspace := !wp.IsPlanning() && ws.Worktree == nil && r.Commit != "" && r.To != status.Done
	if needsWorkspace {
		if err := workspace.Restore(ctx, s, m, wp); err != nil {
			return nil, err
		}
	}
	if r.Next, err = afterLooking(done); err != nil {
		return nil, err
	}
	shown, err := showForReview(s, m, wp, req.given())
	if err != nil {
		return nil, err
	}
	r.Diff, r.Resolution = shown.diff, shown.isResolution
	r.Prompt, err = writePrompt(s, m, wp, "review", shown.prompt)
	return r, err
}

func (req ReviewRequest) verb() (moves.Verb, error) {
	switch {
	case req.Approve && req.Reject:
		return 0, fault.New(fault.Usage, "a review either approves or rejects").Try("git kitty review --help")
	case req.Approve:
		return moves.Approve, nil
	case req.Reject:
		return moves.Reject, nil
	case req.Commit != "":
		return 0, fault.New(fault.Usage, "--commit names the commit that a verdict is for, so it needs --approve or --reject").Try("git kitty review --help")
	}
	return moves.Review, nil
}

var commitID = regexp.MustCompile(`^[0-9a-fA-F]{4,64}$`)

// meantCommit returns the id, or the start of the id, of a commit that somebody typed.
// A name that git does not know stays as it is, and so matches no commit.
func meantCommit(s *store.Store, typed string) string {
	typed = strings.TrimSpace(typed)
	if typed == "" || commitID.MatchString(typed) {
		return strings.ToLower(typed)
	}
	commit, err := s.Repo.Resolve(typed)
	if err != nil {
		return strconv.Quote(typed)
	}
	return string(commit)
}

// afterLooking returns the next command of a reviewer that has just been shown the work.
func afterLooking(done *settled) (string, error) {
	now, err := situation.Of(done.m)
	if err != nil {
		return "", err
	}
	return spell.Command(done.m, now.AfterLooking(done.who, done.wp), done.who), nil
}
